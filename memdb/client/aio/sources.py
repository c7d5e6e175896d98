"""Where connections come from: memdb's own pool, or whatever the caller lends."""

import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import Any, Self

from psycopg import AsyncConnection
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from memdb._failures import translate
from memdb.client import bridge
from memdb.client.arguments import as_integer
from memdb.errors import ConnectionFailedError, InvalidInputError

# Left to itself, the network takes hours to report a server that has gone silent. A URL's own values win.
WATCHFULNESS = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3, "tcp_user_timeout": 60_000}
REDIAL_SECONDS = 0.5


class AsyncSource:
    reconnects = False  # whether a lost connection is replaced

    def connection(self, join: bool) -> AbstractAsyncContextManager[AsyncConnection[Any]]:
        """With `join`, begin the caller's transaction as a statement of their own would. Without, leave no trace."""
        raise NotImplementedError

    async def heal(self) -> None:
        """One connection was lost, so the idle ones may be too."""

    async def close(self) -> None:
        """Only what memdb opened is closed."""


class AsyncPoolSource(AsyncSource):
    reconnects = True

    def __init__(self, pool: AsyncConnectionPool[Any]) -> None:
        self._pool = pool

    def connection(self, join: bool) -> AbstractAsyncContextManager[AsyncConnection[Any]]:
        return self._pool.connection()

    async def heal(self) -> None:
        await self._pool.check()


class AsyncOwnPoolSource(AsyncPoolSource):
    def __init__(self, url: str, size: int) -> None:
        defaults: dict[str, Any] = {"fallback_application_name": "memdb", **WATCHFULNESS}
        self._url = make_conninfo("", **defaults | conninfo_to_dict(url) | {"client_encoding": "utf8"})
        # The pool's own pauses double, so after a long outage it would sleep through the server's return.
        super().__init__(
            AsyncConnectionPool(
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
    async def open(cls, url: str, size: int) -> Self:
        if as_integer("pool_size", size) < 1:
            raise InvalidInputError(f"pool_size is {size}", "Allow at least one connection.")
        source = cls(url, size)
        await source._knock()
        await source._pool.open(wait=True)
        bridge.async_close_with(source, source._pool)
        return source

    @asynccontextmanager
    async def connection(self, join: bool) -> AsyncIterator[AsyncConnection[Any]]:
        try:
            connection = await self._pool.getconn()
        except PoolTimeout as timeout:
            await self._knock()
            raise ConnectionFailedError(
                f"all {self._pool.max_size} connections stayed busy for {self._pool.timeout:g} s",
                "Raise pool_size, or make fewer calls at once.",
            ) from timeout
        try:
            yield connection
        finally:
            await self._pool.putconn(connection)

    async def close(self) -> None:
        await self._pool.close()

    async def _knock(self) -> None:
        """Raises the reason why there is no connection. A pool reports only a timeout."""
        await (await AsyncConnection.connect(self._url)).close()


async def _redial(pool: Any) -> None:
    """The pool has failed to connect. It tries again for as long as a call is waiting."""
    if pool.get_stats()["requests_waiting"]:
        await bridge.async_pause(REDIAL_SECONDS)
        await pool.check()


class AsyncConnectionSource(AsyncSource):
    def __init__(self, connection: AsyncConnection[Any]) -> None:
        self._connection = connection
        self._turn = bridge.AsyncLock()  # Savepoints of two calls must not interleave.
        self.expired = False

    @asynccontextmanager
    async def connection(self, join: bool) -> AsyncIterator[AsyncConnection[Any]]:
        async with self._turn:
            if self.expired:
                raise InvalidInputError("this transaction has ended", "Use a scope of the database that began it.")
            yield await _begun(self._connection) if join else self._connection


class AsyncAlchemySource(AsyncSource):
    """A SQLAlchemy engine, connection or session."""

    def __init__(self, target: Any) -> None:
        self._target = target
        self.reconnects = hasattr(target, "dispose")  # an engine

    @asynccontextmanager
    async def connection(self, join: bool) -> AsyncIterator[AsyncConnection[Any]]:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        async with AsyncExitStack() as stack:
            target = self._target
            try:
                if hasattr(target, "registry"):  # a scoped session
                    target = target()
                if self.reconnects:
                    target, join = await stack.enter_async_context(target.connect()), False
                elif not target.in_transaction() and not join:
                    await stack.enter_async_context(target.begin())
                elif not target.in_transaction() and not hasattr(target, "get_bind"):
                    await target.begin()
                if hasattr(target, "get_bind"):  # a session
                    target = await target.connection()
                connection = await bridge.async_driver_connection(target)
            except SQLAlchemyError as error:
                raise translate(error.orig if isinstance(error, DBAPIError) and error.orig else error) from error
            if not isinstance(connection, AsyncConnection):
                raise InvalidInputError(
                    f"SQLAlchemy uses the driver {target.dialect.driver}, and memdb needs psycopg 3",
                    "Start the engine's URL with postgresql+psycopg://.",
                )
            try:
                yield await _begun(connection) if join else connection
            finally:
                if self.reconnects and connection.closed:
                    with suppress(DBAPIError):  # Once it sees the loss, the engine drops its other connections too.
                        await target.exec_driver_sql("select")


def borrow(target: object) -> AsyncSource:
    if isinstance(target, AsyncConnection):
        return AsyncConnectionSource(target)
    if isinstance(target, AsyncConnectionPool):
        return AsyncPoolSource(target)
    # Whoever holds a SQLAlchemy object has imported it already.
    for module, name in bridge.async_alchemy_classes:
        if module in sys.modules and isinstance(target, getattr(sys.modules[module], name)):
            return AsyncAlchemySource(target)
    raise InvalidInputError(
        f"cannot connect through a {type(target).__module__}.{type(target).__name__}",
        "Pass a URL, a psycopg 3 connection or pool, or a SQLAlchemy engine, connection or session: "
        "blocking ones to connect, and asyncio ones to connect_async.",
    )


def joins_transactions(target: object) -> bool:
    """True of a connection or a session; false of a pool or an engine."""
    return hasattr(target, "commit")


async def _begun(connection: AsyncConnection[Any]) -> AsyncConnection[Any]:
    # On an idle connection, psycopg's transaction() would commit where a savepoint is meant.
    if not connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
        await connection.execute("select", prepare=False)
    return connection
