"""From bytes to passages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdb import InvalidInputError
from memdb.documents import cutting, formats
from tests.documents.samples import docx, paragraphs, pdf

RUSSIAN = "# Отпуск\n\nСотрудник подаёт заявление за две недели до начала отпуска.\n"
FRENCH = "Le café ouvre à huit heures, même en été. L’entrée coûte 5 €.\n"


def passages(text, format="markdown"):
    extracted = formats.from_text(text, format)
    return cutting.cut(extracted.text, extracted.headings)


FRAGMENTS = [
    "# a\n",
    "## b\n",
    "\n",
    "\n\n",
    "```\n",
    "---\n",
    "word " * 90,
    "Одно. " * 90,
    "字" * 1100,
    " " * 1100,
    "\f",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join).filter(str.strip))
def test_the_pieces_are_the_text_and_none_is_blank_or_long(text):
    pieces = [passage.piece for passage in passages(text)]
    assert "".join(pieces) == text
    assert all(0 < len(piece.strip()) <= cutting.LONGEST for piece in pieces)


def test_only_real_headings_cut():
    text = (
        "---\ntitle: Guide\n---\nIntro\n\n# Guide\n\n## Install\n\n```sh\n# not one\n```\n\n    # nor this\n\n"
        "> # nor this\n\nUse\n---\n\nRun it.\n\n### Flags\n\nNone.\n\n# Other\n\nEnd.\n"
    )
    cut = passages(text)
    assert [p.heading for p in cut] == ["", "Guide > Install", "Guide > Use", "Guide > Use > Flags", "Other"]
    assert [p.lead for p in cut] == ["", "", "Guide\n", "Guide > Use\n", ""]
    assert [p.heading for p in passages(text, "text")] == [""]


def test_a_passage_repeats_its_headings_and_the_end_of_the_one_before():
    first, second, *_ = passages("# Guide\n\n" + "".join(paragraphs(20)))
    heading, overlap = second.lead.split("\n", 1)
    assert heading == "Guide"
    assert overlap.strip()
    assert first.piece.endswith(overlap)


@pytest.mark.parametrize("separator", ["\n\n", "\n", " "])
def test_an_edit_anywhere_changes_only_the_passages_next_to_it(separator):
    old = [paragraph.strip() for paragraph in paragraphs(150)]
    before = {passage.text for passage in passages(separator.join(old), "text")}
    assert len(before) > 50
    for place in range(0, 150, 15):
        new = separator.join([*old[:place], paragraphs(1, seed=place + 1)[0].strip(), *old[place:]])
        assert 1 <= len({passage.text for passage in passages(new, "text")} - before) <= 5


def test_encodings():
    def decode(data, encoding=None, declared=None):
        extracted = formats.from_bytes(data, "text", encoding, declared)
        return extracted.text, extracted.guessed_encoding

    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode(RUSSIAN.encode(encoding)) == (RUSSIAN, None)
    english = "Plain words in a long file.\n" * 10_000
    for text in (english, english + "Иван\n", "GIF89a is a format", "\x1b[1mbold\x1b[0m\x07", "a +AGE- b"):
        assert decode(text.encode()) == (text, None)
    guessed = [
        *((RUSSIAN, encoding) for encoding in ("utf-16-le", "utf-16-be", "windows-1251", "koi8-r", "cp866")),
        *((text, "windows-1251") for text in ("Привет, мир", "Итого: 5", english + "Ответственный: Иван\n" + english)),
        *((text, "windows-1252") for text in (FRENCH, "Größe", "It’s “fine” – 5 €", english + "Meet at the café\n")),
    ]
    for text, encoding in guessed:
        assert decode(text.encode(encoding)) == (text, encoding)
    assert decode("Zażółć".encode("cp1250"), "windows-1250") == ("Zażółć", None)
    assert decode("Zażółć".encode("cp1250"), declared="windows-1250") == ("Zażółć", None)
    assert decode(RUSSIAN.encode(), declared="iso-8859-1") == (RUSSIAN, None)
    assert decode(FRENCH.encode("cp1252"), declared="iso-8859-1") == (FRENCH, None)
    for wrong in ("utf-8", "none", "zip"):
        assert decode(RUSSIAN.encode("cp1251"), declared=wrong) == (RUSSIAN, "windows-1251")
    assert formats.from_bytes(RUSSIAN.replace("\n", "\r\n").encode("utf-16"), "markdown").text == RUSSIAN


def test_html_becomes_markdown():
    page = """<!doctype html><html><head><meta charset="koi8-r"><title>Справка</title><style>p {}</style></head>
        <body><nav>Menu</nav><h2>Вход</h2><p>Set <a href="/x">max_size</a> &lt; 5.<script>alert(1)</script>
        <pre># a comment</pre><img src="data:image/png;base64,AAAA" alt="A chart"></body></html>"""
    extracted = formats.from_bytes(page.encode("koi8-r"), "html")
    assert extracted.text.split() == "# Справка ## Вход Set max_size < 5. ``` # a comment ``` A chart".split()  # noqa: SIM905
    assert [heading.title for heading in extracted.headings] == ["Справка", "Вход"]
    assert formats.from_text("<ul><li>a<li>b</ul><table><tr><td>1<td>2", "html").text.startswith(
        "* a\n* b\n\n| 1 | 2 |"
    )


def test_pdf_and_docx():
    extracted = formats.from_bytes(pdf(["Leave", "Ask two weeks ahead."], ["Travel", "# Take the train."]), "pdf")
    assert extracted.text == "Leave\nAsk two weeks ahead.\n\nTravel\n# Take the train.\n"
    assert [passage.heading for passage in cutting.cut(extracted.text, extracted.headings)] == ["Leave", "Travel"]

    extracted = formats.from_bytes(docx("Отпуск", "За две недели.", ["Дней", "28"]), "docx")
    assert extracted.text.startswith("# Отпуск\n\nЗа две недели.\n\n| Дней | 28 |\n")
    assert [heading.title for heading in extracted.headings] == ["Отпуск"]


def test_what_cannot_be_read_is_refused_with_its_cause(monkeypatch, tmp_path):
    cases = [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "text", "line 1 is not utf-8"),
        (b"one\0two", "text", "is not text"),
        (RUSSIAN.encode() + b"\xff", "markdown", "line 4 is not utf-8"),
        (RUSSIAN.encode("utf-16")[:-1], "text", "line 3 is not utf-16"),
        ("我住在北京，喜欢喝茶".encode("gbk"), "text", "line 1 is not utf-8"),
        (b"a" * 2_000_001, "text", "over 2,000,000 characters"),
        (pdf([]), "pdf", "OCR"),
        (pdf(["Secret"], password="x"), "pdf", "password"),
        (b"%PDF-1.4 cut short", "pdf", "cannot be read as PDF"),
        (b"an old .doc", "docx", "cannot be read as DOCX"),
        (b"text", "rtf", "cannot be read as 'rtf'"),
    ]
    for data, format, cause in cases:
        with pytest.raises(InvalidInputError, match=cause):
            formats.from_bytes(data, format)
    monkeypatch.setattr(formats, "MOST_UNPACKED_BYTES", 100)
    with pytest.raises(InvalidInputError, match="unpacks"):
        formats.from_bytes(docx("a", "b", ["c"]), "docx")
    (tmp_path / "pypdf.py").write_text("raise ImportError(name='pypdf')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InvalidInputError, match=r"memdb-pg\[documents\]"):
        formats.from_bytes(b"", "pdf")


def test_a_parser_that_never_ends_or_dies_is_an_error(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "mammoth.py").write_text("import os; os._exit(9)")
    with pytest.raises(InvalidInputError, match="DOCX parser's process failed: it ended with status 9"):
        formats.from_bytes(docx("a", "b", ["c"]), "docx")

    monkeypatch.setattr(formats, "PARSING_SECONDS", 0.5)
    for format, parser in (("pdf", "pypdf"), ("docx", "mammoth")):
        (tmp_path / f"{parser}.py").write_text("while True: pass")
        with pytest.raises(InvalidInputError, match=rf"{format.upper()} took over 0\.5 seconds"):
            formats.from_bytes(b"", format)
