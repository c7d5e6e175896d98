# Generated from ../aio/store.py by `make generate`. Do not edit.
"""Runs statements: whole or not at all, retried where that is safe, and with errors translated."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import psycopg
from psycopg.errors import DeadlockDetected, SerializationFailure, UndefinedColumn, UndefinedFunction, UndefinedTable
from psycopg.pq import TransactionStatus

from memdb._failures import translate, translated
from memdb._log import kind_of, log
from memdb._process import PerProcess, current_process
from memdb.client import bridge
from memdb.client.connections.sync import commit_outcome, compatibility
from memdb.client.connections.sync.lent import ConnectionSource
from memdb.client.connections.sync.runner import PipelinedRunner, Runner
from memdb.client.connections.sync.source import Source
from memdb.client.connections.sync.write_queue import WriteQueue
from memdb.client.pin import Pin
from memdb.client.statements import Statement
from memdb.errors import ConnectionFailedError, DatabaseError
from memdb.models.embedders import Embedder
from memdb.models.extractors import Extractor

T = TypeVar("T")
Pins = Sequence[tuple[str, int | None]]  # scopes, each with the max_event_id that it is read at

ATTEMPTS = 12
# Seconds before each new try after a lost connection. They are few, since the statement may be what ends it.
HEALING_PAUSES = (0, 0.2, 1.0)

# The `transaction` blocks that the running code is inside, each with its process.
_open_transactions: ContextVar[tuple[tuple["Store", object], ...]] = ContextVar("open_transactions", default=())


class Router:
    """Chooses the server for a read. This one has no replica, and so no choice."""

    def reader(self, store: "Store", pins: Pins, prefix: str | None = None) -> "Store":
        """The store for one read of the scopes in `pins`, or of all those under a `prefix`."""
        return Reader(store)

    def wrote(self, scope: str, event_id: int | None) -> None:
        """Later reads of the scope must see this event. None stands for the scope's head on the primary."""

    @contextmanager
    def transaction(self) -> Iterator["Router"]:
        yield self

    def close(self) -> None:
        pass


@dataclass
class Store:
    """What a database and its scopes share. It takes any statement for a write, unless it comes through `reader`."""

    source: Source
    embedder: Embedder | None
    pin: Pin = field(default_factory=Pin.from_environment)
    extractor: Extractor | None = None
    schema_is_current: bool = False
    router: Router = field(default_factory=Router)
    is_closed: bool = False
    write_queue: PerProcess[WriteQueue] = field(default_factory=lambda: PerProcess(WriteQueue))
    # For the store of a `transaction` block: the store that began it, and the scopes that it has written to.
    outer: Self | None = None
    locked_scopes: set[str] = field(default_factory=set)

    def reader(self, pins: Pins = (), prefix: str | None = None) -> "Store":
        return self.router.reader(self, pins, prefix)

    def all(self, statement: Statement[T]) -> list[T]:
        self.require_schema()
        return self.run(lambda runner: runner.all(statement), single=True, scope=statement.scope)

    def one(self, statement: Statement[T]) -> T:
        return (self.all(statement))[0]

    def read(self, statement: Statement[T]) -> list[T]:
        """One round trip, for a statement that changes nothing."""
        self.require_schema()
        return self.run(lambda runner: runner.all(statement), reads=True)

    def require_schema(self) -> None:
        if not self.schema_is_current:
            self.run(compatibility.require_served, reads=True)
            self.schema_is_current = True

    def require_open(self) -> None:
        if self.is_closed:
            raise ConnectionFailedError("this database is closed", "Make calls before close(), or connect again.")

    def close(self) -> None:
        if not self.outer:
            self.is_closed = self.source.is_own  # What the caller has lent stays open, and serves on.
            self.router.close()
            self.source.close()

    def holder_of(self, scope: str) -> "Store":
        """The caller's own transaction if that has locked the scope, since any other would wait for it. Else this."""
        for store, process in reversed(_open_transactions.get()):
            if store.write_queue is self.write_queue and scope in store.locked_scopes and process is current_process():
                return store
        return self

    def run(
        self,
        work: Callable[[Runner], T],
        *,
        single: bool = False,
        reads: bool = False,
        join: bool = True,
        scope: str | None = None,
    ) -> T:
        """Do `work` in a transaction of its own, or under a savepoint in the caller's, which an error leaves usable.

        It takes effect once, though it may be run again. Its result is in hand before COMMIT is sent, so if that
        reply is lost, only the commit itself is in question. `single` work is one statement; `reads` writes none.
        A write names the `scope` whose lock it waits for.
        """
        self.require_open()
        queues = scope and self.source.reconnects
        with self.write_queue.get().turn(scope or "") if queues else nullcontext():
            try:
                result = self._run(work, single, reads, join)
            except DatabaseError as error:
                # The guard cannot speak if the statement names something that a later schema has removed.
                if isinstance(error.__cause__, UndefinedFunction | UndefinedColumn | UndefinedTable):
                    self._run(compatibility.require_served, single=False, reads=True, join=join)
                raise
        if scope and self.outer:
            self.locked_scopes.add(scope)
        return result

    def _run(self, work: Callable[[Runner], T], single: bool, reads: bool, join: bool) -> T:
        races = losses = 0
        with translated():
            while True:
                with self.source.connection(join, writes=not reads) as connection:
                    ours, mark = connection.info.transaction_status == TransactionStatus.IDLE, None
                    is_bare = ours and connection.autocommit
                    try:
                        is_pipelined = single and is_bare and PipelinedRunner.suits(connection)
                        runner = PipelinedRunner(connection) if is_pipelined else Runner(connection)
                        if reads and is_bare:
                            return work(runner)
                        with runner.transaction():
                            result = work(runner)
                            mark = runner.mark() if ours and not reads else None
                        return result
                    except psycopg.Error as error:
                        failure, is_lost = error, _is_lost(connection, error)
                        if not ours or not (is_lost or isinstance(error, SerializationFailure | DeadlockDetected)):
                            raise
                if is_lost:
                    if self._survived(failure, mark):
                        return result
                    self._before_next_try(failure, losses)
                    losses += 1
                elif (races := races + 1) < ATTEMPTS:
                    log.debug("trying again after %s", kind_of(failure))
                    bridge.pause(random.uniform(0, min(0.005 * 2**races, 1)))
                else:
                    raise failure

    @contextmanager
    def transaction(self, *, keep: bool = True, join: bool = True) -> Iterator["Store"]:
        """The caller's block cannot be run again, so a lost connection heals only before it and after it."""
        self.require_open()
        losses, has_begun = 0, False
        with translated(), self.router.transaction() as router:
            while True:
                with self.source.connection(join, writes=True) as connection:
                    ours, mark = connection.info.transaction_status == TransactionStatus.IDLE, None
                    source = ConnectionSource(connection)
                    try:
                        with connection.transaction(force_rollback=not keep):
                            has_begun = True
                            with self._inside(source, router) as inner:
                                yield inner
                            source.expired = True
                            mark = Runner(connection).mark() if ours and keep else None
                        return
                    except psycopg.Error as error:
                        failure = error
                        if not (ours and _is_lost(connection, error)):
                            raise
                    finally:
                        source.expired = True  # The connection goes back to its pool, and to other people's work.
                if self._survived(failure, mark):
                    return
                if has_begun:
                    raise _rolled_back(failure) from failure
                self._before_next_try(failure, losses)
                losses += 1

    @contextmanager
    def _inside(self, source: Source, router: Router) -> Iterator["Store"]:
        inner = replace(self, source=source, router=router, outer=self, locked_scopes=set())
        _open_transactions.set((*_open_transactions.get(), (inner, current_process())))
        try:
            yield inner
            if self.outer:
                self.locked_scopes |= inner.locked_scopes
        finally:
            inner.locked_scopes.clear()
            # Not `reset`: a web framework may leave the block in another context than it entered.
            _open_transactions.set(tuple(entry for entry in _open_transactions.get() if entry[0] is not inner))

    def _survived(self, failure: psycopg.Error, mark: commit_outcome.Mark | None) -> bool:
        """Whether a transaction committed though its connection was lost. Without a mark, it never asked to."""
        log.warning("lost the connection to the database: %s", kind_of(failure))
        if not self.source.reconnects:
            if mark and (mark.xid or mark.is_distributed):
                raise commit_outcome.unknown("memdb has no other connection to ask through") from failure
            return False
        self.source.heal()
        if mark is None:
            return False
        committed = commit_outcome.has_committed(
            mark, lambda question: self.run(lambda runner: runner.all(question), reads=True, join=False)
        )
        log.info("the commit whose reply was lost %s", "had taken effect" if committed else "had not taken effect")
        return committed

    def _before_next_try(self, failure: psycopg.Error, losses: int) -> None:
        if not self.source.reconnects or losses == len(HEALING_PAUSES):
            raise _rolled_back(failure) from failure
        bridge.pause(HEALING_PAUSES[losses])


class Reader(Store):
    """The store for one read, which may take several statements."""

    def __init__(self, primary: Store) -> None:
        primary.require_open()
        super().__init__(primary.source, primary.embedder, primary.pin, write_queue=primary.write_queue)
        self._primary = primary

    def all(self, statement: Statement[T]) -> list[T]:
        return self._primary.read(statement)


def _is_lost(connection: psycopg.Connection[Any], error: psycopg.Error) -> bool:
    """A pooler or a coordinator may report the loss of its own connection, and keep ours."""
    return connection.closed or (error.sqlstate or "").startswith(("08", "57P"))


def _rolled_back(failure: psycopg.Error) -> ConnectionFailedError:
    return ConnectionFailedError(
        f"the connection was lost, and nothing was written: {translate(failure).message}",
        "Check that the server is up, and try again.",
    )
