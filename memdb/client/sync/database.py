# Generated from ../aio/database.py by `make generate`. Do not edit.
"""A connection to a store: its schema, its health and its scopes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self, Unpack

from memdb._failures import translated
from memdb._log import log
from memdb.client import bridge, statements
from memdb.client.address import given_url, resolve_url
from memdb.client.arguments import as_items, as_text
from memdb.client.options import Level, Pin, SearchOptions
from memdb.client.sync import preflight, reembedding, upkeep
from memdb.client.sync.chores import Chores, Sleeper, Uses
from memdb.client.sync.replica import Replica
from memdb.client.sync.scope import Scope
from memdb.client.sync.searching import search_arguments
from memdb.client.sync.sources import OwnPoolSource, borrow, joins_transactions
from memdb.client.sync.store import Runner, Store
from memdb.errors import InvalidInputError
from memdb.models.embedders import Embedder, embedder_from
from memdb.models.summarizers import Summarizer
from memdb.results import Hit, Preflight, ScopeStats, ScopeSummary, Verification
from memdb.schema import revision


class Database:
    """Made by `memdb.connect` or `memdb.connect_async`. Safe to share."""

    def __init__(self, store: Store, chores: Chores | None = None) -> None:
        self._store = store
        self._chores = chores or Chores()
        self._owns_chores = chores is None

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
    ) -> Self:
        model, pin = bridge.blocking(embedder_from, embedder), Pin.from_environment()
        if target is None or isinstance(target, str):
            self_migrating = self_migrating or given_url(target) is None
            url = bridge.blocking(resolve_url, target)
            with translated():
                database = cls(Store(OwnPoolSource.open(url, pool_size), model, pin))
        elif (read_url or sleep) and joins_transactions(target):
            raise InvalidInputError(
                f"{'read_url' if read_url else 'sleep'} cannot go with a connection or a session, "
                "since all calls stay in its transaction",
                "Pass a URL, a pool or an engine.",
            )
        else:
            database = cls(Store(borrow(target), model, pin))
        try:
            if self_migrating and database._store.run(Runner.revision) in (None, *revision.REVISIONS[:-1]):
                database.migrate()
            if check:
                preflight.cheap_checks(database._store)
            if read_url:
                database._store.router = Replica.open(database._store, read_url, pool_size)
        except BaseException:
            database.close()
            raise
        database._chores = Chores(
            Uses(database._store, in_background=not joins_transactions(target)) if reinforce else None,
            Sleeper(database._store, sleep if callable(sleep) else None) if sleep else None,
        )
        return database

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
            if self._owns_chores:
                self._chores.close()
        finally:
            self._store.router.close()
            self._store.source.close()

    def flush(self) -> None:
        """Record now the uses that `recall` has gathered. On a lent connection or session, nothing else does."""
        self._chores.flush()

    def scope(self, name: str) -> Scope:
        if not as_text("scope", name):
            raise InvalidInputError("scope is empty", "Pass some text.")
        return Scope(self._store, name, self._store.pin, chores=self._chores)

    def scopes(self, prefix: str | None = None) -> list[ScopeSummary]:
        pin = self._store.pin.max_event_id
        # No one scope's head tells whether a replica has everything under a pin.
        store = self._store.reader(prefix=prefix or "") if pin is None else self._store
        return store.all(statements.rows(ScopeSummary, "scopes", prefix=prefix, max_event_id=pin))

    def search_scopes(
        self,
        scopes: Sequence[str],
        query: str,
        *,
        max_event_ids: Sequence[int | None] | None = None,
        **options: Unpack[SearchOptions],
    ) -> list[Hit]:
        """One search over several scopes. `max_event_ids` pins each; `max_event_id` is a ceiling for all."""
        arguments = search_arguments(self._store, self._store.pin, query, options)
        ceiling = Pin(arguments.pop("max_event_id")).ceiling
        scopes = as_items("scopes", scopes)
        given = [None] * len(scopes) if max_event_ids is None else as_items("max_event_ids", max_event_ids)
        pins = [ceiling(pin) for pin in given]
        return self._store.reader(list(zip(scopes, pins, strict=False))).all(
            statements.rows(Hit, "search_scopes", scopes=scopes, **arguments, max_event_ids=pins)
        )

    @contextmanager
    def transaction(self) -> Iterator["Database"]:
        """A database whose calls commit together when the block ends, or not at all."""
        self._store.require_schema()
        with self._store.transaction() as store:
            yield Database(store, self._chores)

    def migrate(self, *, distribute: bool = False) -> None:
        """Install or upgrade the schema, in one transaction. Safe to repeat, and to race.

        `distribute` also spreads the tables over a Citus cluster, for good.
        """
        from memdb.schema import install

        def upgrade(runner: Runner) -> None:
            runner.all(statements.script(revision.install_step("lock")))
            script = bridge.blocking(install.script, runner.revision(), distribute)
            runner.all(statements.script(script))

        self._store.run(upgrade)
        log.info("the schema is at revision %s", revision.HEAD)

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
        return preflight.all_checks(self._store, strict)
