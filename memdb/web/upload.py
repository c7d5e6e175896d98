"""An uploaded file into a scope. It blocks, so it runs in a thread."""

import base64
import binascii
import io
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any, Literal

from pydantic import Field

from memdb import Database, InvalidInputError
from memdb.documents.formats import text_encoding
from memdb.transfer import readers
from memdb.transfer.dates import zone_named
from memdb.transfer.fields import FIELDS
from memdb.transfer.load import load
from memdb.transfer.records import Bad, Entry, Settings, Summary
from memdb.transfer.report import SKIPPED_IN_JSON, json_report
from memdb.transfer.source import Source, unpacked
from memdb.web.access import Grant
from memdb.web.bodies import Body, ScopeName
from memdb.web.failures import RefusalError
from memdb.web.limits import MIB, Limits

SAMPLE = 10

Stage = Literal["reading", "embedding"]


class ImportRequest(Body):
    scope: ScopeName
    filename: str = Field(min_length=1, max_length=255, description="Only a label: no file of this name is opened.")
    content: str = Field(description="The file's bytes, in base64.")
    preview: bool | None = Field(None, description="Check and count, but keep nothing.")
    skip_bad: bool | None = Field(None, description="List bad records, and import the rest.")
    with_tools: bool | None = Field(None, description="Keep tool calls and subagents too.")
    format: str | None = Field(None, description=f"One of {', '.join(readers.READERS)}. Default: by content.")
    columns: dict[str, str] | None = Field(None, description='Where each field is, as in {"text": "Note"}.')
    encoding: str | None = None
    timezone: str | None = Field(None, description="Of times that name none. Default: UTC.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None


class Upload:
    def __init__(
        self, request: ImportRequest, grant: Grant, limits: Limits, report: Callable[[Stage, int, int | None], object]
    ) -> None:
        self._request, self._grant, self._limits, self._report = request, grant, limits, report
        self._settings = _settings(request)
        self._summary = Summary()
        self._skipped: list[Bad] = []
        self._deadline = time.monotonic() + limits.import_seconds
        self.is_abandoned = threading.Event()

    def run(self, connect: Callable[[], Database]) -> dict[str, Any]:
        request, is_preview = self._request, bool(self._request.preview)
        with ExitStack() as stack:
            sources = unpacked(_source(request), stack, self._summary)
            self._check_size(sources)
            database = stack.enter_context(connect())
            tracked, skip = self._tracked(sources), self._skip if request.skip_bad else None
            scopes = load(
                database, request.scope, tracked, self._settings, self._summary, skip=skip, dry_run=is_preview
            )
            embedded = self._embed(database) if database.embedder and not is_preview else 0
            sample = self._sample(sources[0]) if is_preview else []
        return json_report(self._summary, scopes, embedded, is_preview, self._skipped) | {"sample": sample}

    def _check_size(self, sources: list[Source]) -> None:
        room = self._limits.unpacked_bytes
        for source in sources:
            with source.binary() as stream:
                while chunk := stream.read(MIB):
                    if (room := room - len(chunk)) < 0:
                        message = f"the file unpacks to over {self._limits.unpacked_bytes / MIB:g} MiB"
                        raise RefusalError(413, "too_large", message, "Use `memdb import`.")

    def _tracked(self, sources: list[Source]) -> Iterator[Source]:
        """This runs inside the import's transaction, so whatever it raises undoes it."""
        done, total = 0, sum(source.size for source in sources)

        def on_read(position: int) -> None:
            self._check_time("Nothing was kept. Use `memdb import`.")
            self._report("reading", done + position, total)

        for source in sources:
            source.on_read = on_read
            yield source
            source.on_read = lambda position: None
            done += source.size
            if self._summary.formats["memdb"]:  # An export carries its erasures with it.
                self._grant.require(self._request.scope, "erase")
        on_read(0)

    def _embed(self, database: Database) -> int:
        done = 0

        def on_batch(size: int) -> None:
            nonlocal done
            done += size
            self._check_time("The file was imported, but some cards lack vectors. Call embed.")
            self._report("embedding", done, None)

        return database.scope(self._request.scope).embed(progress=on_batch)

    def _check_time(self, hint: str) -> None:
        if self.is_abandoned.is_set() or time.monotonic() > self._deadline:
            raise RefusalError(503, "timeout", "the import ran out of time", hint)

    def _skip(self, bad: Bad) -> None:
        if len(self._skipped) < SKIPPED_IN_JSON:
            self._skipped.append(bad)

    def _sample(self, source: Source) -> list[dict[str, Any]]:
        cards = (item.card for item in readers.read(source, self._settings, Summary()) if isinstance(item, Entry))
        shown = ("text", "key", "valid_from", "thread")
        return [{name: card.get(name) for name in shown} for card in islice(cards, SAMPLE)]


def _source(request: ImportRequest) -> Source:
    try:
        content = base64.b64decode(request.content, validate=True)
    except (binascii.Error, ValueError):
        raise InvalidInputError("content is not base64", "Send the file's bytes in base64, on one line.") from None
    return Source(request.filename, len(content), lambda: io.BytesIO(content))


def _settings(request: ImportRequest) -> Settings:
    if request.format is not None and request.format not in readers.READERS:
        raise InvalidInputError("there is no such format", f"Use one of {', '.join(readers.READERS)}.")
    if (request.columns or {}).keys() - FIELDS:
        raise InvalidInputError("columns names a field that a card lacks", f"Use {', '.join(FIELDS)}.")
    return Settings(
        format=request.format,
        encoding=text_encoding(request.encoding) if request.encoding else None,
        columns=request.columns or {},
        timezone=zone_named(request.timezone or "UTC"),
        date_order=request.date_order,
        with_tools=bool(request.with_tools),
    )
