"""Statements on one connection."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import cached_property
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


_CursorKey = tuple[str, adapters.VectorType | None]
_Sent = tuple[AsyncCursor[Any], _CursorKey | None]


class AsyncOwnConnection(AsyncConnection[Any]):
    """One that memdb has opened. It keeps a cursor for each statement, since a new one has to look up its adapters."""

    @cached_property
    def idle_cursors(self) -> dict[_CursorKey, AsyncCursor[Any]]:
        return {}


class AsyncRunner:
    def __init__(self, connection: AsyncConnection[Any]) -> None:
        self._connection = connection
        self._idle_cursors = connection.idle_cursors if isinstance(connection, AsyncOwnConnection) else {}

    async def all(self, statement: Statement[T]) -> list[T]:
        return await self._receive(await self._send(statement, await self._server_for(statement)), statement)

    async def one(self, statement: Statement[T]) -> T:
        return (await self.all(statement))[0]

    def transaction(self) -> AbstractAsyncContextManager[object]:
        return self._connection.transaction()

    async def mark(self) -> Mark:
        """The last act before a commit."""
        return await self.one(MARK)

    async def _send(self, statement: Statement[Any], server: _Server) -> _Sent:
        if statement.parameters is None:
            return await self._new_cursor().execute(statement.sql, prepare=False), None
        vector_type = server.vector_type if _has_vectors(statement) else None
        key = statement.sql, vector_type
        # Taken out while in use, since the same statement may be sent again before its rows are read.
        cursor = self._idle_cursors.pop(key, None) or self._new_cursor(vector_type)
        prepare = None if server.is_direct else False
        return await cursor.execute(statement.sql, statement.parameters, binary=True, prepare=prepare), key

    async def _receive(self, sent: _Sent, statement: Statement[T]) -> list[T]:
        cursor, key = sent
        rows = await cursor.fetchall() if cursor.rownumber == 0 else []
        if key and cursor.pgresult:
            cursor.pgresult.clear()  # or an idle cursor would hold its last rows in memory
            self._idle_cursors[key] = cursor
        return [statement.read(row) for row in rows]

    def _new_cursor(self, vector_type: adapters.VectorType | None = None) -> AsyncCursor[Any]:
        """A cursor of our own ignores a lent connection's factories, and keeps our adapters out of it."""
        cursor = AsyncCursor(self._connection, row_factory=dict_row)
        adapters.register(cursor.adapters)
        if vector_type:
            adapters.register_vectors(cursor.adapters, vector_type)
        return cursor

    async def _server_for(self, statement: Statement[Any]) -> _Server:
        server = _servers.get(self._connection)
        if server is None or (_has_vectors(statement) and not server.vector_type):  # `migrate` may have created it.
            server = _servers[self._connection] = await self._look_at_server()
        return server

    async def _look_at_server(self) -> _Server:
        """Behind a pooler, a prepared statement's name may mean nothing, or another client's statement.

        A pooler gives itself away by greeting its client with a process id that is not the server's.
        """
        [found] = await (await self._new_cursor().execute(_ABOUT_SERVER, prepare=False)).fetchall()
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
        connection, server = self._connection, await self._server_for(statement)
        is_first = connection.info.transaction_status == TransactionStatus.IDLE
        async with nullcontext() if statement.parameters is None else _pipeline(connection):
            if is_first:
                await AsyncCursor(connection).execute("begin", prepare=False)
            sent, marking = await self._send(statement, server), await self._send(MARK, server)
        [self._mark] = await self._receive(marking, MARK)
        return await self._receive(sent, statement)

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


def _has_vectors(statement: Statement[Any]) -> bool:
    return not _VECTOR_ARGUMENTS.isdisjoint(statement.parameters or ())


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
