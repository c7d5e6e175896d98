"""The files behind a path. Each can be read more than once, since a column is judged as a whole."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, cast

from memdb.documents.formats import encoding_of
from memdb.transfer.records import Summary, UnreadableFileError

_WORKBOOK = r"[^.~].*\.xls[xm]"
# Of a folder or an archive, only the files that match the first of these that any file matches:
# those of ChatGPT, Telegram or Claude Code, else all that may hold records.
_WANTED = (
    r"conversations(-\d+)?\.json",
    r"result\.json",
    r"([0-9a-f]{8}-[0-9a-f-]{27}|agent-\w+)\.jsonl",
    r"[^.].*\.(jsonl?|ndjson|csv|tsv)(\.gz)?",
    _WORKBOOK,  # last, since the tables beside a workbook are often saved from it
)
_PROGRAMS = _WANTED[:3]
_DEEPEST_ZIP = 3
_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"


@dataclass
class Source:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    encoding: str | None = None
    is_one_of_many: bool = False
    is_workbook: bool = False
    on_read: Callable[[int], object] = lambda position: None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as raw, io.BufferedReader(_Watched(raw, self.on_read), 1 << 16) as stream:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if stream.peek(2).startswith(_GZIP) else stream
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise UnreadableFileError(f"{self.name} is damaged: {error}", "Copy or download it again.") from None

    @cached_property
    def _unicode_encoding(self) -> str:
        """JSON is Unicode, and the start of a file shows which form."""
        with self.binary() as stream:
            return encoding_of(io.BytesIO(stream.read(4096)), code_pages=())

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[IO[str]]:
        """Bytes that the encoding lacks come as lone surrogates, so that a reader can name their line."""
        encoding = self.encoding or self._unicode_encoding
        try:
            with self.binary() as stream:
                text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline)
                yield text
        except UnicodeError as error:
            raise UnreadableFileError(
                f"{self.name} is broken {encoding.upper()}: {getattr(error, 'reason', error)}",
                "Save it as UTF-8, or name its encoding with --encoding.",
            ) from None


class _Watched(io.RawIOBase):
    def __init__(self, stream: IO[bytes], on_read: Callable[[int], object]) -> None:
        self._stream, self._on_read, self._position = stream, on_read, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        self._on_read(self._position)
        return len(data)


def sources_at(path: Path, stack: ExitStack, summary: Summary) -> list[Source]:
    """A file, standard input for "-", or what matters in a folder or a zip archive."""
    if path.is_dir():
        files = [_file(str(file), file) for file in path.rglob("*") if file.is_file()]
        return _wanted(str(path), _with_archives_opened(files, stack, depth=0), summary)
    return unpacked(one_source(path, stack), stack, summary)


def unpacked(source: Source, stack: ExitStack, summary: Summary) -> list[Source]:
    """The source itself or, if it is a zip archive, what matters in it."""
    name = source.name
    with source.opener() as stream:
        magic = stream.read(4)
    if magic == _OLD_EXCEL:
        raise _other_document(name)
    if magic != _ZIP:
        return [source]
    members = _members(source, stack)
    inside = {member.name.removeprefix(f"{name}/") for member in members}
    if "xl/workbook.xml" in inside:
        return [replace(source, is_workbook=True)]
    if inside & {"content.xml", "xl/workbook.bin", "word/document.xml"}:
        raise _other_document(name)
    return _wanted(name, _with_archives_opened(members, stack, depth=1), summary)


def _members(source: Source, stack: ExitStack) -> list[Source]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(source.opener())))
    except zipfile.BadZipFile:
        raise UnreadableFileError(f"{source.name} is a damaged zip archive", "Copy or download it again.") from None
    return [
        Source(f"{source.name}/{member.filename}", member.file_size, partial(_member, source.name, archive, member))
        for member in archive.infolist()
        if not member.is_dir()
    ]


def _with_archives_opened(files: list[Source], stack: ExitStack, depth: int) -> list[Source]:
    """With the zips that may hold the records replaced by their files. Beside a chat, others are its attachments."""
    zips = _named(r"conversations.*\.zip", files)
    if not zips and not any(_named(pattern, files) for pattern in (_PROGRAMS if depth else _WANTED)):
        zips = _named(r"[^.].*\.zip", files)
    if zips and depth == _DEEPEST_ZIP:
        raise UnreadableFileError(f"{zips[0].name} is nested too deep", "Unpack it, and import the folder.")
    unpacked = [file for file in files if file not in zips]
    for inner in zips:
        if depth:  # Each seek in a compressed member would unpack it from its start.
            with inner.binary() as stream:
                inner = _copied(inner.name, stream, stack)
        unpacked += _with_archives_opened(_members(inner, stack), stack, depth + 1)
    return unpacked


def one_source(path: Path, stack: ExitStack) -> Source:
    """A pipe is first copied to a temporary file. So a slow one does not keep the scope locked, either."""
    piped = str(path) == "-"
    if not piped and path.is_file():
        return _file(str(path), path)
    if piped:
        return _copied("standard input", sys.stdin.buffer, stack)
    return _copied(str(path), stack.enter_context(path.open("rb")), stack)


def _copied(name: str, stream: IO[bytes], stack: ExitStack) -> Source:
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="memdb-"))) / "input"
    with copy.open("wb") as output:
        shutil.copyfileobj(stream, output)
    return _file(name, copy)


def _file(name: str, path: Path) -> Source:
    return Source(name, path.stat().st_size, lambda: path.open("rb"))


def _member(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or a rare method of compression
        raise UnreadableFileError(f"{name} cannot be unpacked: {error}", "Unpack it, and import the folder.") from None


def _named(pattern: str, files: list[Source]) -> list[Source]:
    return [file for file in files if re.fullmatch(pattern, Path(file.name).name, re.I)]


def _wanted(name: str, files: list[Source], summary: Summary) -> list[Source]:
    for pattern in _WANTED:
        if chosen := sorted(_named(pattern, files), key=lambda file: file.name):
            summary.left_out["other files of the folder or archive"] += len(files) - len(chosen)
            if pattern == _WANTED[-2] and _named(_WORKBOOK, files):
                summary.notes.add(f"the workbooks in {name} were not read: name them to import them too")
            return [replace(file, is_one_of_many=True, is_workbook=pattern == _WORKBOOK) for file in chosen]
    raise UnreadableFileError(f"{name} holds no JSON, JSON Lines, CSV, TSV or .xlsx file", "Name the file itself.")


def _other_document(name: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"{name} is an office document other than .xlsx, or has a password", "Save the sheet as CSV or .xlsx."
    )
