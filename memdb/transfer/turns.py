"""Turns of another program's conversations as cards. Nobody can mend such a file by hand, so this does."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memdb.client.writing.messages import message_as_card
from memdb.transfer.records import Entry, Summary

# Part numbers are in the idempotency keys: another length would bring long turns in a second time.
LONGEST_PART = 8000
LONGEST_NAME = 200
TOOLS = "tool calls and their output (see --with-tools)"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Turn:
    id: tuple[object, ...]  # the same in every export, and led by the program's name
    thread: str
    speaker: str
    text: str
    at: datetime | None
    metadata: Mapping[str, Any]


def turn_entries(place: str, turn: Turn, summary: Summary) -> Iterator[Entry]:
    text = storable(turn.text, summary).strip()
    if not text:
        summary.left_out["empty messages"] += 1
        return
    parts = list(_parts(text))
    summary.changed["long turns split into parts"] += len(parts) > 1
    names = {name: _name(value, summary) for name, value in turn.metadata.items() if value not in (None, "")}
    speaker, thread = _name(turn.speaker, summary).strip() or "unknown", _name(turn.thread, summary)
    for number, words in enumerate(parts, start=1):
        metadata = names | {"part": number} if len(parts) > 1 else names
        card = message_as_card({"speaker": speaker, "text": words, "at": turn.at, "metadata": metadata}, thread)
        yield Entry(place, card, [*turn.id, number], revisable="text", is_last_part=number == len(parts))


def storable(text: str, summary: Summary) -> str:
    mended, count = _UNSTORABLE.subn("\ufffd", text)
    summary.changed["texts with NUL or a lone surrogate, replaced by U+FFFD"] += count > 0
    return mended


def _name(value: Any, summary: Summary) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > LONGEST_NAME:
        summary.notes.add(f"names and titles were cut to {LONGEST_NAME} characters")
        value = f"{value[: LONGEST_NAME - 1]}…"
    return storable(value, summary)


def _parts(text: str) -> Iterator[str]:
    """Cut at a paragraph if one ends in the second half of a part, else at a line, else at a word."""
    start = 0
    while len(text) - start > LONGEST_PART:
        end = start + LONGEST_PART
        gaps = (text.rfind(gap, end - LONGEST_PART // 2, end) for gap in ("\n\n", "\n", " "))
        end = next((gap for gap in gaps if gap > 0), end)
        if words := text[start:end].strip():
            yield words
        start = end
    yield text[start:].strip()
