"""Runs statements: whole or not at all, retried where that is safe, and with errors translated."""

import random
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from psycopg import AsyncConnection, AsyncCursor
from psycopg.errors import DeadlockDetected, SerializationFailure
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from memdb.client import bridge, statements, wire
from memdb.client.aio.sources import AsyncConnectionSource, AsyncSource
from memdb.client.failures import translated
from memdb.client.options import Pin
from memdb.client.statements import Statement
from memdb.embedders import Embedder
from memdb.schema import revision

T = TypeVar("T")
Pins = Sequence[tuple[str, int | None]]  # scopes, each with the max_event_id that it is read at

ATTEMPTS = 12


class AsyncRunner:
    """Statements on one connection."""

    def __init__(self, connection: AsyncConnection[Any]) -> None:
        # A cursor of our own ignores a lent connection's factories, and keeps our adapters out of it.
        self._cursor = AsyncCursor(connection, row_factory=tuple_row)
        wire.register(self._cursor.adapters)

    async def all(self, statement: Statement[T]) -> list[T]:
        if statement.parameters is None:
            await self._cursor.execute(statement.sql, prepare=False)
        else:
            await self._cursor.execute(statement.sql, statement.parameters, binary=True)
        return [statement.read(row) for row in await self._cursor.fetchall()] if self._cursor.rownumber == 0 else []

    async def one(self, statement: Statement[T]) -> T:
        return (await self.all(statement))[0]

    async def revision(self) -> str | None:
        if not await self.one(statements.script(revision.HAS_LEDGER)):
            return None
        return next(iter(await self.all(statements.script(revision.LEDGER))), None)


class AsyncRouter:
    """Chooses the server for a read. This one has no replica, and so no choice."""

    def reader(self, store: "AsyncStore", pins: Pins, prefix: str | None = None) -> "AsyncStore":
        """The store for one read of the scopes in `pins`, or of all those under a `prefix`."""
        return store

    def wrote(self, scope: str, event_id: int | None) -> None:
        """Later reads of the scope must see this event. None stands for the scope's head on the primary."""

    @contextmanager
    def transaction(self) -> Iterator["AsyncRouter"]:
        yield self

    async def close(self) -> None:
        pass


@dataclass
class AsyncStore:
    """What a database and its scopes share."""

    source: AsyncSource
    embedder: Embedder | None
    pin: Pin = field(default_factory=Pin.from_environment)
    schema_is_current: bool = False
    router: AsyncRouter = field(default_factory=AsyncRouter)

    def reader(self, pins: Pins = (), prefix: str | None = None) -> "AsyncStore":
        return self.router.reader(self, pins, prefix)

    async def all(self, statement: Statement[T]) -> list[T]:
        await self.require_schema()
        return await self.run(lambda runner: runner.all(statement), single=True)

    async def one(self, statement: Statement[T]) -> T:
        return (await self.all(statement))[0]

    async def require_schema(self) -> None:
        if not self.schema_is_current:
            revision.require_head(await self.run(AsyncRunner.revision, single=True))
            self.schema_is_current = True

    async def run(self, work: Callable[[AsyncRunner], Awaitable[T]], *, single: bool = False, join: bool = True) -> T:
        """Do `work` in a transaction of its own, or under a savepoint in the caller's, which an error leaves usable."""
        attempt = 0
        with translated():
            while True:
                async with self.source.connection(join) as connection:
                    ours = connection.info.transaction_status == TransactionStatus.IDLE
                    try:
                        if single and ours and connection.autocommit:
                            return await work(AsyncRunner(connection))
                        async with connection.transaction():
                            return await work(AsyncRunner(connection))
                    except (SerializationFailure, DeadlockDetected):
                        attempt += 1
                        if not ours or attempt == ATTEMPTS:
                            raise
                await bridge.async_pause(random.uniform(0, min(0.005 * 2**attempt, 1)))

    @asynccontextmanager
    async def transaction(self, *, keep: bool = True, join: bool = True) -> AsyncIterator["AsyncStore"]:
        with translated(), self.router.transaction() as router:
            async with self.source.connection(join) as connection, connection.transaction(force_rollback=not keep):
                source = AsyncConnectionSource(connection)
                try:
                    yield replace(self, source=source, router=router)
                finally:
                    source.expired = True  # The connection goes back to its pool, and to other people's transactions.
