"""What the five tools share."""

import html
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from memdb import AllowList, AsyncScope, Card, InvalidInputError
from memdb._references import ambiguity, id_in, marked_key
from memdb.results.context import estimated_tokens
from memdb.results.display import moment, shortened

# Set aside from a budget for a sentence of ours after the stored text.
NOTE_TOKENS = 40


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true and false are not ids")
    return value


Id = Annotated[int, BeforeValidator(_not_a_flag)]
IdOrKey = Annotated[int | str, BeforeValidator(_not_a_flag)]
Budget = Annotated[int, Field(ge=100, le=20000)]


class Tool(BaseModel):
    """A call's arguments. A subclass's name is the tool's, and its docstring is what the model reads."""

    model_config = ConfigDict(extra="forbid")

    hints: ClassVar[dict[str, Any]] = {}

    async def run(self, mem: AsyncScope, allowed: AllowList) -> str:
        raise NotImplementedError

    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value is not None or name not in cls.model_fields}

    def _require_one_of(self, *names: str) -> None:
        if len(self.model_fields_set & set(names)) != 1:
            raise InvalidInputError(f"give exactly one of {', '.join(names)}")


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


def memories(cards: Iterable[Card]) -> str:
    """Enough of each card to know it by."""
    lines = (
        element("memory", shortened(card.text, 300), id=card.id, date=moment(card.valid_from)[:16], key=card.key)
        for card in cards
    )
    return "\n".join(["<memories>", *lines, "</memories>"])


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
