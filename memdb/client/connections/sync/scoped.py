# Generated from ../aio/scoped.py by `make generate`. Do not edit.
"""A store, narrowed to one scope and its pin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from memdb.client import statements
from memdb.client.arguments import Time
from memdb.client.connections.sync.store import Store
from memdb.client.pin import Pin
from memdb.errors import ReadOnlyError
from memdb.results import Card

T = TypeVar("T")

# A probe for each id: before PostgreSQL 17, "id = any (...)" may read the whole scope.
_CARDS = f"""
    select {statements.columns(Card)} from (select distinct unnest(:card_ids) as id) wanted,
    lateral (select * from memdb.cards c where c.scope = :scope and c.id = wanted.id offset 0) r
    where r.erased_by is null
    order by r.valid_from, r.id
"""


@dataclass(frozen=True)
class ScopedStore:
    store: Store
    name: str
    pin: Pin
    is_read_only: bool = False

    @property
    def model_name(self) -> str | None:
        return self.store.embedder.name if self.store.embedder else None

    def reader(self, max_event_id: int | None = None) -> Store:
        return self.store.reader([(self.name, self.pin.ceiling(max_event_id))])

    def writer(self) -> Store:
        if self.is_read_only:
            raise ReadOnlyError(
                f"scope {self.name!r} is pinned at event {self.pin.max_event_id}, and so read-only",
                "Write through db.scope(name).",
            )
        self.store.require_open()
        return self.store

    def read(
        self, result: type[T], function: str, as_of: Time | None, max_event_id: int | None, /, **arguments: Any
    ) -> list[T]:
        """The rows of a SQL function that takes both clocks."""
        clocks = self.pin.clocks(as_of, max_event_id)
        return self.reader(max_event_id).all(statements.rows(result, function, scope=self.name, **arguments, **clocks))

    def change(self, function: str, /, **arguments: object) -> int:
        """Call a SQL function that writes, and returns an id or a count."""
        store = self.writer()
        try:
            return int(store.one(statements.scalar(function, scope=self.name, **arguments)))
        finally:
            store.router.wrote(self.name, None)

    def cards(self, store: Store, card_ids: Sequence[int]) -> list[Card]:
        """Through a reader, or through the store itself for what has to come from the primary."""
        cards = statements.select(_CARDS, statements.reader(Card), scope=self.name, card_ids=card_ids)
        return store.read(cards) if store is self.store else store.all(cards)
