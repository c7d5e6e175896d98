"""Where connections come from: memdb's own pool, or whatever the caller lends."""

import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any

from psycopg import AsyncConnection
from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool

from memdb.client import bridge
from memdb.client.arguments import as_integer
from memdb.client.failures import translate
from memdb.errors import InvalidInputError


class AsyncSource:
    def connection(self, join: bool) -> AbstractAsyncContextManager[AsyncConnection[Any]]:
        """With `join`, begin the caller's transaction as a statement of their own would. Without, leave no trace."""
        raise NotImplementedError

    async def close(self) -> None:
        """Only what memdb opened is closed."""


class AsyncPoolSource(AsyncSource):
    def __init__(self, pool: AsyncConnectionPool[Any], owned: bool = False) -> None:
        self._pool = pool
        self._owned = owned

    @classmethod
    async def open(cls, url: str, size: int) -> "AsyncPoolSource":
        if as_integer("pool_size", size) < 1:
            raise InvalidInputError(f"pool_size is {size}", "Allow at least one connection.")
        settings: dict[str, Any] = {"autocommit": True, "client_encoding": "utf8", "fallback_application_name": "memdb"}
        # A pool would keep retrying a bad login, and then report only a timeout.
        await (await AsyncConnection.connect(url, **settings)).close()
        pool = AsyncConnectionPool(url, kwargs=settings, min_size=1, max_size=size, num_workers=1, open=False)
        await pool.open(wait=True)
        source = cls(pool, owned=True)
        bridge.async_close_with(source, pool)
        return source

    def connection(self, join: bool) -> AbstractAsyncContextManager[AsyncConnection[Any]]:
        return self._pool.connection()

    async def close(self) -> None:
        if self._owned:
            await self._pool.close()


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

    @asynccontextmanager
    async def connection(self, join: bool) -> AsyncIterator[AsyncConnection[Any]]:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        async with AsyncExitStack() as stack:
            target = self._target
            try:
                if hasattr(target, "registry"):  # a scoped session
                    target = target()
                if hasattr(target, "dispose"):  # an engine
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
            yield await _begun(connection) if join else connection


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
