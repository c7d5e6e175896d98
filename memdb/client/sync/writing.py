# Generated from ../aio/writing.py by `make sync`. Do not edit.
"""Writes that need the embedder. It always runs before the scope is locked."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import psycopg

from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_items, as_text
from memdb.client.failures import located, translated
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

    drafts, texts = [], []
    for index, card in enumerate(as_items("cards", cards)):
        with blame(index):
            if not isinstance(card, Mapping):
                raise InvalidInputError(f"a card must be a dict, not {type(card).__name__}")
            texts.append(as_text("text", card.get("text")))
            drafts.append(dict(card))

    store.require_schema()
    if store.embedder and drafts:
        given = [draft.get("embedding") for draft in drafts]
        vectors = bridge.blocking(embedding.document_vectors, store.embedder, texts, given)
        for draft, vector in zip(drafts, vectors, strict=True):
            draft["embedding"] = vector

    writes = []
    for index, draft in enumerate(drafts):
        with blame(index):
            writes.append(statements.write(scope, draft, store.embedder.name if store.embedder else None))

    def write_all(runner: Runner) -> list[Remembered]:
        written: list[Remembered] = []
        try:
            for write in writes:
                written.append(runner.one(write))
        except psycopg.errors.OperationalError:  # not the card's fault, and perhaps worth a retry
            raise
        except psycopg.Error:
            with blame(len(written)), translated():
                raise
        return written

    return store.run(write_all, single=len(writes) == 1)


def fill_vectors(store: Store, scope: str, progress: Callable[[int], object] | None) -> int:
    if store.embedder is None:
        raise InvalidInputError("there is no embedder to make vectors with", "Connect with one, or set MEMDB_EMBEDDER.")
    filled = after = 0
    page = "select id, text from memdb._unembedded(:scope, :after) limit :k"
    while cards := store.all(statements.select(page, tuple, scope=scope, after=after, k=EMBED_BATCH)):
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
