"""Cards as CSV that a spreadsheet shows as it is, and that readers/table.py reads back."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC

from memdb.results import Card

ID = "memdb_id"
COLUMNS = ("text", "key", "value", "valid_from", "valid_until", "kind", "tags", "metadata", "importance", "thread", ID)

# What a spreadsheet would run as a formula, or respell as a number, a date or a truth value; and the guard itself.
_UNSAFE = re.compile(r"[=+\-@＝＋－＠'#\s]|[\d.,:/%$€₽()e +-]+$|(true|false|истина|ложь)$|[a-z]{3,9}[ -]?\d+$", re.I)


def table_lines(cards: Iterable[Card]) -> Iterator[str]:
    yield f"\ufeff{','.join(COLUMNS)}\r\n"  # Without the mark, Excel reads it in the system's code page.
    for card in cards:
        line = io.StringIO()
        # All in quotes, or a spreadsheet that splits at semicolons would find a formula after one.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(_row(card))
        yield line.getvalue()


def _row(card: Card) -> list[str]:
    return [
        _guarded(card.text),
        _guarded(card.key or ""),
        "" if card.value is None else _guarded(_json(card.value)),
        card.valid_from.astimezone(UTC).isoformat(),
        card.valid_until.astimezone(UTC).isoformat() if card.valid_until else "",
        _guarded(card.kind),
        _json(card.tags) if card.tags else "",
        _json(card.metadata) if card.metadata else "",
        repr(card.importance),
        _guarded(card.thread or ""),
        str(card.id),
    ]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _guarded(cell: str) -> str:
    return f"'{cell}" if _UNSAFE.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _UNSAFE.match(cell, 1) else cell
