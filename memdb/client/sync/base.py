# Generated from ../aio/base.py by `make generate`. Do not edit.
"""What every part of a scope builds on: its pin, and the ways to the store."""

from collections.abc import Sequence
from typing import Any

from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_text
from memdb.client.options import Pin
from memdb.client.sync import limits
from memdb.client.sync.store import Store
from memdb.errors import ReadOnlyError
from memdb.models.embedders.protocol import Vector
from memdb.results import Card

_CARDS = f"""
    select {statements.columns(Card)} from memdb.cards r
    where r.scope = :scope and r.id = any (:card_ids) and r.erased_by is null
    order by r.valid_from, r.id
"""


class ScopeBase:
    def __init__(self, store: Store, name: str, pin: Pin, read_only: bool = False) -> None:
        self._store = store
        self._pin = pin
        self._read_only = read_only
        self.name = name

    def __repr__(self) -> str:
        pin = "" if self.max_event_id is None else f", max_event_id={self.max_event_id}"
        return f"{type(self).__name__}({self.name!r}{pin})"

    @property
    def max_event_id(self) -> int | None:
        """The pin that every read is held to, if there is one."""
        return self._pin.max_event_id

    def _cards(self, store: Store, card_ids: Sequence[int]) -> list[Card]:
        return store.all(statements.select(_CARDS, statements.reader(Card), scope=self.name, card_ids=card_ids))

    def _embedded(self, name: str, text: str, given: "Vector | None") -> dict[str, Any]:
        """The arguments that bring a text's vector to SQL."""
        if not (embedder := self._store.embedder):
            return {"embedding": given}
        limits.check_text(self._store, as_text(name, text))
        [vector] = bridge.blocking(embedding.document_vectors, embedder, [text], [given])
        return {"embedding": vector, "embedder": embedder.name}

    def _change(self, function: str, **arguments: object) -> int:
        store = self._writable()
        try:
            return int(store.one(statements.scalar(function, scope=self.name, **arguments)))
        finally:
            store.router.wrote(self.name, None)

    def _reader(self, max_event_id: int | None = None) -> Store:
        return self._store.reader([(self.name, self._pin.ceiling(max_event_id))])

    def _writable(self) -> Store:
        if self._read_only:
            raise ReadOnlyError(
                f"scope {self.name!r} is pinned at event {self.max_event_id}, and so read-only",
                "Write through db.scope(name).",
            )
        return self._store
