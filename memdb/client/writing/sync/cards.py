# Generated from ../aio/cards.py by `make generate`. Do not edit.
"""Writes that need the embedder. It always runs before the scope is locked."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from memdb._failures import located, located_in_batch
from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_callback, as_items, as_text
from memdb.client.connections.sync.limits import check_lengths
from memdb.client.connections.sync.runner import Runner
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.connections.sync.store import Store
from memdb.client.writing import drafts
from memdb.errors import InvalidInputError
from memdb.results import Remembered

EMBED_BATCH = 128

Place = Callable[[int], str] | None  # names a card by its index, for errors


def remember_all(scoped: ScopedStore, cards: Iterable[Mapping[str, Any]], place: Place = None) -> list[Remembered]:
    """Write the cards in one transaction."""
    store, event_id = scoped.writer(), None
    ready = _drafts(scoped, cards, place)
    deferred = len(ready) > drafts.BATCH

    def write_all(runner: Runner) -> list[Remembered]:
        written: list[Remembered] = []
        for start in range(0, len(ready), drafts.BATCH):
            with located_in_batch(place, start):
                batch = ready[start : start + drafts.BATCH]
                written += runner.all(drafts.write(scoped.name, batch, scoped.model_name, deferred))
        if deferred:
            finish_deferred(runner, scoped.name, len(ready))
        return written

    try:
        written = store.run(write_all, single=not deferred, scope=scoped.name)
        # A no-op returns an old id, though a later event may be what made it a no-op.
        if written and written[-1].outcome != "unchanged":
            event_id = max(card.id for card in written)
        return written
    finally:  # A write that failed may have committed all the same, or met a version that the caller will ask for.
        store.router.wrote(scoped.name, event_id)


def finish_deferred(runner: Runner | Store, scope: str, written: int) -> None:
    """What has to follow deferred writes, in their transaction. Each step answers with where the next begins."""
    after = 0
    while after is not None:
        step = statements.request("maintain", "finish_deferred", scope=scope, most=written, after=after)
        after = runner.one(step)


def vector_arguments(scoped: ScopedStore, name: str, text: str, given: object) -> dict[str, Any]:
    """The arguments that bring a text's vector to SQL."""
    if not (embedder := scoped.store.embedder):
        return {"embedding": given}
    check_lengths(scoped.store, {"text": text})
    [vector] = bridge.blocking(embedding.document_vectors, embedder, [as_text(name, text)], [given])
    return {"embedding": vector, "embedder": embedder.name}


def fill_vectors(scoped: ScopedStore, progress: Callable[[int], object] | None) -> int:
    store, scope, progress = scoped.writer(), scoped.name, as_callback("progress", progress)
    if store.embedder is None:
        raise InvalidInputError("there is no embedder to make vectors with", "Connect with one, or set MEMDB_EMBEDDER.")
    filled = after = 0
    try:
        while cards := store.read(
            statements.request("lookup", "unembedded", scope=scope, after=after, most=EMBED_BATCH)
        ):
            ids, texts = [card["id"] for card in cards], [card["text"] for card in cards]
            vectors = bridge.blocking(embedding.document_vectors, store.embedder, texts, [None] * len(texts))
            filled += store.one(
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


def _drafts(scoped: ScopedStore, cards: Iterable[Mapping[str, Any]], place: Place) -> list[drafts.Draft]:
    def blame(index: int) -> AbstractContextManager[None]:
        return located(place(index)) if place else nullcontext()

    store, ready, texts = scoped.store, [], []
    for index, card in enumerate(as_items("cards", cards)):
        with blame(index):
            if not isinstance(card, Mapping):
                raise InvalidInputError(f"a card must be a dict, not {type(card).__name__}")
            check_lengths(store, card)
            texts.append(as_text("text", card.get("text")))
            ready.append(drafts.draft(card))

    store.require_schema()
    if not (store.embedder and ready):
        return ready
    given = [draft.embedding for draft in ready]
    vectors = bridge.blocking(embedding.document_vectors, store.embedder, texts, given)
    return [drafts.Draft(draft.json, vector) for draft, vector in zip(ready, vectors, strict=True)]
