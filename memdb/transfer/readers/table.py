"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from memdb.documents.formats import encoding_of
from memdb.errors import InvalidInputError
from memdb.transfer.grid import ROWS_ABOVE, Header, Row, Table, find_header
from memdb.transfer.records import Bad, Entry, Settings, Summary, UnreadableFileError
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source

# The first splits nothing: a table of one column has no separator, and its commas may be unquoted.
_SEPARATORS = "\x1f,;\t|"
# Not KOI8-R, which spreadsheets do not write: a table of names in capitals would pass for it.
_CODE_PAGES = ("windows-1251", "windows-1252", "cp866")


def recognises(sample: Sample) -> bool:
    return True


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    if not source.encoding:
        with source.binary() as stream:
            source.encoding = encoding_of(stream, _CODE_PAGES)
        if source.encoding in _CODE_PAGES:
            summary.notes.add(f"{source.name} was read as {source.encoding}; --encoding overrules that")
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))
    header = find_header(source.name, {separator: _top(source, separator) for separator in _SEPARATORS}, settings)
    place = f"{source.name}, line {header.line}"
    return Table(place, header, lambda: _rows(source, header), settings, summary).entries()


def _top(source: Source, separator: str) -> list[tuple[int, list[str]]]:
    top = []
    with source.text(newline="") as text, suppress(csv.Error):
        rows = csv.reader(islice(text, 4 * ROWS_ABOVE), delimiter=separator, skipinitialspace=True)
        for row in islice(rows, ROWS_ABOVE):
            top.append((rows.line_num, row))
    return top


def _rows(source: Source, header: Header) -> Iterator[Row]:
    with source.text(newline="") as text:
        rows = csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)
        while True:
            first = rows.line_num + 1
            place = f"{source.name}, line {first}"
            try:
                row = next(rows)
            except StopIteration:
                return
            except csv.Error as error:
                hint = 'Close the quote. Inside a quoted cell, write " twice.'
                if rows.line_num > first or first == header.line:  # Other rows may have gone into the cell.
                    raise UnreadableFileError(f"{place}: a quote is not closed: {error}", hint) from None
                yield first, place, InvalidInputError(f"a quote is out of place: {error}", hint)
                continue
            if re.search("[\udc80-\udcff]", "".join(row)):
                hint = "Save the file as UTF-8, or name its encoding with --encoding."
                yield rows.line_num, place, InvalidInputError(f"not {source.encoding}", hint)
            else:
                yield rows.line_num, place, row
