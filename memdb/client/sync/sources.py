# Generated from ../aio/sources.py by `make generate`. Do not edit.
"""Where connections come from: memdb's own pool, or whatever the caller lends."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, Self

from psycopg import Connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool, PoolTimeout

from memdb._failures import translate
from memdb.client import bridge
from memdb.client.arguments import as_integer
from memdb.errors import ConnectionFailedError, InvalidInputError

# Left to itself, the network takes hours to report a server that has gone silent. A URL's own values win.
WATCHFULNESS = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3, "tcp_user_timeout": 60_000}
REDIAL_SECONDS = 0.5


class Source:
    reconnects = False  # whether a lost connection is replaced

    def connection(self, join: bool) -> AbstractContextManager[Connection[Any]]:
        """With `join`, begin the caller's transaction as a statement of their own would. Without, leave no trace."""
        raise NotImplementedError

    def heal(self) -> None:
        """One connection was lost, so the idle ones may be too."""

    def close(self) -> None:
        """Only what memdb opened is closed."""


class PoolSource(Source):
    reconnects = True

    def __init__(self, pool: ConnectionPool[Any]) -> None:
        self._pool = pool

    def connection(self, join: bool) -> AbstractContextManager[Connection[Any]]:
        return self._pool.connection()

    def heal(self) -> None:
        self._pool.check()


class OwnPoolSource(PoolSource):
    def __init__(self, url: str, size: int) -> None:
        defaults: dict[str, Any] = {"fallback_application_name": "memdb", **WATCHFULNESS}
        self._url = make_conninfo("", **defaults | conninfo_to_dict(url) | {"client_encoding": "utf8"})
        # The pool's own pauses double, so after a long outage it would sleep through the server's return.
        super().__init__(
            ConnectionPool(
                self._url,
                kwargs={"autocommit": True},
                min_size=1,
                max_size=size,
                num_workers=1,
                open=False,
                reconnect_timeout=0,
                reconnect_failed=_redial,
            )
        )

    @classmethod
    def open(cls, url: str, size: int) -> Self:
        if as_integer("pool_size", size) < 1:
            raise InvalidInputError(f"pool_size is {size}", "Allow at least one connection.")
        source = cls(url, size)
        source._knock()
        source._pool.open(wait=True)
        bridge.close_with(source, source._pool)
        return source

    @contextmanager
    def connection(self, join: bool) -> Iterator[Connection[Any]]:
        try:
            connection = self._pool.getconn()
        except PoolTimeout as timeout:
            self._knock()
            raise ConnectionFailedError(
                f"all {self._pool.max_size} connections stayed busy for {self._pool.timeout:g} s",
                "Raise pool_size, or make fewer calls at once.",
            ) from timeout
        try:
            yield connection
        finally:
            self._pool.putconn(connection)

    def close(self) -> None:
        self._pool.close()

    def _knock(self) -> None:
        """Raises the reason why there is no connection. A pool reports only a timeout."""
        (Connection.connect(self._url)).close()


def _redial(pool: Any) -> None:
    """The pool has failed to connect. It tries again for as long as a call is waiting."""
    if pool.get_stats()["requests_waiting"]:
        bridge.pause(REDIAL_SECONDS)
        pool.check()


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
        self.reconnects = hasattr(target, "dispose")  # an engine

    @contextmanager
    def connection(self, join: bool) -> Iterator[Connection[Any]]:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        with ExitStack() as stack:
            target = self._target
            try:
                if hasattr(target, "registry"):  # a scoped session
                    target = target()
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
