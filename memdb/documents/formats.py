"""Each format's reader: from bytes to text with headings. HTML and DOCX become Markdown."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Any, Literal, get_args

from memdb.documents.cutting import Heading
from memdb.documents.decoding import decode
from memdb.errors import InvalidInputError, MemdbError

Format = Literal["markdown", "text", "html", "pdf", "docx"]

MOST_CHARACTERS = 2_000_000
MOST_UNPACKED_BYTES = 200 * 2**20
SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".pdf": "pdf",
    ".docx": "docx",
}
NOT_CONTENT = ["title", "script", "style", "template", "noscript", "svg", "nav"]

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)


@dataclass(frozen=True)
class Extracted:
    text: str
    headings: Sequence[Heading] = ()
    guessed_encoding: str | None = None


def format_of(name: str) -> Format | None:
    return SUFFIXES.get(PurePosixPath(name).suffix.lower())


def from_bytes(data: bytes, format: Format, encoding: str | None = None, declared: str | None = None) -> Extracted:
    if format == "pdf" or data.startswith(b"%PDF-"):
        return _pdf(data)
    if format == "docx":
        return _docx(data)
    if format == "html":
        from bs4.dammit import EncodingDetector

        declared = declared or EncodingDetector.find_declared_encoding(data, is_html=True)
    text, guessed = decode(data, encoding, declared)
    return replace(from_text(text, format), guessed_encoding=guessed)


def from_text(text: str, format: Format) -> Extracted:
    if format not in ("markdown", "text", "html"):
        raise InvalidInputError(
            f"text cannot be read as {format!r}", f"Use {', '.join(get_args(Format))}; the last two only for files."
        )
    text = _normalised(text)
    if format == "html":
        text = _html_as_markdown(text)
    _check_length(len(text))
    return Extracted(text, [] if format == "text" else list(_markdown_headings(text)))


def _normalised(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise InvalidInputError(f"it has over {MOST_CHARACTERS:,} characters of text", "Split it up.")


def _markdown_headings(text: str) -> Iterator[Heading]:
    from markdown_it import MarkdownIt

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    # Its closing dashes would make the last line of front matter a heading.
    blanked = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    tokens = MarkdownIt().disable("inline").parse(blanked)
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            title = " ".join(tokens[index + 1].content.split())
            yield Heading(starts[token.map[0]], starts[token.map[1]], int(token.tag[1]), title)


def _html_as_markdown(html: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    with _reading("HTML"):
        # The standard parser would run unclosed items and cells together. Without a doctype, XHTML draws a warning.
        page = BeautifulSoup(f"<!doctype html>{html}", "lxml", huge_tree=True)
        named = None if page.find("h1") else page.select_one("head > title")
        title = " ".join(named.get_text().split()) if named else ""
        for element in page.find_all(NOT_CONTENT):
            element.extract()
        for image in page.find_all("img"):
            image.replace_with(str(image.get("alt") or ""))
        converter = MarkdownConverter(
            heading_style="atx", strip=["a"], escape_asterisks=False, escape_underscores=False, table_infer_header=True
        )
        body = _normalised(converter.convert_soup(page)).strip()
    return body and (f"# {title}\n\n" if title else "") + body + "\n"


def _docx(data: bytes) -> Extracted:
    with _reading("DOCX"):
        import mammoth

        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED_BYTES:
            raise InvalidInputError(f"it unpacks to over {MOST_UNPACKED_BYTES >> 20} MB", "Split it up.")
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map="p[style-name='Title'] => h1:fresh",
            convert_image=mammoth.images.img_element(lambda image: {}),
        ).value
    return from_text(html, "html")


def _pdf(data: bytes) -> Extracted:
    with _reading("PDF"):
        from pypdf import PdfReader

        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InvalidInputError("it is locked with a password", "Save a copy without one.")
        pages, starts = [], [0]
        for page in reader.pages:
            # A font without a table of its characters gives these.
            pages.append(re.sub("[\0\ud800-\udfff]", "\ufffd", _normalised(page.extract_text())).strip() + "\n\n")
            starts.append(starts[-1] + len(pages[-1]))
            _check_length(starts[-1])
        headings = {}
        for level, bookmark in _bookmarks(reader.outline):
            number, words = reader.get_destination_page_number(bookmark), (bookmark.title or "").split()
            line = r"^[\d. ]*" + r"\s+".join(map(re.escape, words)) + " *$"
            if number is not None and words and (found := re.search(line, pages[number], re.M | re.I)):
                start, end = (starts[number] + offset for offset in found.span())
                headings[start] = Heading(start, end, level, " ".join(found[0].split()))
    if not (text := "".join(pages).rstrip()):
        raise InvalidInputError("it has no text, only pictures of pages perhaps", "Run it through OCR first.")
    return Extracted(text + "\n", [headings[start] for start in sorted(headings)])


def _bookmarks(outline: list[Any], level: int = 1) -> Iterator[tuple[int, Any]]:
    for item in outline:
        yield from _bookmarks(item, level + 1) if isinstance(item, list) else [(level, item)]


@contextmanager
def _reading(format: str) -> Iterator[None]:
    try:
        yield
    except MemdbError:
        raise
    except ImportError as error:
        raise InvalidInputError(f"reading {format} needs {error.name}", "pip install 'memdb-pg[documents]'") from None
    except Exception as error:  # A parser fails on a damaged file in any way it likes.
        raise InvalidInputError(
            f"it cannot be read as {format}: {type(error).__name__}: {error}", "Check that it opens, and save it anew."
        ) from error
