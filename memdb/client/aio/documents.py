"""A scope's documents."""

import math
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from psycopg.errors import QueryCanceled

from memdb._failures import located
from memdb.client import bridge, embedding, statements
from memdb.client.aio.store import ATTEMPTS, AsyncRunner
from memdb.client.arguments import Time, as_floats, as_number, as_text
from memdb.client.options import SearchOptions
from memdb.client.wire import Floats
from memdb.documents import cutting, files, formats, web
from memdb.documents.allowed import AllowList
from memdb.errors import ConflictError, InvalidInputError, NotFoundError
from memdb.results import Document, DocumentSummary, Hit, Indexed, MatchedLine

if TYPE_CHECKING:
    from memdb.client.aio.scope import AsyncScope

T = TypeVar("T")
Source = str | os.PathLike[str]

_READ = "select :source, passages, valid_from, text, is_whole from {call}"
_SWAP_TIMEOUT = "select current_setting('statement_timeout'), set_config('statement_timeout', :timeout, true)"


class AsyncDocuments:
    """Made by `mem.documents`. A document is named by its source: an absolute path, a URL or any other text."""

    def __init__(self, scope: "AsyncScope") -> None:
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
        self._scope._writable()
        name, results = _as_name(source), []
        details = {"valid_from": valid_from, "tags": tags, "metadata": metadata}

        def report(result: Indexed) -> None:
            results.append(result)
            if progress:
                progress(result)

        if web.is_url(name):
            with located(web.source_of(name)):
                extracted = await bridge.async_blocking(web.read, name, format, encoding, allowed)
                report(await self._put_one(web.source_of(name), extracted, details))
            return results
        path = files.absolute(name)
        with located(name):
            if not files.is_folder(path, allowed):
                extracted = await bridge.async_blocking(files.read, path, format, encoding, allowed)
                report(await self._put_one(str(path), extracted, details))
                return results

        for file in await bridge.async_blocking(files.below, path):
            try:
                extracted = await bridge.async_blocking(files.read, file, format, encoding, allowed)
                report(await self._put(str(file), extracted, details))
            except (InvalidInputError, NotFoundError) as error:
                report(Indexed(source=os.fsencode(file).decode(errors="replace"), outcome="failed", error=error))
        if prune:
            inside = statements.rows(DocumentSummary, "documents", scope=self._scope.name, prefix=str(path / "_")[:-1])
            for document in await self._scope._writable().all(inside):
                if files.is_gone(Path(document.source)) and await self._drop(document.source, "its file is gone"):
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
        extracted = await bridge.async_blocking(formats.from_text, as_text("text", text), format)
        details = {"valid_from": valid_from, "tags": tags, "metadata": metadata}
        return await self._put_one(as_text("source", source), extracted, details)

    async def search(self, query: str, *, source: Source | None = None, **options: Unpack[SearchOptions]) -> list[Hit]:
        """The best passages, of one document or of all. A hit's metadata has its `source`, `heading` and `line`."""
        # A year in a question is about what the document says, not about when it was indexed.
        options = {"read_time": False, **options, "kinds": ["passage"]}
        if source is not None:
            document = await self.read(source, as_of=options.get("as_of"), max_event_id=options.get("max_event_id"))
            options["metadata"] = {**(options.get("metadata") or {}), "source": document.source}
        return await self._scope.search(query, **options)

    async def read(self, source: Source, *, as_of: Time | None = None, max_event_id: int | None = None) -> Document:
        """The text as it was indexed. It comes from the database, never from the file or the URL."""
        clocks = self._scope._pin.clocks(as_of, max_event_id)

        async def read(name: str) -> Document:
            arguments = {"scope": self._scope.name, "source": name, **clocks}
            sql = _READ.format(call=statements.call("read_document", arguments))
            return await self._scope._reader(max_event_id).one(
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
        if not 0 < as_number("timeout", timeout) <= 86400:
            raise InvalidInputError(f"timeout is {timeout}", "Pass a number of seconds, up to a day.")
        document = None if source is None else await self.read(source, as_of=as_of, max_event_id=max_event_id)
        lines = statements.rows(
            MatchedLine,
            "match_documents",
            scope=self._scope.name,
            pattern=pattern,
            document=document and document.source,
            ignore_case=ignore_case,
            max_matches=max_matches,
            **self._scope._pin.clocks(as_of, max_event_id),
        )

        async def in_time(runner: AsyncRunner) -> list[MatchedLine]:
            limit = f"{math.ceil(timeout * 1000)}ms"
            try:
                callers = await runner.one(statements.select(_SWAP_TIMEOUT, statements.first, timeout=limit))
                found = await runner.all(lines)
                await runner.one(statements.select(_SWAP_TIMEOUT, statements.first, timeout=callers))
            except QueryCanceled:
                raise InvalidInputError(
                    f"matching took over {timeout:g} seconds", "Simplify the pattern, or name one document."
                ) from None
            return found

        reader = self._scope._reader(max_event_id)
        await reader.require_schema()
        return await reader.run(in_time)

    async def delete(self, source: Source, *, reason: str | None = None) -> int:
        """Forget a document. Reads of the past still show it. Returns the number of passages."""
        return await _by_name(source, lambda name: self._scope._change("delete_document", source=name, reason=reason))

    async def erase(self, source: Source) -> int:
        """Remove every version of a document, and its name, for good. Returns the number of cards erased."""
        return await _by_name(source, lambda name: self._scope._change("erase_document", source=name))

    async def _put_one(self, source: str, extracted: formats.Extracted, details: Mapping[str, Any]) -> Indexed:
        if not extracted.text.strip():
            raise InvalidInputError("there is no text in it", "To take a document out, delete it.")
        return await self._put(source, extracted, details)

    async def _put(self, source: str, extracted: formats.Extracted, details: Mapping[str, Any]) -> Indexed:
        store = self._scope._writable()
        passages = await bridge.async_blocking(cutting.cut, extracted.text, extracted.headings)
        if not passages:
            return Indexed(
                source=source, outcome="deleted" if await self._drop(source, "its file is empty") else "empty"
            )
        document = {"scope": self._scope.name, "source": source}
        texts = [passage.text for passage in passages]
        vectors: dict[int, Floats] = {}
        attempt = 0
        while True:
            if store.embedder:
                wanted = await store.one(statements.scalar("_passages_to_embed", **document, texts=texts))
                places = [place for place in wanted if place not in vectors]
                made = await bridge.async_blocking(
                    embedding.document_vectors, store.embedder, [texts[n - 1] for n in places], [None] * len(places)
                )
                vectors |= {place: as_floats("embedding", vector) for place, vector in zip(places, made, strict=True)}
            write = statements.scalar(
                "index_document",
                **document,
                pieces=[passage.piece for passage in passages],
                leads=[passage.lead for passage in passages],
                headings=[passage.heading for passage in passages],
                **details,
                embeddings=Floats(b"".join(vectors.values())) if vectors else None,
                embedded=list(vectors) or None,
                embedder=store.embedder.name if store.embedder else None,
            )
            try:
                result = Indexed(source=source, outcome=await store.one(write), passages=len(passages))
                return replace(result, embedded=len(vectors), encoding=extracted.guessed_encoding)
            except ConflictError:  # Another writer replaced a passage whose vector was to be reused.
                attempt += 1
                if attempt == ATTEMPTS:
                    raise
            finally:
                store.router.wrote(self._scope.name, None)

    async def _drop(self, source: str, reason: str) -> bool:
        try:
            return await self._scope._change("delete_document", source=source, reason=reason) > 0
        except NotFoundError:
            return False

    # Last, since it hides the built-in from the annotations after it.
    async def list(
        self, prefix: str | None = None, *, as_of: Time | None = None, max_event_id: int | None = None
    ) -> list[DocumentSummary]:
        """The documents, in order of their sources."""
        clocks = self._scope._pin.clocks(as_of, max_event_id)
        return await self._scope._reader(max_event_id).all(
            statements.rows(DocumentSummary, "documents", scope=self._scope.name, prefix=prefix, **clocks)
        )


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
