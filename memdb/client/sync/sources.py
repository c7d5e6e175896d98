# Generated from ../aio/sources.py by `make sync`. Do not edit.
"""Where connections come from: memdb's own pool, or whatever the caller lends."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from psycopg import Connection
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool

from memdb.client import bridge
from memdb.client.arguments import as_integer
from memdb.client.failures import translate
from memdb.errors import InvalidInputError


class Source:
    def connection(self, join: bool) -> AbstractContextManager[Connection[Any]]:
        """With `join`, begin the caller's transaction as a statement of their own would. Without, leave no trace."""
        raise NotImplementedError

    def close(self) -> None:
        """Only what memdb opened is closed."""


class PoolSource(Source):
    def __init__(self, pool: ConnectionPool[Any], owned: bool = False) -> None:
        self._pool = pool
        self._owned = owned

    @classmethod
    def open(cls, url: str, size: int) -> "PoolSource":
        if as_integer("pool_size", size) < 1:
            raise InvalidInputError(f"pool_size is {size}", "Allow at least one connection.")
        settings: dict[str, Any] = {"autocommit": True, "client_encoding": "utf8", "fallback_application_name": "memdb"}
        # A pool would keep retrying a bad login, and then report only a timeout.
        (Connection.connect(url, **settings)).close()
        pool = ConnectionPool(url, kwargs=settings, min_size=1, max_size=size, num_workers=1, open=False)
        pool.open(wait=True)
        source = cls(pool, owned=True)
        bridge.close_with(source, pool)
        return source

    def connection(self, join: bool) -> AbstractContextManager[Connection[Any]]:
        return self._pool.connection()

    def close(self) -> None:
        if self._owned:
            self._pool.close()


class ConnectionSource(Source):
    def __init__(self, connection: Connection[Any]) -> None:
        self._connection = connection
        self._turn = bridge.Lock()  # Savepoints of two calls must not interleave.
        self.expired = False

    @contextmanager
    def connection(self, join: bool) -> Iterator[Connection[Any]]:
        with self._turn:
            if self.expired:
                raise InvalidInputError("this transaction has ended", "Use a scope of the database that began it.")
            yield _begun(self._connection) if join else self._connection


class AlchemySource(Source):
    """A SQLAlchemy engine, connection or session."""

    def __init__(self, target: Any) -> None:
        self._target = target

    @contextmanager
    def connection(self, join: bool) -> Iterator[Connection[Any]]:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        with ExitStack() as stack:
            target = self._target
            try:
                if hasattr(target, "registry"):  # a scoped session
                    target = target()
                if hasattr(target, "dispose"):  # an engine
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
            yield _begun(connection) if join else connection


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


def _begun(connection: Connection[Any]) -> Connection[Any]:
    # On an idle connection, psycopg's transaction() would commit where a savepoint is meant.
    if not connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
        connection.execute("select", prepare=False)
    return connection
