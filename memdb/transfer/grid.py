"""Rows of cells, from a CSV file or a sheet, as cards."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import islice

from memdb.errors import InvalidInputError
from memdb.transfer import dates, spreadsheet
from memdb.transfer.fields import Cards, json_cell, meanings, plain_name
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, UnreadableFileError, entries
from memdb.transfer.values import ValueColumn

# A row's last line, its place, and its cells.
Row = tuple[int, str, list[str] | InvalidInputError]

ROWS_ABOVE = 50
_TOTALS = re.compile(r"(grand |sub)?totals?:?|итого:?|всего:?", re.I)
_FAILED_FORMULA = re.compile(
    r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|Н/Д|ССЫЛКА!|ЗНАЧ!|ИМЯ\?|ДЕЛ/0!|ЧИСЛО!|ПУСТО!)"
)
_DECIMAL = re.compile(r"-?\d+([.,]\d+)?([eE][+-]?\d{1,3})?")
_GROUPING = re.compile(r"(?<=\d)(\s(?=\d{3}\b)|,(?=[\d,]+\.\d+$)|\.(?=[\d.]+,\d+$))")


@dataclass(frozen=True)
class Header:
    separator: str
    line: int
    cells: list[str]


def find_header(name: str, readings: Mapping[str, Iterable[tuple[int, list[str]]]], settings: Settings) -> Header:
    """The row near the top that names the most of a card's fields. `readings` has the rows under each separator."""
    best, most, widest = None, 0, [""]
    for separator, rows in readings.items():
        above = 0
        for line, row in islice(rows, ROWS_ABOVE):
            fields = meanings(tuple(cell.strip('\ufeff"') for cell in row), settings)
            widest = max(widest, row, key=_filled)
            # Not one of many like rows, with a cell that happens to say "text".
            if "text" in fields and len(fields) > most and (len(fields) > 1 or above < max(_filled(row), 2)):
                best, most = Header(separator, line, row), len(fields)
            above = _filled(row)
    if best is None:
        raise UnreadableFileError(
            f"{name} has no column {settings.columns.get('text', 'text')!r}, only {', '.join(widest)[:200]!r}",
            "Name a column text, or point to one with --column text=NAME. If it is not a table, use --format.",
        )
    wanted = {field for field, column in settings.columns.items() if column}
    if missing := wanted - meanings(tuple(best.cells), settings).keys():
        raise UnreadableFileError(
            f"{name} has no column {settings.columns[min(missing)]!r}, only {', '.join(best.cells)[:200]!r}",
            "Check the spelling in --column.",
        )
    return best


class Table:
    """`place` is the header's. `rows` reads from the start, each time that it is called."""

    def __init__(
        self, place: str, header: Header, rows: Callable[[], Iterable[Row]], settings: Settings, summary: Summary
    ) -> None:
        self._header, self._rows, self._summary = header, rows, summary
        self._names = [_column_name(cell) or f"column_{n}" for n, cell in enumerate(header.cells, start=1)]
        plain = list(map(plain_name, self._names))
        if twice := [name for n, name in enumerate(self._names) if plain[n] in plain[:n]]:
            raise UnreadableFileError(f"{place}: two columns are named {twice[0]!r}", "Rename one of them.")
        self._is_export = spreadsheet.ID in self._names
        self._cards = Cards(lambda: self.records(Summary()), settings, summary)
        self._values = ValueColumn(lambda: (cell for _, cell in self._cards.column("value")), self._is_export)

    def entries(self) -> Iterator[Entry | Bad]:
        return entries(self.records(self._summary), self.convert)

    def records(self, summary: Summary) -> Iterator[Record | Bad]:
        for line, place, row in self._rows():
            if isinstance(row, InvalidInputError):
                if line > self._header.line:
                    yield Bad(place, row)
            elif line == self._header.line or not any(cell.strip() for cell in row):
                continue
            elif line < self._header.line:
                summary.left_out["rows above the header"] += 1
            elif len(row) > 1 and list(map(plain_name, row)) == list(map(plain_name, self._header.cells)):
                summary.left_out["repeats of the header"] += 1
            elif any(cell.strip() for cell in row[len(self._names) :]) or len(row) == 1 < len(self._names):
                message = f"the header has {len(self._names)} cells, and this row {len(row)}"
                yield Bad(place, InvalidInputError(message, "Quote a cell that holds the separator or a line break."))
            elif self._is_total(row):
                summary.left_out["rows of totals"] += 1
            else:
                summary.changed["rows shorter than the header, filled with empty cells"] += any(
                    self._header.cells[len(row) :]
                )
                cells = [spreadsheet.unguarded(cell) if self._is_export else _tidy(cell) for cell in row]
                yield Record(place, dict.fromkeys(self._names) | {n: c for n, c in zip(self._names, cells) if c})  # noqa: B905

    def _is_total(self, row: list[str]) -> bool:
        label, *others = [cell.strip() for cell in row if cell.strip()]
        return not self._is_export and bool(_TOTALS.fullmatch(label)) and not re.search(r"[^\W\d]{4}", " ".join(others))

    def convert(self, record: Record) -> Iterator[Entry]:
        card, extra = self._cards.split(record)
        memdb_id = extra.pop(spreadsheet.ID, "")
        for field, cell in card.items():
            if not self._is_export and _FAILED_FORMULA.fullmatch(cell):
                raise InvalidInputError(f"{field} is a formula's error: {cell}", "Mend the formula, or clear the cell.")
            if field in ("metadata", "embedding", "sources", "links", "expected_id"):
                card[field] = json_cell(field, cell)
        if (typed := card.get("value")) is not None:
            card["value"] = self._values.read(typed)
        if finished := self._cards.finish(card, extra):
            identity = {name: value for name, value in finished.items() if name != "embedding"}
            if typed is not None:
                identity["value"] = self._values.loosely(typed)
            if extra:
                identity["metadata"] = finished["metadata"] | {name: _loosely(cell) for name, cell in extra.items()}
            yield Entry(
                record.place,
                finished,
                identity,
                may_repeat=True,
                revisable=None if typed is None or self._is_export else "value",
                file_id=_integer(extra.get("id", "")),
                memdb_id=_integer(memdb_id),
            )


def _filled(cells: list[str]) -> int:
    return len([cell for cell in cells if cell])


def _column_name(cell: str) -> str:
    return re.sub(r"\s+", "_", _tidy(cell.strip('\ufeff"'))).lower()


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().replace("\r\n", "\n").replace("\r", "\n"))


def _integer(cell: str) -> int | None:
    return int(cell) if re.fullmatch(r"[0-9]{1,18}", cell) else None


def _loosely(cell: str) -> str:
    """A spreadsheet respells the numbers and dates of any column when it saves. The row is still the same."""
    if len(cell) > 40:
        return cell
    if _DECIMAL.fullmatch(number := _GROUPING.sub("", cell)):
        return format(Decimal(number.replace(",", ".")).normalize(Context(prec=len(number))), "f")
    return dates.loosely(cell) or cell
