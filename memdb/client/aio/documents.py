"""A scope's documents."""

import math
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar, Unpack

from psycopg.errors import QueryCanceled

from memdb._failures import located
from memdb.client import bridge, statements
from memdb.client.arguments import Time, as_callback, as_number, as_switch, as_text
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.searching.aio.search import AsyncSearch
from memdb.client.searching.options import SearchOptions
from memdb.client.writing.aio import passages
from memdb.documents import files, formats, web
from memdb.documents.allowed import AllowList
from memdb.errors import InvalidInputError, NotFoundError
from memdb.results import Document, DocumentSummary, Hit, Indexed, MatchedLine

T = TypeVar("T")
Source = str | os.PathLike[str]

_READ = "select :source as source, passages, valid_from, text, is_whole from {call}"
_SWAP_TIMEOUT = (
    "select current_setting('statement_timeout') as callers, set_config('statement_timeout', :timeout, true)"
)


class AsyncDocuments:
    """Made by `mem.documents`. A document is named by its source: an absolute path, a URL or any other text."""

    def __init__(self, scope: AsyncScopedStore) -> None:
        self._scope = scope

    async def index(
        self,
        source: Source,
        *,
        format: formats.Format | None = None,
        encoding: str | None = None,
        valid_from: Time | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        prune: bool = True,
        allowed: AllowList | None = None,
        progress: Callable[[Indexed], object] | None = None,
    ) -> list[Indexed]:
        """Index a file, a URL or a folder, each document in a transaction of its own.

        In a folder, a file that cannot be read is reported as failed and keeps its last version, and with `prune`
        the documents whose files are gone are deleted.
        """
        self._scope.writer()
        name, results = _as_name(source), []
        progress, prune = as_callback("progress", progress), as_switch("prune", prune)
        for option, value in (("format", format), ("encoding", encoding)):
            if value is not None:
                as_text(option, value)
        if allowed is not None and not isinstance(allowed, AllowList):
            raise InvalidInputError(f"allowed must be an AllowList, not {type(allowed).__name__}")
        details = {"valid_from": valid_from, "tags": tags, "metadata": metadata}

        def report(result: Indexed) -> None:
            results.append(result)
            if progress:
                progress(result)

        if web.is_url(name):
            with located(web.source_of(name)):
                extracted = await bridge.async_blocking(web.read, name, format, encoding, allowed)
                report(await passages.put_nonempty(self._scope, web.source_of(name), extracted, details))
            return results
        path = files.absolute(name)
        with located(name):
            if not files.is_folder(path, allowed):
                extracted = await bridge.async_blocking(files.read, path, format, encoding, allowed)
                report(await passages.put_nonempty(self._scope, str(path), extracted, details))
                return results

        for file in await bridge.async_blocking(files.below, path):
            try:
                extracted = await bridge.async_blocking(files.read, file, format, encoding, allowed)
                report(await passages.put(self._scope, str(file), extracted, details))
            except (InvalidInputError, NotFoundError) as error:
                report(Indexed(source=os.fsencode(file).decode(errors="replace"), outcome="failed", error=error))
        if prune:
            inside = statements.rows(DocumentSummary, "documents", scope=self._scope.name, prefix=str(path / "_")[:-1])
            for document in await self._scope.writer().read(inside):
                if files.is_gone(Path(document.source)) and await passages.drop(
                    self._scope, document.source, "its file is gone"
                ):
                    report(Indexed(source=document.source, outcome="deleted"))
        return results

    async def index_text(
        self,
        source: str,
        text: str,
        *,
        format: formats.Format = "markdown",
        valid_from: Time | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Indexed:
        """Index text that you hold, under any name."""
        as_text("format", format)
        extracted = await bridge.async_blocking(formats.from_text, as_text("text", text), format)
        details = {"valid_from": valid_from, "tags": tags, "metadata": metadata}
        return await passages.put_nonempty(self._scope, as_text("source", source), extracted, details)

    async def search(self, query: str, *, source: Source | None = None, **options: Unpack[SearchOptions]) -> list[Hit]:
        """The best passages, of one document or of all. A hit's metadata has its `source`, `heading` and `line`."""
        # A year in a question is about what the document says, not about when it was indexed.
        options = {"read_time": False, **options, "kinds": ["passage"]}
        if source is not None:
            document = await self.read(source, as_of=options.get("as_of"), max_event_id=options.get("max_event_id"))
            metadata = {} if options.get("metadata") is None else options["metadata"]
            if not isinstance(metadata, Mapping):
                raise InvalidInputError(f"metadata must be a dict, not {type(metadata).__name__}")
            options["metadata"] = {**metadata, "source": document.source}
        return await (await AsyncSearch.of(self._scope, query, options)).hits()

    async def read(self, source: Source, *, as_of: Time | None = None, max_event_id: int | None = None) -> Document:
        """The text as it was indexed. It comes from the database, never from the file or the URL."""
        clocks = self._scope.pin.clocks(as_of, max_event_id)

        async def read(name: str) -> Document:
            arguments = {"scope": self._scope.name, "source": name, **clocks}
            sql = _READ.format(call=statements.call("read_document", arguments))
            return await self._scope.reader(max_event_id).one(
                statements.select(sql, statements.reader(Document), **arguments)
            )

        return await _by_name(source, read)

    async def match(
        self,
        pattern: str,
        *,
        source: Source | None = None,
        ignore_case: bool = False,
        max_matches: int | None = None,
        timeout: float = 5,
        as_of: Time | None = None,
        max_event_id: int | None = None,
    ) -> list[MatchedLine]:
        """The lines that match a regular expression. The server gives up after `timeout` seconds."""
        if not 0 < (timeout := as_number("timeout", timeout)) <= 86400:
            raise InvalidInputError(f"timeout is {timeout:g}", "Pass a number of seconds, up to a day.")
        document = None if source is None else await self.read(source, as_of=as_of, max_event_id=max_event_id)
        lines = statements.rows(
            MatchedLine,
            "match_documents",
            scope=self._scope.name,
            pattern=pattern,
            document=document and document.source,
            ignore_case=ignore_case,
            max_matches=max_matches,
            **self._scope.pin.clocks(as_of, max_event_id),
        )

        async def in_time(runner: AsyncRunner) -> list[MatchedLine]:
            limit = f"{math.ceil(timeout * 1000)}ms"
            try:
                async with runner.transaction():  # which the setting lasts for
                    callers = await runner.one(statements.select(_SWAP_TIMEOUT, itemgetter("callers"), timeout=limit))
                    found = await runner.all(lines)
                    await runner.one(statements.select(_SWAP_TIMEOUT, itemgetter("callers"), timeout=callers))
            except QueryCanceled:
                raise InvalidInputError(
                    f"matching took over {timeout:g} seconds", "Simplify the pattern, or name one document."
                ) from None
            return found

        reader = self._scope.reader(max_event_id)
        await reader.require_schema()
        return await reader.run(in_time, reads=True)

    async def delete(self, source: Source, *, reason: str | None = None) -> int:
        """Forget a document. Reads of the past still show it. Returns the number of passages."""
        return await _by_name(source, lambda name: self._scope.change("delete_document", source=name, reason=reason))

    async def erase(self, source: Source) -> int:
        """Remove every version of a document, and its name, for good. Returns the number of cards erased."""
        return await _by_name(source, lambda name: self._scope.change("erase_document", source=name))

    # Last, since it hides the built-in from the annotations after it.
    async def list(
        self, prefix: str | None = None, *, as_of: Time | None = None, max_event_id: int | None = None
    ) -> list[DocumentSummary]:
        """The documents, in order of their sources."""
        return await self._scope.read(DocumentSummary, "documents", as_of, max_event_id, prefix=prefix)


def _as_name(source: object) -> str:
    name = as_text("source", os.fspath(source) if isinstance(source, os.PathLike) else source)
    if not name:
        raise InvalidInputError("source is empty", "Pass a path, a URL or a document's name.")
    return name


async def _by_name(source: Source, call: Callable[[str], Awaitable[T]]) -> T:
    """Try the name as given, and then the one that `index` would have made of it."""
    name = _as_name(source)
    indexed_as = web.source_of(name) if web.is_url(name) else str(files.absolute(name))
    try:
        return await call(name)
    except NotFoundError:
        if indexed_as == name:
            raise
        if not web.is_url(name):
            with suppress(NotFoundError):
                return await call(indexed_as)
            raise
    return await call(indexed_as)  # Its error quotes no password.
