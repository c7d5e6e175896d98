"""What was typed while Claude Code was busy. Most is logged again as a message; some versions log it only here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memdb.transfer.records import Record

# A command, or a notice that the program queued.
_NOT_SPEECH = re.compile(r"\s*(/[\w:-]+(\s|$)|!|<[a-z]+[-_ ][^>]*>)")


@dataclass
class Queued:
    record: Record
    text: str
    left_by: str | None = None  # the operation that took it off the queue
    is_logged_again: bool = False

    @property
    def turn_id(self) -> tuple[object, ...]:
        line = self.record.fields
        return "claude-code", "queued", line.get("sessionId"), line.get("timestamp"), self.text


class Queue:
    def __init__(self) -> None:
        self._items: list[Queued] = []
        self._unanswered: list[Queued] = []

    def apply(self, record: Record, text: str) -> None:
        operation = str(record.fields.get("operation"))
        waiting = [item for item in self._unanswered if item.left_by is None]
        if operation == "enqueue":
            self._items.append(Queued(record, text))
            self._unanswered.append(self._items[-1])
        elif operation == "popAll":  # back into the editor, unsent
            for item in waiting:
                item.left_by = operation
        elif first := next((item for item in waiting if text in ("", item.text)), None):
            first.left_by = operation

    def saw_message(self, text: str) -> None:
        """Several that waited together may be sent as one message."""
        text = f"\n{text.strip()}\n"
        for item in self._unanswered:
            if item.left_by != "popAll" and not item.is_logged_again and (lines := f"\n{item.text.strip()}\n") in text:
                item.is_logged_again, text = True, text.replace(lines, "\n", 1)

    def saw_reply(self) -> None:
        """From here on, the same words are a new message."""
        self._unanswered = [item for item in self._unanswered if item.left_by is None]

    def speech(self, only_here: bool) -> Iterator[Queued]:
        """An item that joins the running turn leaves by "remove". One that starts the next is always logged again."""
        for item in self._items:
            is_only_here = not item.is_logged_again and item.left_by in (None, "remove")
            if is_only_here == only_here and not _NOT_SPEECH.match(item.text):
                yield item
