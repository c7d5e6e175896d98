from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from memdb.transfer.records import UnreadableFileError

CLEAN = """text,key,valid_from,importance,tags,amount,due
"Иван работает директором, с июня",ivan/job,2024-06-01,0.8,work,1200.5,2024-07-02
Анна живёт в Москве,anna/city,2023-11-20 09:30,,,3,
"""
RUSSIAN = """Факты;;;;;;\r
;;;;;;\r
 Text ;KEY;Valid From;Важность;Tags;Amount;Due;\r
Иван работает директором, с июня;ivan/job;01.06.2024;0,8;work;1 200,50;02.07.2024;\r
;;;;;;;\r
Анна живёт в Москве ;anna/city;20.11.2023 9:30;;;3;;\r
Итого;;;;;1 203,50;;\r
"""
AMERICAN = """sep=,
"due","amount","tags","importance","validFrom","key","text"
"7/2/2024","1,200.50","work","80%","6/1/2024","ivan/job","Иван работает директором, с июня"
"","3.0","","","11/20/2023 9:30 AM","anna/city","Анна живёт в Москве"
"""


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def column(name, *cells):
    return f"text;{name}\n" + "".join(f"fact;{cell}\n" for cell in cells)


def test_a_table_saved_another_way_gives_the_same_records(read):
    clean = read(CLEAN)
    assert clean.cards[0] == {
        "text": "Иван работает директором, с июня",
        "key": "ivan/job",
        "valid_from": utc(2024, 6, 1),
        "importance": 0.8,
        "tags": ["work"],
        "metadata": {"amount": "1200.5", "due": "2024-07-02"},
    }
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1251"):
        for table in (RUSSIAN, AMERICAN, RUSSIAN.replace(";", "\t"), CLEAN.replace("\n", "\r")):
            other = read(table.encode(encoding))
            assert (other.identities, other.bad) == (clean.identities, []), (encoding, table)
    assert read(RUSSIAN).left_out == {"rows above the header": 1, "rows of totals": 1}
    assert read(CLEAN.replace("1200.5", "12005")).identities != clean.identities


def test_a_code_page_is_reported_or_asked_for(read):
    for text, encoding in [
        *((text, "windows-1251") for text in ("Иван", "я и ты", "ОПЛАТА ПО ДОГОВОРУ ЗА УСЛУГИ СВЯЗИ")),
        ("Zürich – €5", "windows-1252"),
        ("Иван живёт в Москве", "cp866"),
    ]:
        result = read(f"text\n{text}\n".encode(encoding))
        assert (result.texts, encoding in result.notes) == ([text], True)
    for text, encoding in [
        ("Иван живёт в Москве", "koi8-r"),
        ("Paweł mieszka w Łodzi", "cp1250"),
        ("我住在北京", "gbk"),
    ]:
        assert read(f"text\n{text}\n".encode(encoding), encoding=encoding).texts == [text]
    assert "--encoding" in read("text\n我住在北京，喜欢喝茶\n".encode("gbk")).bad[0]
    assert "line 3: not utf-8" in read("text\nИван\n".encode() + b"\xc8\xe2\n").bad[0]


def test_the_encoding_may_show_only_late_in_a_table(read):
    for encoding in ("utf-8", "windows-1251"):
        table = "text\n" + f"{'plain ' * 200}\n" * 300 + "Иван живёт в Москве\n"
        assert read(table.encode(encoding)).texts[-1] == "Иван живёт в Москве"


def test_spellings_of_a_date(read):
    spellings = {
        utc(2024, 6, 1): "01.06.2024|1.6.24|2024/06/01|20240601|1 июня 2024|1 Июн. 2024 г.|01.06.2024г.|June 1st, 2024"
        "|1-Jun-24|Saturday, June 1, 2024|1717200000|1717200000000|45444",
        utc(2024, 6, 1, 18): "01.06.2024 18:00|1 июня 2024 года в 18:00|Jun 1, 2024 6 PM|45444,75"
        "|2024-06-01T21:00+03:00|01.06.2024 21:00 GMT+3|Sat, 01 Jun 2024 18:00:00 GMT|2024-06-01 18:00:00 UTC",
    }
    for moment, cells in spellings.items():
        for cell in cells.split("|"):
            assert [card["valid_from"] for card in read(column("valid_from", cell)).cards] == [moment], cell
    for cell in ["2024", "June 2024", "1 июня", "Июн.24", "12:30", "31.02.2024", "soon", "Jun 1, 2024 6:00 CST", "1e5"]:
        assert "line 2: valid_from is not a whole date" in "".join(read(column("valid_from", cell)).bad), cell
    in_moscow = read(column("valid_from", "01.06.2024 3:00", "1717200000"), timezone=ZoneInfo("Europe/Moscow"))
    assert [card["valid_from"] for card in in_moscow.cards] == [utc(2024, 6, 1)] * 2


def test_day_and_month_are_decided_for_the_whole_column(read):
    def first(*cells, **settings):
        return read(column("valid_from", *cells), **settings).cards[0]["valid_from"]

    assert first(*["01/02/2024"] * 3000, "13/02/2024") == utc(2024, 2, 1)
    assert first("01/02/2024", "2024-05-05", "02/13/2024") == utc(2024, 1, 2)
    assert first("01.02.2024", "02.13.2024") == utc(2024, 1, 2)
    assert first("02/02/2024") == utc(2024, 2, 2)
    assert first("01/02/2024", date_order="mdy") == utc(2024, 1, 2)
    with pytest.raises(UnreadableFileError, match=r"(?s)'01/02/2024' \(.*line 3.*--date-order dmy or --date-order mdy"):
        first("02/02/2024", "01/02/2024")
    with pytest.raises(UnreadableFileError, match="--date-order ymd"):
        first("24-06-15")
    with pytest.raises(UnreadableFileError, match=r"mixes.*line 2.*line 3"):
        first("13/02/2024", "02/13/2024")
    with pytest.raises(UnreadableFileError, match="ambiguous"):
        read([{"text": "a", "valid_from": "01/02/2024", "valid_until": "13/02/2024"}])
    assert "in the order dmy" in read(column("valid_from", "02/13/2024"), date_order="dmy").bad[0]


def test_a_value_is_a_number_only_where_that_is_certain(read):
    def values(*cells):
        return [card["value"] for card in read(column("value", *cells)).cards]

    assert values("1.5", "1,234", "007", "NaN", "TRUE", "[1]", "tea") == [1.5, "1,234", "007", "NaN", True, [1], "tea"]
    assert values("1,234", "0,5", "1.234", "3,10") == [1.234, 0.5, "1.234", "3,10"]
    assert values("0", "-7", "1.0", "0.00001", "1" * 30) == [0, -7, 1.0, 1e-5, int("1" * 30)]
    typed = ["3.10", "1E5", "1e-05", "12e34", "-0", "-0.0", "0.12345678901234567890", "null", "[3.9, 3.10]", "1e999"]
    assert values(*typed, '"""quoted"""') == [*typed, '"quoted"']


def test_columns_can_be_named(read):
    table = "Автор,Заметка,Когда,text,sources\nАнна,Привет,2024-06-01,draft,wiki\n"
    [card] = read(table, columns={"text": "заметка", "speaker": "Автор", "valid_from": "Когда", "sources": ""}).cards
    assert (card["text"], card["valid_from"]) == ("Анна: Привет", utc(2024, 6, 1))
    assert card["metadata"] == {"text": "draft", "sources": "wiki", "speaker": "Анна"}
    assert "--column valid_from=date" in read("text,Date\na,2024-06-01\n").notes
    assert read("text\nOne column, no quotes; none\n").texts == ["One column, no quotes; none"]


def test_a_broken_row_is_named(read):
    result = read('text,key\n"two\nlines",a\nx,y,z\n,k\n#N/A,k\n"a"b,c\nfooter\nlast,\n')
    assert result.texts == ["two\nlines", "last"]
    causes = ["4: the header has 2", "5: text is empty", "6: text is a formula's", "7: a quote", "8: the header has 2"]
    assert [f"line {cause}" in bad for cause, bad in zip(causes, result.bad, strict=True)] == [True] * 5


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ('text,key\n"open,a\nb,c\n', {}, "line 2: a quote is not closed"),
        ("note,key\na,b\n", {}, "no column 'text', only 'note, key'"),
        ("id,type,body\n1,text,hello\n2,photo,\n", {}, "no column 'text', only 'id, type, body'"),
        (" \n", {}, "is empty"),
        ('```json\n[{"text": "a"}]\n```', {}, "line 1: not JSON"),
        ("text,key\na,b\n", {"columns": {"key": "id"}}, "no column 'id'"),
        ('{"text": "a"}', {"columns": {"key": "id"}}, "no field 'id'"),
        ("text,key,Key\na,b,c\n", {}, "two columns are named 'key'"),
        ("text,valid_from,validFrom\na,2024-01-01,2020-01-01\n", {}, "two columns are named"),
        (b"\xd0\xcf\x11\xe0...", {}, "Save the sheet as CSV"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, settings, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content, **settings)
