"""Writes that need the embedder. It always runs before the scope is locked."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from memdb._failures import located, located_in_batch
from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_callback, as_items, as_text
from memdb.client.connections.aio.limits import check_lengths
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.connections.aio.store import AsyncStore
from memdb.client.writing import drafts
from memdb.errors import InvalidInputError
from memdb.results import Remembered

EMBED_BATCH = 128

Place = Callable[[int], str] | None  # names a card by its index, for errors


async def remember_all(
    scoped: AsyncScopedStore, cards: Iterable[Mapping[str, Any]], place: Place = None
) -> list[Remembered]:
    """Write the cards in one transaction."""
    store, event_id = scoped.writer(), None
    ready = await _drafts(scoped, cards, place)
    deferred = len(ready) > drafts.BATCH

    async def write_all(runner: AsyncRunner) -> list[Remembered]:
        written: list[Remembered] = []
        for start in range(0, len(ready), drafts.BATCH):
            with located_in_batch(place, start):
                batch = ready[start : start + drafts.BATCH]
                written += await runner.all(drafts.write(scoped.name, batch, scoped.model_name, deferred))
        if deferred:
            await finish_deferred(runner, scoped.name, len(ready))
        return written

    try:
        written = await store.run(write_all, single=not deferred, scope=scoped.name)
        # A no-op returns an old id, though a later event may be what made it a no-op.
        if written and written[-1].outcome != "unchanged":
            event_id = max(card.id for card in written)
        return written
    finally:  # A write that failed may have committed all the same, or met a version that the caller will ask for.
        store.router.wrote(scoped.name, event_id)


async def finish_deferred(runner: AsyncRunner | AsyncStore, scope: str, written: int) -> None:
    """What has to follow deferred writes, in their transaction. Each step answers with where the next begins."""
    after = 0
    while after is not None:
        step = statements.request("maintain", "finish_deferred", scope=scope, most=written, after=after)
        after = await runner.one(step)


async def vector_arguments(scoped: AsyncScopedStore, name: str, text: str, given: object) -> dict[str, Any]:
    """The arguments that bring a text's vector to SQL."""
    if not (embedder := scoped.store.embedder):
        return {"embedding": given}
    await check_lengths(scoped.store, {"text": text})
    [vector] = await bridge.async_blocking(embedding.document_vectors, embedder, [as_text(name, text)], [given])
    return {"embedding": vector, "embedder": embedder.name}


async def fill_vectors(scoped: AsyncScopedStore, progress: Callable[[int], object] | None) -> int:
    store, scope, progress = scoped.writer(), scoped.name, as_callback("progress", progress)
    if store.embedder is None:
        raise InvalidInputError("there is no embedder to make vectors with", "Connect with one, or set MEMDB_EMBEDDER.")
    filled = after = 0
    try:
        while cards := await store.read(
            statements.request("lookup", "unembedded", scope=scope, after=after, most=EMBED_BATCH)
        ):
            ids, texts = [card["id"] for card in cards], [card["text"] for card in cards]
            vectors = await bridge.async_blocking(
                embedding.document_vectors, store.embedder, texts, [None] * len(texts)
            )
            filled += await store.one(
                statements.request(
                    "maintain", "fill_vectors", vectors, scope=scope, card_ids=ids, embedder=scoped.model_name
                )
            )
            after = ids[-1]
            if progress:
                progress(len(cards))
    finally:
        store.router.wrote(scope, None)
    return filled


async def _drafts(scoped: AsyncScopedStore, cards: Iterable[Mapping[str, Any]], place: Place) -> list[drafts.Draft]:
    def blame(index: int) -> AbstractContextManager[None]:
        return located(place(index)) if place else nullcontext()

    store, ready, texts = scoped.store, [], []
    for index, card in enumerate(as_items("cards", cards)):
        with blame(index):
            if not isinstance(card, Mapping):
                raise InvalidInputError(f"a card must be a dict, not {type(card).__name__}")
            await check_lengths(store, card)
            texts.append(as_text("text", card.get("text")))
            ready.append(drafts.draft(card))

    await store.require_schema()
    if not (store.embedder and ready):
        return ready
    given = [draft.embedding for draft in ready]
    vectors = await bridge.async_blocking(embedding.document_vectors, store.embedder, texts, given)
    return [drafts.Draft(draft.json, vector) for draft, vector in zip(ready, vectors, strict=True)]
