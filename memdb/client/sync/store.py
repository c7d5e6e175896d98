# Generated from ../aio/store.py by `make sync`. Do not edit.
"""Runs statements: whole or not at all, retried where that is safe, and with errors translated."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from psycopg import Connection, Cursor
from psycopg.errors import DeadlockDetected, SerializationFailure
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from memdb.client import bridge, statements, wire
from memdb.client.failures import translated
from memdb.client.options import Pin
from memdb.client.statements import Statement
from memdb.client.sync.sources import ConnectionSource, Source
from memdb.embedders import Embedder
from memdb.schema import revision

T = TypeVar("T")
Pins = Sequence[tuple[str, int | None]]  # scopes, each with the max_event_id that it is read at

ATTEMPTS = 12


class Runner:
    """Statements on one connection."""

    def __init__(self, connection: Connection[Any]) -> None:
        # A cursor of our own ignores a lent connection's factories, and keeps our adapters out of it.
        self._cursor = Cursor(connection, row_factory=tuple_row)
        wire.register(self._cursor.adapters)

    def all(self, statement: Statement[T]) -> list[T]:
        if statement.parameters is None:
            self._cursor.execute(statement.sql, prepare=False)
        else:
            self._cursor.execute(statement.sql, statement.parameters, binary=True)
        return [statement.read(row) for row in self._cursor.fetchall()] if self._cursor.rownumber == 0 else []

    def one(self, statement: Statement[T]) -> T:
        return (self.all(statement))[0]

    def revision(self) -> str | None:
        if not self.one(statements.script(revision.HAS_LEDGER)):
            return None
        return next(iter(self.all(statements.script(revision.LEDGER))), None)


class Router:
    """Chooses the server for a read. This one has no replica, and so no choice."""

    def reader(self, store: "Store", pins: Pins, prefix: str | None = None) -> "Store":
        """The store for one read of the scopes in `pins`, or of all those under a `prefix`."""
        return store

    def wrote(self, scope: str, event_id: int | None) -> None:
        """Later reads of the scope must see this event. None stands for the scope's head on the primary."""

    @contextmanager
    def transaction(self) -> Iterator["Router"]:
        yield self

    def close(self) -> None:
        pass


@dataclass
class Store:
    """What a database and its scopes share."""

    source: Source
    embedder: Embedder | None
    pin: Pin = field(default_factory=Pin.from_environment)
    schema_is_current: bool = False
    router: Router = field(default_factory=Router)

    def reader(self, pins: Pins = (), prefix: str | None = None) -> "Store":
        return self.router.reader(self, pins, prefix)

    def all(self, statement: Statement[T]) -> list[T]:
        self.require_schema()
        return self.run(lambda runner: runner.all(statement), single=True)

    def one(self, statement: Statement[T]) -> T:
        return (self.all(statement))[0]

    def require_schema(self) -> None:
        if not self.schema_is_current:
            revision.require_head(self.run(Runner.revision, single=True))
            self.schema_is_current = True

    def run(self, work: Callable[[Runner], T], *, single: bool = False, join: bool = True) -> T:
        """Do `work` in a transaction of its own, or under a savepoint in the caller's, which an error leaves usable."""
        attempt = 0
        with translated():
            while True:
                with self.source.connection(join) as connection:
                    ours = connection.info.transaction_status == TransactionStatus.IDLE
                    try:
                        if single and ours and connection.autocommit:
                            return work(Runner(connection))
                        with connection.transaction():
                            return work(Runner(connection))
                    except (SerializationFailure, DeadlockDetected):
                        attempt += 1
                        if not ours or attempt == ATTEMPTS:
                            raise
                bridge.pause(random.uniform(0, min(0.005 * 2**attempt, 1)))

    @contextmanager
    def transaction(self, *, keep: bool = True, join: bool = True) -> Iterator["Store"]:
        with translated(), self.router.transaction() as router:
            with self.source.connection(join) as connection, connection.transaction(force_rollback=not keep):
                source = ConnectionSource(connection)
                try:
                    yield replace(self, source=source, router=router)
                finally:
                    source.expired = True  # The connection goes back to its pool, and to other people's transactions.
