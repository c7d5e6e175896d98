"""Excel's .xlsx: each visible sheet that has a header is a table."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from memdb.errors import InvalidInputError
from memdb.transfer.grid import Row, Table, find_header
from memdb.transfer.records import Bad, Entry, Settings, Summary, UnreadableFileError
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source

_ZEROS = re.compile(r"(0+)(?:\.(0+))?")


def recognises(sample: Sample) -> bool:
    return sample.is_workbook


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    results, formulas = (_opened(source, data_only) for data_only in (True, False))
    headless, tables = list[UnreadableFileError](), 0
    for sheet in results.worksheets:
        name = f"{source.name}, sheet {sheet.title}"
        if sheet.sheet_state != "visible":
            summary.left_out["hidden sheets"] += 1
            continue
        rows = list(_rows(name, sheet, formulas[sheet.title]))
        if not rows:
            continue
        readable = ((number, cells) for number, _, cells in rows if isinstance(cells, list))
        try:
            header = find_header(name, {"": readable}, settings)
        except UnreadableFileError as error:
            headless.append(error)
            summary.left_out[f"the sheet {sheet.title!r}, which lacks the columns to import"] += 1
            continue
        tables += 1
        yield from Table(f"{name}, row {header.line}", header, rows.__iter__, settings, summary).entries()
    if not tables:
        raise headless[0] if headless else UnreadableFileError(f"{source.name} has no visible sheet with cells")


def _opened(source: Source, data_only: bool) -> Any:
    from openpyxl import load_workbook

    with source.binary() as stream:
        content = io.BytesIO(stream.read())
    try:
        # It warns of styles and extensions that it would not save.
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(content, data_only=data_only, keep_links=False)
    except Exception as error:  # It has no exception of its own for a broken file.
        raise UnreadableFileError(
            f"{source.name} cannot be read as a workbook: {str(error)[:200]}", "Save it again, as .xlsx or CSV."
        ) from None


def _rows(name: str, sheet: Any, formulas: Any) -> Iterator[Row]:
    """Those that are not empty. A cell that is merged down a column belongs to each of its rows."""
    tops = {
        (row, merged.min_col): sheet.cell(merged.min_row, merged.min_col)
        for merged in sheet.merged_cells.ranges
        for row in range(merged.min_row + 1, merged.max_row + 1)
    }
    for number, (cells, typed) in enumerate(zip(sheet.iter_rows(), formulas.iter_rows(), strict=False), start=1):
        place = f"{name}, row {number}"
        # A formula that gives empty text has the type "str".
        uncomputed = [
            cell.coordinate
            for cell, formula in zip(cells, typed, strict=False)
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n"
        ]
        if uncomputed:
            hint = "Open the workbook in a spreadsheet program, and save it."
            yield number, place, InvalidInputError(f"the formula in {uncomputed[0]} has no saved result", hint)
        elif any(cell.value is not None for cell in cells):
            yield number, place, [_text(tops.get((number, cell.column), cell)) for cell in cells]


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else unescape(str(value))


def _number(value: float, number_format: str) -> str:
    """To Excel's 15 digits, and with the zeros that a format such as 000 or 0.00 shows. It is never rounded to one."""
    digits = format(Decimal(abs(value) if isinstance(value, int) else f"{abs(value):.15g}"), "f")
    if zeros := _ZEROS.fullmatch(number_format):
        whole, _, fraction = digits.partition(".")
        digits = f"{whole.zfill(len(zeros[1]))}.{fraction.ljust(len(zeros[2] or ''), '0')}".rstrip(".")
    return "-" * (value < 0) + digits
