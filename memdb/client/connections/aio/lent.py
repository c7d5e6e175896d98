"""Connections that the caller lends: from psycopg or SQLAlchemy, one or a pool."""

import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

from psycopg import AsyncConnection
from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool

from memdb._failures import translate
from memdb._process import PerProcess, current_process
from memdb.client import bridge
from memdb.client.connections.aio.source import AsyncSource
from memdb.errors import InvalidInputError


class AsyncPoolSource(AsyncSource):
    """The caller's psycopg pool or, in a forked child, a new one with the same settings."""

    reconnects = True

    def __init__(self, pool: AsyncConnectionPool[Any]) -> None:
        self._lent, self._process = pool, current_process()
        self._copies = PerProcess(partial(_copy_of, pool))

    @asynccontextmanager
    async def connection(self, join: bool, writes: bool = False) -> AsyncIterator[AsyncConnection[Any]]:
        async with (await self._pool()).connection() as connection:
            yield connection

    async def heal(self) -> None:
        await (await self._pool()).check()

    async def close(self) -> None:
        if copy := self._copies.if_made():
            await copy.close()

    async def _pool(self) -> AsyncConnectionPool[Any]:
        if self._process is current_process():
            return self._lent
        if (copy := self._copies.get()).closed:
            await copy.open()
            bridge.async_close_with(self, copy)
        return copy


class AsyncConnectionSource(AsyncSource):
    def __init__(self, connection: AsyncConnection[Any]) -> None:
        self._connection = connection
        self._turn = bridge.AsyncLock()  # Savepoints of two calls must not interleave.
        self._process = current_process()
        self.expired = False

    @asynccontextmanager
    async def connection(self, join: bool, writes: bool = False) -> AsyncIterator[AsyncConnection[Any]]:
        if self._process is not current_process():
            raise _parents_connection()
        async with self._turn:
            if self.expired:
                raise InvalidInputError("this transaction has ended", "Use a scope of the database that began it.")
            yield await _begun(self._connection) if join else self._connection


class AsyncAlchemySource(AsyncSource):
    """A SQLAlchemy engine, connection or session."""

    def __init__(self, target: Any) -> None:
        self._target = target
        self.reconnects = hasattr(target, "dispose")  # an engine
        self._process = current_process()

    @asynccontextmanager
    async def connection(self, join: bool, writes: bool = False) -> AsyncIterator[AsyncConnection[Any]]:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        async with AsyncExitStack() as stack:
            target = self._target
            try:
                if hasattr(target, "registry"):  # a scoped session
                    target = target()
                if self._process is not current_process():
                    self._leave_parents_connections(target)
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


def _copy_of(pool: AsyncConnectionPool[Any]) -> AsyncConnectionPool[Any]:
    return AsyncConnectionPool(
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


async def _begun(connection: AsyncConnection[Any]) -> AsyncConnection[Any]:
    # On an idle connection, psycopg's transaction() would commit where a savepoint is meant.
    if not connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
        await connection.execute("select", prepare=False)
    return connection
