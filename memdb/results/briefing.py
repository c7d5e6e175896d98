"""The profile and the hits for a text, as one block for a prompt. A line for each card, since tokens are scarce."""

import html
from collections.abc import Callable, Iterable
from dataclasses import replace

from memdb.errors import InvalidInputError
from memdb.results.cards import Card, Hit
from memdb.results.context import CLOSING, OPENING, estimated_tokens
from memdb.results.display import shortened

PROFILE_SHARE = 0.3  # of the budget, whatever the text, so that a provider can cache the start of the prompt
SMALLEST_PROFILE = 120
BEST_HITS = 2
SECTIONS = ("profile", "relevant", "more", "outdated", "last_session")
LONGEST_TURN = 400  # characters, for an agent, whose own replies can be very long


def briefing(profile: list[Card], hits: list[Hit], max_tokens: int, count: Callable[[str], int]) -> str:
    block = _Block(count)
    block.add("profile", profile, max(PROFILE_SHARE * max_tokens, min(0.6 * max_tokens, SMALLEST_PROFILE)))
    # Further down, an outdated hit or a reply of the assistant's is worth less than the rest of the profile.
    current = [hit for hit in hits if not _is_superseded(hit)]
    block.add("relevant", [*current[:BEST_HITS], *(hit for hit in current if not _is_reply(hit))], max_tokens)
    block.add("more", profile, max_tokens)
    for hit in hits:
        block.add("outdated" if _is_superseded(hit) else "relevant", [hit], max_tokens)
    if not block.cards and (cards := [*profile, *hits]):
        needed = min(count(_text({"relevant": [_line(card)]})) for card in cards)
        raise InvalidInputError(f"nothing fits in {max_tokens} tokens", f"Allow at least {needed}.")
    return _text(block.sections) if block.cards else ""


def for_session(sections: dict[str, list[Card]], max_tokens: int) -> tuple[str, list[Card]]:
    """A block for a coding agent, and the cards in it. The turns of its last session come newest first."""
    block = _Block(estimated_tokens)
    for place, (name, cards) in enumerate(sections.items(), start=1):
        cut = (
            replace(card, text=shortened(card.text, LONGEST_TURN)) if card.kind == "message" else card for card in cards
        )
        block.add(name, cut, max_tokens * place / len(sections))
    block.sections.get("last_session", []).reverse()
    return _text(block.sections) if block.cards else "", block.cards


class _Block:
    def __init__(self, count: Callable[[str], int]) -> None:
        self.sections: dict[str, list[str]] = {}
        self.cards: list[Card] = []
        self._count = count

    def add(self, section: str, cards: Iterable[Card], budget: float) -> None:
        """Whole cards only, since half a sentence can say the opposite."""
        for card in cards:
            if section != "last_session" and any(_repeats(card, shown) for shown in self.cards):
                continue
            longer = self.sections | {section: [*self.sections.get(section, []), _line(card)]}
            if self._count(_text(longer)) <= budget:
                self.sections = longer
                self.cards.append(card)


def _is_superseded(hit: Hit) -> bool:
    """A hit that is not current is one that the text asks for, by asking about the past."""
    return hit.outdated_by is not None and hit.is_current


def _is_reply(hit: Hit) -> bool:
    return hit.metadata.get("speaker") in ("assistant", "tool")


def _repeats(card: Card, shown: Card) -> bool:
    return card.text == shown.text or card.id in shown.sources or shown.id in card.sources


def _line(card: Card) -> str:
    is_outdated = isinstance(card, Hit) and (card.outdated_by is not None or not card.is_current)
    # Escaped and on one line, so that stored text cannot close the block or pose as another memory.
    text = html.escape(" ".join(card.text.split()), quote=False)
    return f"{card.valid_from.date()} {'(outdated) ' * is_outdated}{text}\n"


def _text(sections: dict[str, list[str]]) -> str:
    parts = (f"<{name}>\n{''.join(sections[name])}</{name}>\n" for name in SECTIONS if name in sections)
    return OPENING + "".join(parts) + CLOSING
