# Generated from ../aio/verbs.py by `make generate`. Do not edit.
"""The verbs of a scope that look through its cards, with no ranking."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

from memdb.client import statements
from memdb.client.arguments import CardId, Time
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.results import Card, KeySummary, Page, ThreadSummary

T = TypeVar("T")


class Browsing:
    _scoped: ScopedStore

    def get_cards(self, card_ids: Sequence[CardId]) -> list[Card]:
        """Cards in the order asked for, whether or not they still hold. Erased ones are left out."""
        return self._of_any_time("get_cards", card_ids=card_ids)

    def find_text(self, text: str) -> list[Card]:
        """Every card, of any time, whose text, key, value or metadata holds these words: a preview for erasure."""
        return self._of_any_time("find_text", text=text)

    def list_cards(
        self,
        *,
        kinds: Sequence[str] | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        key_prefix: str | None = None,
        thread: str | None = None,
        contains: str | None = None,
        since: Time | None = None,
        before: Time | None = None,
        as_of: Time | None = None,
        max_event_id: int | None = None,
        cursor: str | None = None,
        k: int = 50,
    ) -> Page[Card]:
        """A page of the cards that hold, newest first. Later pages keep the clocks of the first."""
        arguments = {name: value for name, value in locals().items() if name != "self"}
        return self._page(Card, "list_cards", inside="card", **arguments)

    def list_keys(
        self,
        *,
        prefix: str | None = None,
        as_of: Time | None = None,
        max_event_id: int | None = None,
        cursor: str | None = None,
        k: int = 50,
    ) -> Page[KeySummary]:
        """A page of the keys, those of ended facts too, with the most lately changed first."""
        return self._page(KeySummary, "list_keys", as_of, max_event_id, prefix=prefix, cursor=cursor, k=k)

    def list_threads(
        self, *, as_of: Time | None = None, max_event_id: int | None = None, cursor: str | None = None, k: int = 50
    ) -> Page[ThreadSummary]:
        """A page of the conversations, with the most lately continued first."""
        return self._page(ThreadSummary, "list_threads", as_of, max_event_id, cursor=cursor, k=k)

    def _of_any_time(self, function: str, **arguments: object) -> list[Card]:
        scoped = self._scoped
        cards = statements.rows(Card, function, scope=scoped.name, **arguments, max_event_id=scoped.pin.max_event_id)
        return scoped.reader().all(cards)

    def _page(
        self,
        item: type[T],
        function: str,
        as_of: Time | None,
        max_event_id: int | None,
        inside: str | None = None,
        **filters: object,
    ) -> Page[T]:
        arguments = {"scope": self._scoped.name, **filters, **self._scoped.pin.clocks(as_of, max_event_id)}
        columns, read = statements.columns(cast(type, item), inside), statements.reader(item, inside)
        sql = f"select {columns}, r.cursor from {statements.call(function, arguments)} r"
        listing = statements.select(sql, lambda row: (read(row), row["cursor"]), **arguments)
        rows = self._scoped.reader(max_event_id).all(listing)
        return Page(items=[listed for listed, _ in rows], cursor=rows[-1][1] if rows else None)
