"""CSV and TSV, as spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context, Decimal
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import Any

from memdb.client.arguments import as_json
from memdb.documents.formats import encoding_of
from memdb.errors import InvalidInputError
from memdb.transfer import dates, spreadsheet
from memdb.transfer.fields import Cards, json_cell, meanings, plain_name
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, UnreadableFileError, entries
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source

# The first splits nothing: a table of one column has no separator, and its commas may be unquoted.
_SEPARATORS = "\x1f,;\t|"
_ROWS_ABOVE = 50
# Not KOI8-R, which spreadsheets do not write: a table of names in capitals would pass for it.
_CODE_PAGES = ("windows-1251", "windows-1252", "cp866")
_TOTALS = re.compile(r"(grand |sub)?totals?:?|итого:?|всего:?", re.I)
_FAILED_FORMULA = re.compile(
    r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|Н/Д|ССЫЛКА!|ЗНАЧ!|ИМЯ\?|ДЕЛ/0!|ЧИСЛО!|ПУСТО!)"
)
_DECIMAL = re.compile(r"-?\d+([.,]\d+)?([eE][+-]?\d{1,3})?")
_GROUPING = re.compile(r"(?<=\d)(\s(?=\d{3}\b)|,(?=[\d,]+\.\d+$)|\.(?=[\d.]+,\d+$))")
_COMMA_DECIMAL = re.compile(r"-?\d+,\d+")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def recognises(sample: Sample) -> bool:
    return True


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    if not source.encoding:
        with source.binary() as stream:
            source.encoding = encoding_of(stream, _CODE_PAGES)
        if source.encoding in _CODE_PAGES:
            summary.notes.add(f"{source.name} was read as {source.encoding}; --encoding overrules that")
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))
    table = _Table(source, _header(source, settings), settings, summary)
    return entries(table.records(summary), table.convert)


@dataclass(frozen=True)
class _Header:
    separator: str
    line: int
    cells: list[str]


def _header(source: Source, settings: Settings) -> _Header:
    """The row near the top, under any separator, that names the most of a card's fields."""
    best, most, widest = None, 0, [""]
    for separator in _SEPARATORS:
        with source.text(newline="") as text, suppress(csv.Error):
            rows = csv.reader(islice(text, 4 * _ROWS_ABOVE), delimiter=separator, skipinitialspace=True)
            for above, row in pairwise(chain([list[str]()], islice(rows, _ROWS_ABOVE))):
                fields = meanings(tuple(cell.strip('\ufeff"') for cell in row), settings)
                widest = max(widest, row, key=_filled)
                if len(fields) == 1 and _filled(above) >= max(_filled(row), 2):
                    continue  # One of many like rows, with a cell that happens to say "text".
                if "text" in fields and len(fields) > most:
                    best, most = _Header(separator, rows.line_num, row), len(fields)
    if best is None:
        raise UnreadableFileError(
            f"{source.name} has no column {settings.columns.get('text', 'text')!r}, only {', '.join(widest)[:200]!r}",
            "Name a column text, or point to one with --column text=NAME. If it is not a table, use --format.",
        )
    wanted = {field for field, name in settings.columns.items() if name}
    if missing := wanted - meanings(tuple(best.cells), settings).keys():
        raise UnreadableFileError(
            f"{source.name} has no column {settings.columns[min(missing)]!r}, only {', '.join(best.cells)[:200]!r}",
            "Check the spelling in --column.",
        )
    return best


class _Table:
    def __init__(self, source: Source, header: _Header, settings: Settings, summary: Summary) -> None:
        self._source, self._header = source, header
        self._names = [_column_name(cell) or f"column_{n}" for n, cell in enumerate(header.cells, start=1)]
        plain = list(map(plain_name, self._names))
        if twice := [name for n, name in enumerate(self._names) if plain[n] in plain[:n]]:
            raise UnreadableFileError(
                f"{source.name}, line {header.line}: two columns are named {twice[0]!r}", "Rename one of them."
            )
        self._is_export = spreadsheet.ID in self._names
        self._cards = Cards(lambda: self.records(Summary()), settings, summary)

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

    def _rows(self) -> Iterator[tuple[int, str, list[str] | InvalidInputError]]:
        """Each row's last line, its place, and its cells."""
        with self._source.text(newline="") as text:
            rows = csv.reader(text, delimiter=self._header.separator, skipinitialspace=True, strict=True)
            while True:
                first = rows.line_num + 1
                place = f"{self._source.name}, line {first}"
                try:
                    row = next(rows)
                except StopIteration:
                    return
                except csv.Error as error:
                    hint = 'Close the quote. Inside a quoted cell, write " twice.'
                    if rows.line_num > first or first == self._header.line:  # Other rows may have gone into the cell.
                        raise UnreadableFileError(f"{place}: a quote is not closed: {error}", hint) from None
                    yield first, place, InvalidInputError(f"a quote is out of place: {error}", hint)
                    continue
                if re.search("[\udc80-\udcff]", "".join(row)):
                    hint = "Save the file as UTF-8, or name its encoding with --encoding."
                    yield rows.line_num, place, InvalidInputError(f"not {self._source.encoding}", hint)
                else:
                    yield rows.line_num, place, row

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
        if "value" in card:
            card["value"] = self._value(card["value"])
        if finished := self._cards.finish(card, extra):
            identity = {name: value for name, value in finished.items() if name != "embedding"}
            if extra:
                identity["metadata"] = finished["metadata"] | {name: _loosely(cell) for name, cell in extra.items()}
            yield Entry(
                record.place,
                finished,
                identity,
                may_repeat=True,
                file_id=_integer(extra.get("id", "")),
                memdb_id=_integer(memdb_id),
            )

    def _value(self, cell: str) -> Any:
        """JSON or a number where that is certain, and otherwise the text as it stands."""
        if not self._is_export:
            if _THOUSANDS.fullmatch(cell) and ("," in cell) != self._has_decimal_commas:
                return cell
            if _COMMA_DECIMAL.fullmatch(cell) and self._has_decimal_commas:
                cell = cell.replace(",", ".")
        cell = {"TRUE": "true", "FALSE": "false", "ИСТИНА": "true", "ЛОЖЬ": "false"}.get(cell, cell)
        with suppress(InvalidInputError):
            value = json_cell("value", cell)
            as_json("value", value)
            return value
        return cell

    @cached_property
    def _has_decimal_commas(self) -> bool:
        cells = (cell for _, cell in self._cards.column("value") if cell)
        return any(_COMMA_DECIMAL.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in cells)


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
