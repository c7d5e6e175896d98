"""What `memdb._client_learn` is sent, and its answers as results. No I/O."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from memdb._failures import located
from memdb.client.arguments import as_items
from memdb.client.writing import drafts
from memdb.client.writing.message_shapes import plain_message
from memdb.client.writing.messages import message_as_card
from memdb.results import Card, Lesson
from memdb.results.learning import Said

# A lesson ends at whichever comes first.
MOST_TURNS = 20
MOST_CHARACTERS = 16_000
LONGEST_TOOL_OUTPUT = 2000


def turn_cards(messages: object, thread: str) -> list[dict[str, Any]]:
    """The conversation itself: no system prompts, and none of the memories that an application put into a message."""
    cards = []
    for index, message in enumerate(as_items("messages", messages)):
        with located(f"messages[{index}]"):
            if (plain := plain_message(message)) is None:
                continue
            role, name = plain.get("speaker", plain.get("role")), "text" if "text" in plain else "content"
            if isinstance(plain.get(name), str) and isinstance(role, str):
                words = re.sub(r"(?s)<memories>.*?</memories>", "", plain[name])
                words = words if words == plain[name] else words.strip()
                plain[name] = words[:LONGEST_TOOL_OUTPUT] if role in ("tool", "function") else words
                if role in ("system", "developer") or not words.strip():
                    continue
            cards.append(message_as_card(plain, thread))
            drafts.draft(cards[-1])  # Checked here, where an error can name the message.
    return cards


def stretches(unread: Iterable[Mapping[str, Any]]) -> list[list[int]]:
    """The ids of unread turns, which come oldest first, as one list for each lesson."""
    lessons: list[list[int]] = []
    filling: dict[str | None, tuple[list[int], int]] = {}
    for turn in unread:
        ids, characters = filling.get(turn["in_thread"], ([], 0))
        if not ids or len(ids) == MOST_TURNS or characters + turn["length"] > MOST_CHARACTERS:
            ids, characters = [], 0
            lessons.append(ids)
        ids.append(turn["id"])
        filling[turn["in_thread"]] = ids, characters + turn["length"]
    return lessons


def lesson(row: Mapping[str, Any]) -> Lesson:
    said = {turn_id: Said(*fields) for turn_id, *fields in row["said"] or []}

    def turn(fields: Mapping[str, Any]) -> Card:
        whole = card(fields)
        speaker, words, _ = said[whole.id]
        return replace(whole, text=f"{speaker}: {words}") if "<memories>" in whole.text else whole

    turns, earlier = ([turn(fields) for fields in row[name]] for name in ("turns", "earlier"))
    return Lesson(
        turns=turns, earlier=earlier, known=list(map(card, row["known"])), _said=said, _timezone=row["timezone"]
    )


def card(fields: Mapping[str, Any]) -> Card:
    known = {name: fields[name] for name in Card.__dataclass_fields__}
    for name in ("valid_from", "valid_until", "recorded_at"):
        known[name] = known[name] and datetime.fromisoformat(known[name]).astimezone(UTC)
    known["importance"] = float(known["importance"])
    return Card(**known)
