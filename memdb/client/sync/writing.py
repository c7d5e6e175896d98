# Generated from ../aio/writing.py by `make generate`. Do not edit.
"""Writes that need the embedder. It always runs before the scope is locked."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from memdb._failures import located, located_in_batch
from memdb.client import bridge, drafts, embedding, statements
from memdb.client.arguments import as_items, as_text
from memdb.client.sync import limits
from memdb.client.sync.store import Runner, Store
from memdb.errors import InvalidInputError
from memdb.results import Remembered

EMBED_BATCH = 128


def remember_all(
    store: Store, scope: str, cards: Iterable[Mapping[str, Any]], place: Callable[[int], str] | None = None
) -> list[Remembered]:
    """Write the cards in one transaction. `place` names a card by its index, for errors."""

    def blame(index: int) -> AbstractContextManager[None]:
        return located(place(index)) if place else nullcontext()

    given, texts = [], []
    for index, card in enumerate(as_items("cards", cards)):
        with blame(index):
            if not isinstance(card, Mapping):
                raise InvalidInputError(f"a card must be a dict, not {type(card).__name__}")
            texts.append(as_text("text", card.get("text")))
            limits.check_text(store, texts[-1])
            given.append(card)

    store.require_schema()
    vectors: list[Any] = [card.get("embedding") for card in given]
    if store.embedder and given:
        vectors = bridge.blocking(embedding.document_vectors, store.embedder, texts, vectors)

    ready = []
    for index, (card, vector) in enumerate(zip(given, vectors, strict=True)):
        with blame(index):
            ready.append(drafts.draft({**card, "embedding": vector}))
    model, deferred = store.embedder.name if store.embedder else None, len(ready) > drafts.BATCH

    def write_all(runner: Runner) -> list[Remembered]:
        written: list[Remembered] = []
        for start in range(0, len(ready), drafts.BATCH):
            with located_in_batch(place, start):
                written += runner.all(drafts.write(scope, ready[start : start + drafts.BATCH], model, deferred))
        if deferred:
            runner.all(drafts.settle(scope, len(ready)))
        return written

    return store.run(write_all, single=not deferred)


def fill_vectors(store: Store, scope: str, progress: Callable[[int], object] | None) -> int:
    if store.embedder is None:
        raise InvalidInputError("there is no embedder to make vectors with", "Connect with one, or set MEMDB_EMBEDDER.")
    filled = after = 0
    page = "select id, text from memdb._unembedded(:scope, :after, :most)"
    while cards := store.all(statements.select(page, tuple, scope=scope, after=after, most=EMBED_BATCH)):
        ids, texts = [card[0] for card in cards], [card[1] for card in cards]
        vectors = bridge.blocking(embedding.document_vectors, store.embedder, texts, [None] * len(texts))
        flat = [number for vector in vectors for number in vector]
        filled += store.one(
            statements.scalar("_fill_vectors", scope=scope, card_ids=ids, embeddings=flat, embedder=store.embedder.name)
        )
        after = ids[-1]
        if progress:
            progress(len(cards))
    return filled
