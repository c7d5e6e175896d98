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

# Of a folder or an archive, only the files that match the first of these that any file matches:
# those of ChatGPT, Telegram or Claude Code, else all that may hold records.
_WANTED = (
    r"conversations(-\d+)?\.json",
    r"result\.json",
    r"([0-9a-f]{8}-[0-9a-f-]{27}|agent-\w+)\.jsonl",
    r"[^.].*\.(jsonl?|ndjson|csv|tsv)(\.gz)?",
)
_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"


@dataclass
class Source:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    encoding: str | None = None
    is_one_of_many: bool = False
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
        return _wanted(str(path), files, summary)
    return unpacked(one_source(path, stack), stack, summary)


def unpacked(source: Source, stack: ExitStack, summary: Summary) -> list[Source]:
    """The source itself or, if it is a zip archive, what matters in it."""
    name = source.name
    with source.opener() as stream:
        magic = stream.read(4)
    if magic == _OLD_EXCEL:
        raise _workbook(name)
    if magic != _ZIP:
        return [source]
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(source.opener())))
    except zipfile.BadZipFile:
        raise UnreadableFileError(f"{name} is a damaged zip archive", "Copy or download it again.") from None
    if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
        raise _workbook(name)
    members = [
        Source(f"{name}/{member.filename}", member.file_size, partial(_member, name, archive, member))
        for member in archive.infolist()
        if not member.is_dir()
    ]
    return _wanted(name, members, summary)


def one_source(path: Path, stack: ExitStack) -> Source:
    """A pipe is first copied to a temporary file. So a slow one does not keep the scope locked, either."""
    piped = str(path) == "-"
    if not piped and path.is_file():
        return _file(str(path), path)
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="memdb-"))) / "input"
    with copy.open("wb") as output:
        shutil.copyfileobj(sys.stdin.buffer if piped else stack.enter_context(path.open("rb")), output)
    return _file("standard input" if piped else str(path), copy)


def _file(name: str, path: Path) -> Source:
    return Source(name, path.stat().st_size, lambda: path.open("rb"))


def _member(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or a rare method of compression
        raise UnreadableFileError(f"{name} cannot be unpacked: {error}", "Unpack it, and import the folder.") from None


def _wanted(name: str, files: list[Source], summary: Summary) -> list[Source]:
    for pattern in _WANTED:
        if chosen := [file for file in files if re.fullmatch(pattern, Path(file.name).name, re.I)]:
            summary.left_out["other files of the folder or archive"] += len(files) - len(chosen)
            return [replace(file, is_one_of_many=True) for file in sorted(chosen, key=lambda file: file.name)]
    raise UnreadableFileError(f"{name} holds no JSON, JSON Lines, CSV or TSV file", "Name the file itself.")


def _workbook(name: str) -> UnreadableFileError:
    return UnreadableFileError(f"{name} is an office document, not text", "Save the sheet as CSV, and import that.")
