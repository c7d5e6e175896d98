"""A document's text on its way into the journal, as passages. Those whose text has not changed keep their vectors."""

from collections.abc import Mapping
from typing import Any

from memdb.client import bridge, embedding, statements
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.connections.aio.store import ATTEMPTS
from memdb.documents import cutting, formats
from memdb.errors import ConflictError, InvalidInputError, NotFoundError
from memdb.results import Indexed

_INDEX = """
    select memdb.index_document(
        scope => :scope, source => :source, pieces => :pieces, leads => :leads, headings => :headings,
        valid_from => :valid_from, tags => :tags, metadata => :metadata, embedded => :embedded, embedder => :embedder,
        embeddings => memdb._client_flat(:embeddings))
"""


async def put_nonempty(
    scoped: AsyncScopedStore, source: str, extracted: formats.Extracted, details: Mapping[str, Any]
) -> Indexed:
    if not extracted.text.strip():
        raise InvalidInputError("there is no text in it", "To take a document out, delete it.")
    return await put(scoped, source, extracted, details)


async def put(
    scoped: AsyncScopedStore, source: str, extracted: formats.Extracted, details: Mapping[str, Any]
) -> Indexed:
    store = scoped.writer()
    passages = await bridge.async_blocking(cutting.cut, extracted.text, extracted.headings)
    if not passages:
        return Indexed(source=source, outcome="deleted" if await drop(scoped, source, "its file is empty") else "empty")
    document = {"scope": scoped.name, "source": source}
    texts = [passage.text for passage in passages]
    vectors: dict[int, object] = {}
    attempt = 0
    while True:
        if store.embedder:
            [wanted] = await store.read(statements.request("lookup", "passages_to_embed", **document, texts=texts))
            places = [place for place in wanted if place not in vectors]
            made = await bridge.async_blocking(
                embedding.document_vectors, store.embedder, [texts[n - 1] for n in places], [None] * len(places)
            )
            vectors |= dict(zip(places, made, strict=True))
        write = statements.select(
            _INDEX,
            statements.only_value,
            **document,
            pieces=[passage.piece for passage in passages],
            leads=[passage.lead for passage in passages],
            headings=[passage.heading for passage in passages],
            **details,
            embeddings=list(vectors.values()) or None,
            embedded=list(vectors) or None,
            embedder=scoped.model_name,
        )
        try:
            outcome = await store.one(write)
            break
        except ConflictError:  # Another writer replaced a passage whose vector was to be reused.
            attempt += 1
            if attempt == ATTEMPTS:
                raise
        finally:
            store.router.wrote(scoped.name, None)
    # In short transactions of their own, so that other writers get their turns.
    while store.embedder and await store.one(statements.request("maintain", "place_surplus", scope=scoped.name)):
        pass
    return Indexed(
        source=source,
        outcome=outcome,
        passages=len(passages),
        embedded=len(vectors),
        encoding=extracted.guessed_encoding,
    )


async def drop(scoped: AsyncScopedStore, source: str, reason: str) -> bool:
    try:
        return await scoped.change("delete_document", source=source, reason=reason) > 0
    except NotFoundError:
        return False
