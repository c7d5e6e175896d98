"""A namespace is a scope, an item is a fact, and each put is a version of it."""

import asyncio
import copy
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from datetime import datetime
from itertools import groupby, islice
from typing import Any, Self

from langgraph.store.base import (
    BaseStore,
    GetOp,
    IndexConfig,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    TTLConfig,
)

import memdb
from memdb.client import embedding, statements
from memdb.client.arguments import Time, as_integer, as_items, as_text, as_time
from memdb.client.searching.sync.search import DEPTH, LONGEST_QUERY
from memdb.langgraph import checks, filters, items
from memdb.langgraph.embeddings import IndexEmbedder

Namespace = tuple[str, ...]

MOST_HITS = 1000
ATTEMPTS = 50

_HOLDS_ITEMS = "select exists (select from memdb.effective(:scope, :as_of, :max_event_id) where key is not null)"


class MemdbStore(BaseStore):
    """LangGraph's long-term memory, with hybrid search, history and reads of the past. Threads and tasks can share it.

    `url` and `embedder` are those of `memdb.connect`, or `url` is an open `Database`. `index` and `ttl` are
    LangGraph's. The namespace ("users", "anna") is the scope "<root>.users.anna".
    """

    supports_ttl = True

    def __init__(
        self,
        url: object = None,
        *,
        embedder: memdb.Embedder | str | None = "default",
        index: IndexConfig | None = None,
        ttl: TTLConfig | None = None,
        root: str = "langgraph",
    ) -> None:
        if not as_text("root", root) or "." in root:
            raise memdb.InvalidInputError(f"root is {root!r}", "Pass a name without dots, as in a namespace.")
        index = index or {}
        checks.check_dict("index", index)
        checks.check_dict("ttl", ttl)
        if isinstance(url, memdb.Database) + (embedder != "default") + ("embed" in index) > 1:
            raise memdb.InvalidInputError(
                "the model is given twice", "Pass only one of a Database, embedder, and the index's embed."
            )
        self.ttl_config = ttl
        self._root = root
        self._fields = index.get("fields") or ["$"]
        self._as_of: datetime | None = None
        self._owns_db = not isinstance(url, memdb.Database)
        model = IndexEmbedder(index) if "embed" in index else embedder
        self.db = url if isinstance(url, memdb.Database) else memdb.connect(url, embedder=model)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the database, if this store opened it."""
        if self._owns_db:
            self.db.close()

    def scope(self, namespace: Namespace) -> memdb.Scope:
        """The scope that holds a namespace, for `recall`, erasure and the rest of memdb."""
        checks.check_operation(GetOp(namespace, ""))
        return self.db.scope(".".join((self._root, *namespace)))

    def as_of(self, moment: Time) -> Self:
        """A read-only store that shows the items as they were at a moment."""
        past = copy.copy(self)
        past._as_of, past._owns_db = as_time("moment", moment), False
        return past

    def history(self, namespace: Namespace, key: str) -> list[items.Version]:
        """Each put and deletion of an item, oldest first."""
        versions = items.versions(self.scope(namespace).history(checks.as_key(key)))
        return [version for version in versions if self._as_of is None or version.at <= self._as_of]

    async def ahistory(self, namespace: Namespace, key: str) -> list[items.Version]:
        return await asyncio.to_thread(self.history, namespace, key)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Reads see the state before the batch. Its puts commit together, and the last one to a key wins."""
        ops = as_items("ops", ops)
        for op in ops:
            checks.check_operation(op)
        results = [None if isinstance(op, PutOp) else self._read(op) for op in ops]
        puts = {(tuple(op.namespace), op.key): op for op in ops if isinstance(op, PutOp)}
        if puts:
            # In order, so that two batches lock their scopes without a deadlock.
            self._write(sorted(puts.values(), key=lambda put: tuple(put.namespace)))
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, as_items("ops", ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            card = self.scope(op.namespace).get(op.key, as_of=self._as_of)
            if card and op.refresh_ttl:
                self._refresh([card])
            return Item(**items.item_fields(card)) if card else None
        if isinstance(op, SearchOp):
            cards = list(islice(self._matches(op), *_page(op)))
            if op.refresh_ttl:
                self._refresh(cards)
            return [
                SearchItem(**items.item_fields(card), score=card.evidence if isinstance(card, memdb.Hit) else None)
                for card in cards
            ]
        if isinstance(op, ListNamespacesOp):
            return list(islice(self._namespaces(op), *_page(op)))
        raise memdb.InvalidInputError(f"a store has no operation {type(op).__name__}")

    def _scopes_under(self, prefix: Sequence[str]) -> list[str]:
        name = ".".join((self._root, *prefix))
        return [found.scope for found in self.db.scopes(name) if f"{found.scope}.".startswith(f"{name}.")]

    def _matches(self, op: SearchOp) -> Iterator[memdb.Card]:
        """The items that pass the filter: those that the query finds, best first, and then the others, newest first."""
        try:
            test = filters.value_test(op.filter or {})
        except RecursionError:
            raise memdb.InvalidInputError("filter is nested too deeply") from None

        def passes(card: memdb.Card) -> bool:
            return card.key is not None and test(items.value_of(card))

        scopes, hits = self._scopes_under(op.namespace_prefix), []
        if scopes and op.query and (query := as_text("query", op.query).strip()[:LONGEST_QUERY]):
            hits = self._hits(scopes, query, op, passes)
        yield from hits
        # Reached only if the hits leave the page short.
        found = {(hit.scope, hit.key) for hit in hits}
        others = (card for scope in scopes for card in self.db.scope(scope).effective(as_of=self._as_of))
        yield from sorted(
            (card for card in others if passes(card) and (card.scope, card.key) not in found),
            key=lambda card: (items.updated_at(card), card.id),
            reverse=True,
        )

    def _hits(self, scopes: list[str], query: str, op: SearchOp, passes: filters.Test) -> list[memdb.Hit]:
        vector = embedding.query_vector(self.db.embedder, query, None).to_numpy() if self.db.embedder else None
        labels = items.labels(op.filter or {})
        wanted = op.offset + op.limit
        # Pages within the first DEPTH come from one and the same ranking.
        k = min(max(wanted, DEPTH), MOST_HITS)
        while True:
            hits = self.db.search_scopes(
                scopes,
                query,
                embedding=vector,
                k=k,
                as_of=self._as_of,
                kinds=[items.INDEXED],
                metadata={"labels": labels} if labels else None,
                read_time=False,  # A year in the query must not bring back an old value.
            )
            passed = [hit for hit in hits if passes(hit)]
            if len(passed) >= wanted or len(hits) < k or k == MOST_HITS:
                return passed
            k = min(5 * k, MOST_HITS)

    def _namespaces(self, op: ListNamespacesOp) -> Iterator[Namespace]:
        conditions = op.match_conditions or ()
        path = next((tuple(c.path) for c in conditions if c.match_type == "prefix"), ())
        known = map(items.namespace_of, self._scopes_under(path[: path.index("*")] if "*" in path else path))
        wanted = sorted(name for name in known if all(filters.meets(name, condition) for condition in conditions))
        for shortened, namespaces in groupby(wanted, key=lambda namespace: namespace[: op.max_depth]):
            if any(map(self._holds_items, namespaces)):
                yield shortened

    def _holds_items(self, namespace: Namespace) -> bool:
        scope = self.db.scope(".".join((self._root, *namespace)))
        clocks = {"as_of": self._as_of, "max_event_id": scope.max_event_id}
        return bool(
            scope._scoped.reader().one(
                statements.select(_HOLDS_ITEMS, statements.only_value, scope=scope.name, **clocks)
            )
        )

    def _write(self, puts: list[PutOp]) -> None:
        if self._as_of:
            raise memdb.ReadOnlyError(
                f"this store shows {self._as_of.isoformat()}, and so is read-only",
                "Write through the one it came from.",
            )
        for _ in range(ATTEMPTS - 1):
            with suppress(memdb.ConflictError):  # An item with a TTL has changed since it was read.
                return self._try_to_write(puts)
        return self._try_to_write(puts)

    def _try_to_write(self, puts: list[PutOp]) -> None:
        scopes = [self.scope(put.namespace) for put in puts]
        held = [scope.get(put.key) for put, scope in zip(puts, scopes, strict=True)]
        now = self._now() if any(put.ttl is not None for put in puts) else None
        changes: list[tuple[str, str, dict[str, Any] | None]] = []
        for put, scope, previous in zip(puts, scopes, held, strict=True):
            if put.value is not None:
                changes.append((scope.name, put.key, items.draft(put, self._fields, previous, now)))
            elif previous:
                changes.append((scope.name, put.key, None))

        # The model runs before any scope is locked.
        drafts = [draft for _, _, draft in changes if draft]
        if self.db.embedder:
            texts = [draft["text"] for draft in drafts]
            vectors = embedding.document_vectors(self.db.embedder, texts, [None] * len(texts))
            for draft, vector in zip(drafts, vectors, strict=True):
                draft["embedding"] = vector
        with self.db.transaction() if len(changes) > 1 else nullcontext(self.db) as db:
            for name, key, card in changes:
                if card:
                    db.scope(name).remember(**card)
                else:
                    db.scope(name).forget(key)

    def _refresh(self, cards: list[memdb.Card]) -> None:
        if self._as_of or not (expiring := [card for card in cards if items.has_ttl(card)]):
            return
        now = self._now()
        for card in expiring:
            if draft := items.refreshed(card, now):
                with suppress(memdb.ConflictError):  # It was put, deleted or refreshed since it was read.
                    self.db.scope(card.scope).remember(**draft)

    def _now(self) -> datetime:
        """The server's clock, by which items expire."""
        now: datetime = self.db._store.one(statements.select("select clock_timestamp()", statements.only_value))
        return now


def _page(op: SearchOp | ListNamespacesOp) -> tuple[int, int]:
    if min(as_integer("offset", op.offset), as_integer("limit", op.limit)) < 0:
        raise memdb.InvalidInputError(f"offset is {op.offset}, and limit is {op.limit}", "Neither may be negative.")
    return op.offset, min(op.offset + op.limit, sys.maxsize)
