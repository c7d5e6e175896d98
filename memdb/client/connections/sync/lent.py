# Generated from ../aio/lent.py by `make generate`. Do not edit.
"""Connections that the caller lends: from psycopg or SQLAlchemy, one or a pool."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from psycopg import Connection
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool

from memdb._failures import translate
from memdb._process import PerProcess, current_process
from memdb.client import bridge
from memdb.client.connections.sync.source import Source
from memdb.errors import InvalidInputError


class PoolSource(Source):
    """The caller's psycopg pool or, in a forked child, a new one with the same settings."""

    reconnects = True

    def __init__(self, pool: ConnectionPool[Any]) -> None:
        self._lent, self._process = pool, current_process()
        self._copies = PerProcess(partial(_copy_of, pool))

    @contextmanager
    def connection(self, join: bool, writes: bool = False) -> Iterator[Connection[Any]]:
        with (self._pool()).connection() as connection:
            yield connection

    def heal(self) -> None:
        (self._pool()).check()

    def close(self) -> None:
        if copy := self._copies.if_made():
            copy.close()

    def _pool(self) -> ConnectionPool[Any]:
        if self._process is current_process():
            return self._lent
        if (copy := self._copies.get()).closed:
            copy.open()
            bridge.close_with(self, copy)
        return copy


class ConnectionSource(Source):
    def __init__(self, connection: Connection[Any]) -> None:
        self._connection = connection
        self._turn = bridge.Lock()  # Savepoints of two calls must not interleave.
        self._process = current_process()
        self.expired = False

    @contextmanager
    def connection(self, join: bool, writes: bool = False) -> Iterator[Connection[Any]]:
        if self._process is not current_process():
            raise _parents_connection()
        with self._turn:
            if self.expired:
                raise InvalidInputError("this transaction has ended", "Use a scope of the database that began it.")
            yield _begun(self._connection) if join else self._connection


class AlchemySource(Source):
    """A SQLAlchemy engine, connection or session."""

    def __init__(self, target: Any) -> None:
        self._target = target
        self.reconnects = hasattr(target, "dispose")  # an engine
        self._process = current_process()

    @contextmanager
    def connection(self, join: bool, writes: bool = False) -> Iterator[Connection[Any]]:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        with ExitStack() as stack:
            target = self._target
            try:
                if hasattr(target, "registry"):  # a scoped session
                    target = target()
                if self._process is not current_process():
                    self._leave_parents_connections(target)
                if self.reconnects:
                    target, join = stack.enter_context(target.connect()), False
                elif not target.in_transaction() and not join:
                    stack.enter_context(target.begin())
                elif not target.in_transaction() and not hasattr(target, "get_bind"):
                    target.begin()
                if hasattr(target, "get_bind"):  # a session
                    target = target.connection()
                connection = bridge.driver_connection(target)
            except SQLAlchemyError as error:
                raise translate(error.orig if isinstance(error, DBAPIError) and error.orig else error) from error
            if not isinstance(connection, Connection):
                raise InvalidInputError(
                    f"SQLAlchemy uses the driver {target.dialect.driver}, and memdb needs psycopg 3",
                    "Start the engine's URL with postgresql+psycopg://.",
                )
            try:
                yield _begun(connection) if join else connection
            finally:
                if self.reconnects and connection.closed:
                    with suppress(DBAPIError):  # Once it sees the loss, the engine drops its other connections too.
                        target.exec_driver_sql("select")

    def _leave_parents_connections(self, target: Any) -> None:
        """Has the engine start a new pool, as SQLAlchemy advises after a fork."""
        is_session = hasattr(target, "get_bind")
        # A scoped session that is at work has been begun by the child, for instance for a request.
        if is_session and target.in_transaction() and target is self._target:
            raise _parents_connection()
        engine = target.get_bind() if is_session else getattr(target, "sync_engine", target)
        if not hasattr(engine, "dispose"):
            raise _parents_connection()
        engine.dispose(close=False)
        self._process = current_process()


def borrow(target: object) -> Source:
    if isinstance(target, Connection):
        return ConnectionSource(target)
    if isinstance(target, ConnectionPool):
        return PoolSource(target)
    # Whoever holds a SQLAlchemy object has imported it already.
    for module, name in bridge.alchemy_classes:
        if module in sys.modules and isinstance(target, getattr(sys.modules[module], name)):
            return AlchemySource(target)
    raise InvalidInputError(
        f"cannot connect through a {type(target).__module__}.{type(target).__name__}",
        "Pass a URL, a psycopg 3 connection or pool, or a SQLAlchemy engine, connection or session: "
        "blocking ones to connect, and asyncio ones to connect_async.",
    )


def joins_transactions(target: object) -> bool:
    """True of a connection or a session; false of a pool or an engine."""
    return hasattr(target, "commit")


def _copy_of(pool: ConnectionPool[Any]) -> ConnectionPool[Any]:
    return ConnectionPool(
        pool.conninfo,
        connection_class=pool.connection_class,
        kwargs=pool.kwargs,
        min_size=1,
        max_size=pool.max_size,
        timeout=pool.timeout,
        configure=pool._configure,  # It may set the role.
        open=False,
    )


def _parents_connection() -> InvalidInputError:
    return InvalidInputError(
        "this connection or transaction was opened before a fork, and belongs to the parent process",
        "Connect with a URL, a pool or an engine, and begin transactions in the child.",
    )


def _begun(connection: Connection[Any]) -> Connection[Any]:
    # On an idle connection, psycopg's transaction() would commit where a savepoint is meant.
    if not connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
        connection.execute("select", prepare=False)
    return connection
