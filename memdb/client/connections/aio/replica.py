"""Sends a read to a hot standby if that has replayed what the read must see, and otherwise to the primary."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Self, TypeVar

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from memdb._failures import translated
from memdb._log import kind_of, log
from memdb._process import PerProcess, current_process
from memdb.client import statements
from memdb.client.connections.aio.own_pool import AsyncOwnPool
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.client.connections.aio.source import AsyncSource
from memdb.client.connections.aio.store import AsyncReader, AsyncRouter, AsyncStore, Pins
from memdb.client.connections.replica_backlog import Backlog
from memdb.client.statements import Statement
from memdb.errors import ConnectionFailedError, DatabaseError, InvalidInputError, SerializationError

T = TypeVar("T")

RECONNECT_SECONDS = 10
# Left to itself, the network takes minutes to give up on a silent host.
IMPATIENCE = {"connect_timeout": 2, "tcp_user_timeout": 3000, "keepalives_idle": 1, "keepalives_interval": 1}

# A failed connection has no SQLSTATE, so only its words tell a mistake from an outage.
_WRONG_LOGIN = re.compile(r'(database|role) ".*" does not exist|authentication failed')
_HINT = "Name the same database on a streaming standby of the primary."

_IDENTITY = """
    select s.system_identifier as cluster, d.oid as database, d.datname::text as name,
           pg_is_in_recovery() as in_recovery, extract(epoch from pg_postmaster_start_time()) as started
    from pg_control_system() s, pg_database d where d.datname = current_database()
"""
_LOG_POSITION = """
    select case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_insert_lsn() end - '0/0'
"""
_HEADS = "select scope, memdb.head(scope) as head from unnest(:scopes) scope"


class AsyncReplica(AsyncRouter):
    def __init__(self, primary: AsyncStore, url: str, pool_size: int) -> None:
        self._primary = primary
        self._url = make_conninfo("", **IMPATIENCE | conninfo_to_dict(url))
        self._pool_size = pool_size
        self._backlogs = PerProcess(partial(_new_backlog, current_process()))
        self._standby: AsyncSource | None = None
        self._reconnect_at = 0.0

    @property
    def _backlog(self) -> Backlog:
        return self._backlogs.get()

    @classmethod
    async def open(cls, primary: AsyncStore, url: str, pool_size: int) -> Self:
        """A standby that is down is no reason not to start. One that follows some other database is."""
        replica = cls(primary, url, pool_size)
        try:
            await replica._connect()
        except ConnectionFailedError as error:
            if _WRONG_LOGIN.search(error.message):
                raise InvalidInputError(f"read_url is refused: {error.message}", _HINT) from error
            _warn(error)
        return replica

    def reader(self, store: AsyncStore, pins: Pins, prefix: str | None = None) -> AsyncStore:
        return AsyncReplicaReader(store, self, pins, prefix)

    def wrote(self, scope: str, event_id: int | None) -> None:
        self._backlog.add(scope, event_id)

    @contextmanager
    def transaction(self) -> Iterator[AsyncRouter]:
        router = AsyncTransactionRouter()
        try:
            yield router
        finally:
            # Any of its ids may have been rolled back, and the standby would never reach that one.
            for scope in router.scopes:
                self.wrote(scope, None)

    async def close(self) -> None:
        self._reconnect_at = math.inf
        await self._disconnect()

    async def try_read(self, statement: Statement[T], pins: Pins, prefix: str | None) -> list[T] | None:
        """The standby's answer, or None if the primary has to give it."""
        if not (standby := await self._connected()):
            return None
        try:
            return await _ask(standby, statement) if await self._has_caught_up(standby, pins, prefix) else None
        except DatabaseError as error:
            _warn(error)
            if isinstance(error, ConnectionFailedError) and standby is self._standby:
                self._reconnect_at = time.monotonic() + RECONNECT_SECONDS
                self._backlog.raise_barrier()  # A standby that restarts may come back with less than it had.
                await self._disconnect()
            return None

    async def _has_caught_up(self, standby: AsyncSource, pins: Pins, prefix: str | None) -> bool:
        # The writes come first: a barrier that goes up meanwhile takes them off the list.
        writes = self._backlog.writes_to((scope for scope, _ in pins), prefix)
        if not await self._has_passed_barrier(standby):
            return False
        if unknown := [scope for scope, mark in writes.items() if mark.position is None]:
            for scope, head in await self._primary.read(_heads(unknown)):
                writes[scope].position = head
        needs = [(scope, pin) for scope, pin in pins if pin and pin > self._backlog.head(scope)]
        needs += [(scope, mark.position or 0) for scope, mark in writes.items()]
        if not needs:
            return True
        heads = dict(await _ask(standby, _heads([scope for scope, _ in needs])))
        self._backlog.confirm(heads)
        return all(heads[scope] >= event_id for scope, event_id in needs)

    async def _has_passed_barrier(self, standby: AsyncSource) -> bool:
        if not (barrier := self._backlog.barrier):
            return True
        position = statements.script(_LOG_POSITION)
        if barrier.position is None:
            barrier.position = int((await self._primary.read(position))[0])
        [replayed] = await _ask(standby, position)
        if replayed < barrier.position:
            return False
        self._backlog.lift(barrier)
        return True

    async def _connected(self) -> AsyncSource | None:
        if not self._standby and time.monotonic() >= self._reconnect_at:
            try:
                await self._connect()
            except (DatabaseError, InvalidInputError) as error:
                _warn(error)
        return self._standby

    async def _connect(self) -> None:
        self._reconnect_at = time.monotonic() + RECONNECT_SECONDS  # first, so that other reads do not wait too
        with translated():
            standby = await AsyncOwnPool.open(self._url, self._pool_size)
        try:
            await self._require_same_database(standby)
        except BaseException:
            await standby.close()
            raise
        self._standby = standby

    async def _disconnect(self) -> None:
        standby, self._standby = self._standby, None
        if standby:
            await standby.close()

    async def _require_same_database(self, standby: AsyncSource) -> None:
        identity = statements.select(_IDENTITY, dict)
        ours = await self._primary.run(lambda runner: runner.one(identity), reads=True)
        [theirs] = await _ask(standby, identity)
        if theirs["cluster"] != ours["cluster"]:
            fault = (
                f"another cluster: its system identifier is {theirs['cluster']}, and the primary's is {ours['cluster']}"
            )
        elif theirs["database"] != ours["database"]:
            fault = f"another database: {theirs['name']!r}, where the primary's is {ours['name']!r}"
        elif not theirs["in_recovery"] and theirs["started"] != ours["started"]:
            fault = "a copy that no longer follows the primary"
        else:
            return
        raise InvalidInputError(f"read_url leads to {fault}", _HINT)


class AsyncReplicaReader(AsyncReader):
    def __init__(self, primary: AsyncStore, replica: AsyncReplica, pins: Pins, prefix: str | None) -> None:
        super().__init__(primary)
        self._replica: AsyncReplica | None = replica
        self._pins = pins
        self._prefix = prefix

    async def all(self, statement: Statement[T]) -> list[T]:
        await self._primary.require_schema()
        if self._replica and (rows := await self._replica.try_read(statement, self._pins, self._prefix)) is not None:
            return rows
        self._replica = None  # The next statement may ask about cards that only the primary has.
        return await self._primary.read(statement)


class AsyncTransactionRouter(AsyncRouter):
    """Reads stay in the transaction, and its writes count when it ends."""

    def __init__(self) -> None:
        self.scopes: set[str] = set()

    def wrote(self, scope: str, event_id: int | None) -> None:
        self.scopes.add(scope)


async def _ask(standby: AsyncSource, statement: Statement[T]) -> list[T]:
    """Once only: a store would retry a recovery conflict, as it does any serialisation failure."""
    with translated():
        async with standby.connection(join=False) as connection:
            return await AsyncRunner(connection).all(statement)


def _new_backlog(first_process: object) -> Backlog:
    backlog = Backlog()
    if current_process() is not first_process:  # A forked child has to see what its parent wrote.
        backlog.raise_barrier()
    return backlog


def _heads(scopes: list[str]) -> Statement[tuple[str, int]]:
    return statements.select(_HEADS, lambda row: (row["scope"], row["head"]), scopes=scopes)


def _warn(error: DatabaseError | InvalidInputError) -> None:
    is_about_the_server = isinstance(error, ConnectionFailedError | SerializationError | InvalidInputError)
    cause = error.message if is_about_the_server else kind_of(error)
    log.warning("reading from the primary, since the replica failed: %s", cause)
