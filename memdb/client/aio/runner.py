"""Statements on one connection."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import psycopg
from psycopg import AsyncConnection, AsyncCursor
from psycopg.pq import PipelineStatus, TransactionStatus
from psycopg.rows import tuple_row

from memdb._log import log
from memdb.client import statements, wire
from memdb.client.aio.fate import MARK, Mark
from memdb.client.statements import Statement
from memdb.schema import revision

T = TypeVar("T")

_is_direct: WeakKeyDictionary[AsyncConnection[Any], bool] = WeakKeyDictionary()


class AsyncRunner:
    def __init__(self, connection: AsyncConnection[Any]) -> None:
        self._connection = connection
        # A cursor of our own ignores a lent connection's factories, and keeps our adapters out of it.
        self._cursor = AsyncCursor(connection, row_factory=tuple_row)
        wire.register(self._cursor.adapters)

    async def all(self, statement: Statement[T]) -> list[T]:
        await _send(self._cursor, statement, await self._may_prepare())
        return await _receive(self._cursor, statement)

    async def one(self, statement: Statement[T]) -> T:
        return (await self.all(statement))[0]

    async def revision(self) -> str | None:
        if not await self.one(statements.script(revision.HAS_LEDGER)):
            return None
        return next(iter(await self.all(statements.script(revision.LEDGER))), None)

    def transaction(self) -> AbstractAsyncContextManager[object]:
        return self._connection.transaction()

    async def mark(self) -> Mark:
        """The last act before a commit."""
        return await self.one(MARK)

    async def _may_prepare(self) -> bool:
        """Behind a pooler, a prepared statement's name may mean nothing, or another client's statement.

        A pooler gives itself away by greeting its client with a process id that is not the server's.
        """
        connection = self._connection
        if connection not in _is_direct:
            greeting = connection.info.backend_pid
            await self._cursor.execute("select pg_catalog.pg_backend_pid()", prepare=False)
            _is_direct[connection] = await self._cursor.fetchone() == (greeting,)
            if not _is_direct[connection]:
                log.debug("this connection leads through a pooler, so its statements are not prepared")
        return _is_direct[connection]


class AsyncBriefRunner(AsyncRunner):
    """For one write on a connection in autocommit. BEGIN, the statement and the mark share a round trip."""

    _mark: Mark | None = None

    @staticmethod
    def suits(connection: AsyncConnection[Any]) -> bool:
        """A pipeline's closing Flush disarms the idle timeout, and older servers have no other for the mark to set."""
        return connection.info.server_version >= 170000 and connection.info.pipeline_status == PipelineStatus.OFF

    async def all(self, statement: Statement[T]) -> list[T]:
        connection, may_prepare = self._connection, await self._may_prepare()
        aside = AsyncCursor(connection, row_factory=tuple_row)
        is_first = connection.info.transaction_status == TransactionStatus.IDLE
        async with nullcontext() if statement.parameters is None else _pipeline(connection):
            if is_first:
                await aside.execute("begin", prepare=False)
            await _send(self._cursor, statement, may_prepare)
            await _send(aside, MARK, may_prepare)
        [self._mark] = await _receive(aside, MARK)
        return await _receive(self._cursor, statement)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        try:
            yield
        except BaseException:
            if self._connection.info.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
                with suppress(psycopg.OperationalError):
                    await self._connection.rollback()
            raise
        await self._connection.commit()

    async def mark(self) -> Mark:
        return self._mark or await super().mark()


async def _send(cursor: AsyncCursor[Any], statement: Statement[Any], may_prepare: bool) -> None:
    if statement.parameters is None:
        await cursor.execute(statement.sql, prepare=False)
    else:
        await cursor.execute(statement.sql, statement.parameters, binary=True, prepare=None if may_prepare else False)


async def _receive(cursor: AsyncCursor[Any], statement: Statement[T]) -> list[T]:
    return [statement.read(row) for row in await cursor.fetchall()] if cursor.rownumber == 0 else []


@asynccontextmanager
async def _pipeline(connection: AsyncConnection[Any]) -> AsyncIterator[None]:
    """Raises only the first error. Left to itself, psycopg would log those that follow from it."""
    errors = []
    try:
        async with connection.pipeline():
            try:
                yield
            except psycopg.Error as error:
                errors.append(error)
    except psycopg.Error as error:
        errors.append(error)
    finally:
        # A server that says goodbye in the middle of a pipeline leaves it neither closed nor usable.
        if not connection.closed and connection.pgconn.pipeline_status != PipelineStatus.OFF:
            connection.pgconn.finish()
    if errors:
        raise errors[0]
