"""Statements on one connection."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import psycopg
from psycopg import AsyncConnection, AsyncCursor
from psycopg.pq import PipelineStatus, TransactionStatus
from psycopg.rows import dict_row

from memdb._log import log
from memdb.client.connections import adapters
from memdb.client.connections.aio.commit_outcome import MARK, Mark
from memdb.client.statements import Statement

T = TypeVar("T")

_VECTOR_ARGUMENTS = {"embedding", "embeddings"}
_ABOUT_SERVER = """
    select pg_catalog.pg_backend_pid() as pid, t.oid, t.typarray
    from (select) always
    left join pg_catalog.pg_extension e on e.extname = 'vector'
    left join pg_catalog.pg_type t on t.typnamespace = e.extnamespace and t.typname = 'vector'
"""


class _Server(NamedTuple):
    is_direct: bool
    vector_type: adapters.VectorType | None


_servers: WeakKeyDictionary[AsyncConnection[Any], _Server] = WeakKeyDictionary()


class AsyncRunner:
    def __init__(self, connection: AsyncConnection[Any]) -> None:
        self._connection = connection
        # A cursor of our own ignores a lent connection's factories, and keeps our adapters out of it.
        self._cursor = AsyncCursor(connection, row_factory=dict_row)
        adapters.register(self._cursor.adapters)

    async def all(self, statement: Statement[T]) -> list[T]:
        await _send(self._cursor, statement, await self._get_ready(statement))
        return await _receive(self._cursor, statement)

    async def one(self, statement: Statement[T]) -> T:
        return (await self.all(statement))[0]

    def transaction(self) -> AbstractAsyncContextManager[object]:
        return self._connection.transaction()

    async def mark(self) -> Mark:
        """The last act before a commit."""
        return await self.one(MARK)

    async def _get_ready(self, statement: Statement[Any]) -> bool:
        """Adapts the cursor to the statement, and says whether it may be prepared."""
        has_vectors = not _VECTOR_ARGUMENTS.isdisjoint(statement.parameters or ())
        server = _servers.get(self._connection)
        if server is None or (has_vectors and not server.vector_type):  # `migrate` may have created it since.
            server = _servers[self._connection] = await self._look_at_server()
        if has_vectors and server.vector_type:
            adapters.register_vectors(self._cursor.adapters, server.vector_type)
        return server.is_direct

    async def _look_at_server(self) -> _Server:
        """Behind a pooler, a prepared statement's name may mean nothing, or another client's statement.

        A pooler gives itself away by greeting its client with a process id that is not the server's.
        """
        await self._cursor.execute(_ABOUT_SERVER, prepare=False)
        [found] = await self._cursor.fetchall()
        if not (is_direct := found["pid"] == self._connection.info.backend_pid):
            log.debug("this connection leads through a pooler, so its statements are not prepared")
        return _Server(is_direct, found["oid"] and adapters.VectorType(found["oid"], found["typarray"]))


class AsyncPipelinedRunner(AsyncRunner):
    """For one write on a connection in autocommit. BEGIN, the statement and the mark share a round trip."""

    _mark: Mark | None = None

    @staticmethod
    def suits(connection: AsyncConnection[Any]) -> bool:
        """A pipeline's closing Flush disarms the idle timeout, and older servers have no other for the mark to set."""
        return connection.info.server_version >= 170000 and connection.info.pipeline_status == PipelineStatus.OFF

    async def all(self, statement: Statement[T]) -> list[T]:
        connection, may_prepare = self._connection, await self._get_ready(statement)
        aside = AsyncCursor(connection, row_factory=dict_row)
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
