import io
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from memdb.transfer.records import UnreadableFileError
from tests.transfer.samples import zipped
from tests.transfer.test_tables import CLEAN


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def content(book):
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_sheet_gives_the_same_records_as_its_csv(read):
    facts = [
        ["Facts"],
        [],
        ["Text", "Key", "Valid from", "importance", "tags", "amount", "due"],
        ["Иван работает директором, с июня", "ivan/job", date(2024, 6, 1), 0.8, "work", 1200.5, date(2024, 7, 2)],
        ["Анна живёт в Москве", "anna/city", datetime.fromisoformat("2023-11-20 09:30"), None, None, 3],
    ]
    book = workbook(About=[["Made by", "Anna"]], Facts=facts, Old=[["text"], ["stale"]], Empty=[])
    book["Old"].sheet_state = "hidden"
    result, table = read(content(book)), read(CLEAN)
    assert (result.format, result.cards, result.identities) == ("xlsx", table.cards, table.identities)
    assert list(result.left_out) == [
        "the sheet 'About', which lacks the columns to import",
        "rows above the header",
        "hidden sheets",
    ]
    assert read(zipped({"book.xlsx": content(book), "~$book.xlsx": b"lock"})).cards == table.cards


def test_cells_are_read_as_they_show(read):
    cells = [("3.10", "@"), (3.1, "0.00"), (7, "000"), (3.14159, "0.0"), (0.1 + 0.2, "General"), (True, "General")]
    book = workbook(S=[["text", "value", "kind"], *(["a_x000D_\nb", value, "note"] for value, _ in cells)])
    for row, (_, number_format) in enumerate(cells, start=2):
        book["S"].cell(row, 2).number_format = number_format
    book["S"].merge_cells("C2:C7")
    cards = read(content(book)).cards
    assert [card["value"] for card in cards] == ["3.10", "3.10", "007", 3.14159, 0.3, True]
    assert {(card["text"], card["kind"]) for card in cards} == {("a\nb", "note")}


def test_a_workbook_that_cannot_be_read_says_why(read):
    result = read(content(workbook(S=[["text", "key"], ["a", "=A2"], ["#REF!", "k"], ["fine"]])))
    assert result.texts == ["fine"]
    assert "sheet S, row 2: the formula in B2 has no saved result" in result.bad[0]
    assert "row 3: text is a formula's error" in result.bad[1]
    notes = content(workbook(S=[["note"], ["a"]]))
    assert read(notes, columns={"text": "note"}).texts == ["a"]
    for file, settings, cause in [
        (notes, {}, "sheet S has no column 'text', only 'note'"),
        (notes, {"format": "csv"}, "is a workbook, not csv"),
        (content(workbook(S=[])), {}, "no visible sheet with cells"),
        (zipped({"xl/workbook.xml": "<"}), {}, "cannot be read as a workbook"),
        ("text\na\n", {"format": "xlsx"}, "cannot be read as a workbook"),
    ]:
        with pytest.raises(UnreadableFileError, match=cause):
            read(file, **settings)
