# Generated from ../aio/database.py by `make generate`. Do not edit.
"""A connection to a store: its schema, its health and its scopes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, Self, Unpack

from memdb._failures import translated
from memdb.client import bridge, statements
from memdb.client.arguments import as_switch, as_text
from memdb.client.connections.address import embedded_server_starter, given_url
from memdb.client.connections.sync.lent import borrow, joins_transactions
from memdb.client.connections.sync.own_pool import OwnPool
from memdb.client.connections.sync.replica import Replica
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.connections.sync.source import Source
from memdb.client.connections.sync.store import Store
from memdb.client.operations.sync import migration, preflight, reembedding, upkeep
from memdb.client.pin import Pin
from memdb.client.searching.options import SearchOptions
from memdb.client.searching.sync.search import search_scopes
from memdb.client.sync.scope import Scope
from memdb.client.tending.sync.background import Background
from memdb.errors import InvalidInputError
from memdb.models.embedders import Embedder, embedder_from
from memdb.models.extractors import Extractor, extractor_from
from memdb.models.summarizers import Summarizer
from memdb.results import Hit, Preflight, ScopeStats, ScopeSummary, Verification

Level = Literal["read", "write", "erase"]


class Database:
    """Made by `memdb.connect` or `memdb.connect_async`. Safe to share, with a forked child too."""

    def __init__(self, store: Store, background: Background | None = None) -> None:
        self._store = store
        self._background = background or Background(store)

    @classmethod
    def _open(
        cls,
        target: object,
        embedder: Embedder | str | None,
        pool_size: int,
        check: bool = True,
        self_migrating: bool = False,
        read_url: str | None = None,
        reinforce: bool = True,
        sleep: bool | Summarizer = False,
        extractor: Extractor | str | None = None,
    ) -> Self:
        model, pin = bridge.blocking(embedder_from, embedder), Pin.from_environment()
        reinforce, sleep = as_switch("reinforce", reinforce), sleep if callable(sleep) else as_switch("sleep", sleep)
        reader = None if extractor is None else extractor_from(extractor)
        source: Source
        if target is None or isinstance(target, str):
            url, start_server = given_url(target), None
            if url is None:
                self_migrating, start_server = True, embedded_server_starter()
                url = bridge.blocking(start_server)
            with translated():
                source = OwnPool.open(url, pool_size, start_server)
        elif (read_url or sleep) and joins_transactions(target):
            raise InvalidInputError(
                f"{'read_url' if read_url else 'sleep'} cannot go with a connection or a session, "
                "since all calls stay in its transaction",
                "Pass a URL, a pool or an engine.",
            )
        else:
            source = borrow(target)
        store = Store(source, model, pin, extractor=reader)
        try:
            if self_migrating:
                migration.migrate_if_behind(store)
            if check:
                preflight.cheap_checks(store)
            if read_url:
                store.router = Replica.open(store, read_url, pool_size)
        except BaseException:
            store.close()
            raise
        return cls(store, Background(store, reinforce, sleep))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(embedder={self.embedder and self.embedder.name!r})"

    @property
    def embedder(self) -> Embedder | None:
        return self._store.embedder

    def close(self) -> None:
        """Close memdb's own pools. A connection, pool or engine of the caller's stays open."""
        try:
            if not self._store.outer:
                self._background.close()
        finally:
            self._store.close()

    def flush(self) -> None:
        """Record now the uses that `recall` has gathered. On a lent connection or session, nothing else does."""
        self._store.require_open()
        self._background.flush(self._store)

    def scope(self, name: str) -> Scope:
        if not as_text("scope", name):
            raise InvalidInputError("scope is empty", "Pass some text.")
        return Scope(ScopedStore(self._store, name, self._store.pin), self._background)

    def scopes(self, prefix: str | None = None) -> list[ScopeSummary]:
        pin, prefix = self._store.pin.max_event_id, "" if prefix is None else as_text("prefix", prefix)
        # No one scope's head tells whether a replica has everything under a pin.
        listing = statements.rows(ScopeSummary, "scopes", prefix=prefix, max_event_id=pin)
        return self._store.reader(prefix=prefix).all(listing) if pin is None else self._store.read(listing)

    def search_scopes(
        self,
        scopes: Sequence[str],
        query: str,
        *,
        max_event_ids: Sequence[int | None] | None = None,
        **options: Unpack[SearchOptions],
    ) -> list[Hit]:
        """One search over several scopes. `max_event_ids` pins each; `max_event_id` is a ceiling for all."""
        return search_scopes(self._store, scopes, query, max_event_ids, options)

    @contextmanager
    def transaction(self) -> Iterator["Database"]:
        """A database whose calls commit together when the block ends, or not at all."""
        self._store.require_schema()
        with self._store.transaction() as store:
            yield Database(store, self._background)

    def migrate(self, *, distribute: bool = False) -> None:
        """Install or upgrade the schema, in one transaction. Safe to repeat, and to race.

        `distribute` also spreads the tables over a Citus cluster, for good.
        """
        migration.migrate(self._store, as_switch("distribute", distribute))

    def grant_access(self, role: str, scope: str | None, level: Level = "read") -> None:
        """Set an existing role's access to a scope or, with None, to all. Each level includes those before it."""
        self._store.all(statements.scalar("grant_access", role=role, scope=scope, level=level))

    def revoke_access(self, role: str, scope: str | None, level: Level = "read") -> None:
        """Take a level of access, and those above it, from a role: to a scope or, with None, to every one."""
        self._store.all(statements.scalar("revoke_access", role=role, scope=scope, level=level))

    def maintain(self, *, quantize: bool | None = None) -> int:
        """Bring the indexes into their best shape, while reads and writes go on. Returns how many vectors it moved.

        `quantize` rebuilds the vector indexes in one bit a dimension or, if False, in half precision. Writers wait.
        """
        return upkeep.maintain(self._store, quantize)

    def reembed(
        self, to: Embedder | str, *, progress: Callable[[int, int], object] | None = None, timeout: float = 60
    ) -> int:
        """Change the store's model while reads and writes go on, or resume that. Returns how many cards it embedded.

        `progress` gets the cards done and their total. This database keeps its own embedder: connect again with `to`.
        """
        return reembedding.reembed(self._store, to, progress, timeout)

    def cancel_reembed(self, *, timeout: float = 60) -> str | None:
        """Give up an unfinished change of model. Returns the name of the model that it was for, if there was one."""
        return reembedding.cancel(self._store, timeout)

    def stats(self, scope: str | None = None) -> list[ScopeStats]:
        """How much each scope holds now, or only this one."""
        return upkeep.stats(self._store, scope)

    def verify(self, scope: str | None = None, *, repair: bool = False) -> Verification:
        """Check the derived tables against the journal, in all scopes or one. `repair` rebuilds what differs."""
        return upkeep.verify(self._store, scope, repair)

    def preflight(self, *, strict: bool = True) -> Preflight:
        """Check all that memdb relies on, leaving no trace. A failure raises, unless `strict` is False."""
        return preflight.all_checks(self._store, as_switch("strict", strict))
