"""From bytes to text with headings. HTML becomes Markdown, and `binary_formats` reads PDF and DOCX."""

import codecs
import io
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import PurePosixPath
from typing import IO, Literal, get_args

from memdb.documents.cutting import Heading
from memdb.errors import InvalidInputError, MemdbError

Format = Literal["markdown", "text", "html", "pdf", "docx"]

MOST_CHARACTERS = 2_000_000
MOST_UNPACKED_BYTES = 200 * 2**20
PARSING_SECONDS = 300
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = ("windows-1251", "windows-1252", "koi8-r", "cp866")
LEAST_CONFIDENCE = 0.005  # Damaged UTF-8, and the code pages of other scripts, score less.
SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".pdf": "pdf",
    ".docx": "docx",
}
NOT_CONTENT = ["title", "script", "style", "template", "noscript", "svg", "nav"]

_NOT_PLAIN_ASCII = re.compile(rb"[\0\x80-\xff]")
_SAMPLE_BYTES = 200_000
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)


@dataclass(frozen=True)
class Extracted:
    text: str
    headings: Sequence[Heading] = ()
    guessed_encoding: str | None = None


def format_of(name: str) -> Format | None:
    return SUFFIXES.get(PurePosixPath(name).suffix.lower())


def encoding_of(stream: IO[bytes], code_pages: Sequence[str] = CODE_PAGES, default: str = "utf-8") -> str:
    """The library's verdict on the lines that are not plain ASCII, which may come late in a long file."""
    import chardet

    sample = bytearray()
    while len(sample) <= _SAMPLE_BYTES and (line := stream.readline(1 << 16)):
        if _NOT_PLAIN_ASCII.search(line):
            sample += line
    found = chardet.detect(
        sample,
        max_bytes=_SAMPLE_BYTES,
        include_encodings=[*UNICODE, *code_pages],
        compat_names=False,
        no_match_encoding=None,
    )
    name = found["encoding"] if found["confidence"] >= LEAST_CONFIDENCE else None
    return (name or default).replace("cp125", "windows-125")


def from_bytes(data: bytes, format: Format, encoding: str | None = None, declared: str | None = None) -> Extracted:
    """`declared` is what a server says of the encoding. Like a page's own word, it is often wrong about UTF-8."""
    if format == "pdf" or data.startswith(b"%PDF-"):
        return _in_own_process(data, "pdf")
    if format == "docx":
        return _in_own_process(data, "docx")
    if format == "html":
        from bs4.dammit import EncodingDetector

        declared = declared or EncodingDetector.find_declared_encoding(data, is_html=True)
    declared = _declared_code_page(declared)
    chosen = encoding or (encoding_of(io.BytesIO(data), (), declared) if declared else encoding_of(io.BytesIO(data)))
    is_guess = not encoding and not declared and chosen in (*CODE_PAGES, "utf-16-le", "utf-16-be")
    return replace(from_text(_decoded(data, chosen), format), guessed_encoding=chosen if is_guess else None)


def from_text(text: str, format: Format) -> Extracted:
    if format not in ("markdown", "text", "html"):
        raise InvalidInputError(
            f"text cannot be read as {format!r:.80}", f"Use {', '.join(get_args(Format))}; the last two only for files."
        )
    text = normalised(text)
    if format == "html":
        text = _html_as_markdown(text)
    check_length(len(text))
    return Extracted(text, [] if format == "text" else list(_markdown_headings(text)))


def text_encoding(name: str) -> str:
    """Python's name for it. Some codecs, such as `zip` and `idna`, are not for files of text."""
    try:
        "a".encode(name, "surrogateescape")
        return codecs.lookup(name).name
    except (LookupError, ValueError, TypeError):
        raise InvalidInputError(f"there is no encoding {name!r:.80}", "Try utf-8, utf-16 or windows-1251.") from None


def _declared_code_page(label: str | None) -> str | None:
    with suppress(InvalidInputError):
        if label and (name := text_encoding(label)) not in (*UNICODE, "ascii"):
            return "cp1252" if name == "iso8859-1" else name  # as browsers do
    return None


def _decoded(data: bytes, encoding: str) -> str:
    cure = "If it is text, save it as UTF-8, or name its encoding."
    try:
        text = data.decode(text_encoding(encoding))
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].decode(encoding, "replace").count("\n") + 1
        raise InvalidInputError(f"line {line} is not {encoding.removesuffix('-sig')}", cure) from None
    if re.search("[\0\ud800-\udfff]", text):
        raise InvalidInputError("it holds NUL or a lone surrogate, and so is not text", cure)
    return text


def _in_own_process(data: bytes, format: Format) -> Extracted:
    """A small file can keep a parser busy for hours, and only a process can be stopped."""
    limits = map(str, (PARSING_SECONDS, MOST_UNPACKED_BYTES))
    try:
        parser = subprocess.run(
            [sys.executable, "-P", "-m", "memdb.documents.binary_formats", format, *limits],
            input=data,
            capture_output=True,
            timeout=PARSING_SECONDS,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise InvalidInputError(
            f"reading it as {format.upper()} took over {PARSING_SECONDS:g} seconds", "Split it up, or save it as text."
        ) from None
    except (subprocess.CalledProcessError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else f"it ended with status {error.returncode}"
        raise InvalidInputError(
            f"the {format.upper()} parser's process failed: {cause}", "Check that the file opens, or save it as text."
        ) from error
    answer = json.loads(parser.stdout.splitlines()[-1])
    if "message" in answer:
        raise InvalidInputError(**answer)
    return Extracted(answer["text"], [Heading(**heading) for heading in answer["headings"]])


def normalised(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_length(characters: int) -> None:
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

    with reading("HTML"):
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
        body = normalised(converter.convert_soup(page)).strip()
    return body and (f"# {title}\n\n" if title else "") + body + "\n"


@contextmanager
def reading(format: str) -> Iterator[None]:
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
