"""What the five tools share."""

import html
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from memdb import AllowList, AsyncScope, Card, Hit, InvalidInputError
from memdb._references import ambiguity, id_in, marked_key
from memdb.results.context import estimated_tokens
from memdb.results.display import moment, shortened

# Set aside from a budget for a sentence of ours after the stored text.
NOTE_TOKENS = 40


def _possible_id(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true and false are not ids")
    if isinstance(value, int | float) and abs(value) >= 2**63:
        raise ValueError("it is out of range")
    return value


Id = Annotated[int, BeforeValidator(_possible_id)]
IdOrKey = Annotated[int | str, BeforeValidator(_possible_id)]
Budget = Annotated[int, Field(ge=100, le=20000)]


class Tool(BaseModel):
    """A call's arguments. A subclass's name is the tool's, and its docstring is what the model reads."""

    model_config = ConfigDict(extra="forbid")

    hints: ClassVar[dict[str, Any]] = {}
    # The library's names for arguments, with which its errors begin, and this tool's names for them.
    own_names: ClassVar[dict[str, str]] = {}

    async def run(self, mem: AsyncScope, allowed: AllowList) -> str:
        raise NotImplementedError

    @model_validator(mode="before")
    @classmethod
    def _empty_is_the_default(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Models fill in what they mean to leave out."""
        kept = dict(given)
        for name, field in cls.model_fields.items():
            if isinstance(kept.get(name), list):
                kept[name] = [item for item in kept[name] if not _is_empty(item)]
            if _is_empty(kept.get(name)) and not field.is_required():
                kept.pop(name, None)
        return kept

    def _require_one_of(self, *names: str) -> None:
        if len(self.model_fields_set & set(names)) != 1:
            raise InvalidInputError(f"give exactly one of {', '.join(names)}")


def _is_empty(value: object) -> bool:
    return value in (None, []) or (isinstance(value, str) and not value.strip())


async def id_or_key(mem: AsyncScope, reference: int | str, notes: list[str]) -> int | str:
    """Models copy an id with its quotes, so digits in a string may be either."""
    if isinstance(reference, int):
        return reference
    if key := marked_key(reference):
        return reference if await mem.get(reference) else key
    if not reference.isdecimal() or (number := id_in(reference)) is None:
        return reference
    if await mem.get(reference):
        events = await mem.changes(max(number - 1, 0), max_events=1)
        if (number, "card") not in [(event.id, event.type) for event in events]:
            return reference
        notes.append(ambiguity(reference))
    return number


def element(tag: str, text: str = "", **attributes: object) -> str:
    """Escaped, so that stored text cannot close its element and pose as instructions."""
    shown = "".join(f' {name}="{html.escape(str(value))}"' for name, value in attributes.items() if value is not None)
    return f"<{tag}{shown}>{html.escape(text, quote=False)}</{tag}>" if text else f"<{tag}{shown}/>"


def memory(card: Card, text: str) -> str:
    newer = card.outdated_by if isinstance(card, Hit) else None
    return element("memory", text, id=card.id, date=moment(card.valid_from)[:16], key=card.key, outdated_by=newer)


def memories(cards: Iterable[Card]) -> str:
    """Enough of each card to know it by."""
    return "\n".join(["<memories>", *(memory(card, shortened(card.text, 300)) for card in cards), "</memories>"])


def fitted(tag: str, elements: Sequence[str], max_tokens: int, cure: str) -> str:
    """The first elements that fit, and a word on the rest."""
    room, kept = max_tokens - NOTE_TOKENS - estimated_tokens(f"<{tag}>\n</{tag}>"), []
    for line in elements:
        room -= estimated_tokens(line + "\n")
        if room < 0:
            break
        kept.append(line)
    if not kept:
        raise InvalidInputError(
            f"nothing fits in {max_tokens} tokens", f"Set max_tokens to {max_tokens - room} or more."
        )
    rest = [f"More did not fit: {cure}."] if len(kept) < len(elements) else []
    return "\n".join([f"<{tag}>", *kept, f"</{tag}>", *rest])
