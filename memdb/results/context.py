"""Cards as part of a prompt."""

import html
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from memdb.errors import InvalidInputError
from memdb.results.cards import Card, Hit
from memdb.results.display import moment
from memdb.results.tending import Link

OPENING = "<memories>\n"
CLOSING = "</memories>"


def estimated_tokens(text: str) -> int:
    """On the high side for today's tokenizers, with no model to load: a token for each digit and sign."""
    letters = sum(character.isascii() and (character.isalpha() or character == " ") for character in text)
    cyrillic = len(re.findall("[А-яЁё]", text))
    others = text.encode(errors="replace")
    ascii_count = sum(byte < 128 for byte in others)
    return math.ceil(letters / 3 + (ascii_count - letters) + (len(others) - ascii_count) / 2 - 0.4 * cyrillic)


def annotations(hits: Sequence[Hit], links: Sequence[Link], is_unsure: bool = False) -> dict[int, str]:
    """The attributes that a reader needs beside each card's own."""
    notes: dict[int, str] = defaultdict(str)
    for hit in hits:
        notes[hit.id] += "" if hit.is_current else ' status="no longer current"'
        notes[hit.id] += "" if hit.outdated_by is None else f' outdated_by="{hit.outdated_by}"'
        notes[hit.id] += ' match="unsure"' * is_unsure
        notes[hit.id] += f' valence="{hit.valence:+.1f}"' if round(hit.valence, 1) else ""
    relations = defaultdict(list)
    for link in links:
        start, end = (link.from_id, link.card.id) if link.is_outgoing else (link.card.id, link.from_id)
        relations[link.card.id].append(f"{start} {link.type} {end}")
    for card_id, stated in relations.items():
        notes[card_id] += f' links="{html.escape(", ".join(stated))}"'
    return notes


def render(
    by_priority: Iterable[Card],
    in_order: Sequence[Card],
    notes: Mapping[int, str],
    max_tokens: int,
    count: Callable[[str], int],
) -> str:
    """Whole cards only, as many as fit, since half a sentence can say the opposite."""

    if not isinstance(max_tokens, int):
        raise InvalidInputError(f"max_tokens must be an integer, not {type(max_tokens).__name__}")

    def block(chosen: set[Card]) -> str:
        return (
            OPENING + "".join(_element(card, notes.get(card.id, "")) for card in in_order if card in chosen) + CLOSING
        )

    chosen: set[Card] = set()
    for card in by_priority:
        if count(block(chosen | {card})) <= max_tokens:
            chosen.add(card)
    if not chosen:
        needed = min((count(block({card})) for card in in_order), default=count(block(set())))
        if needed > max_tokens:
            raise InvalidInputError(f"nothing fits in {max_tokens} tokens", f"Allow at least {needed}.")
    return block(chosen)


def _element(card: Card, note: str) -> str:
    # Escaped, so that stored text cannot close its element and pose as instructions or as another memory.
    key = f' key="{html.escape(card.key)}"' if card.key else ""
    text = html.escape(card.text, quote=False)
    return f'<memory id="{card.id}" date="{moment(card.valid_from)[:16]}"{key}{note}>{text}</memory>\n'
