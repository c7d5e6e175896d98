# Generated from ../aio/replica.py by `make generate`. Do not edit.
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
from memdb.client.connections.replica_backlog import Backlog
from memdb.client.connections.sync.own_pool import OwnPool
from memdb.client.connections.sync.runner import Runner
from memdb.client.connections.sync.source import Source
from memdb.client.connections.sync.store import Pins, Reader, Router, Store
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


class Replica(Router):
    def __init__(self, primary: Store, url: str, pool_size: int) -> None:
        self._primary = primary
        self._url = make_conninfo("", **IMPATIENCE | conninfo_to_dict(url))
        self._pool_size = pool_size
        self._backlogs = PerProcess(partial(_new_backlog, current_process()))
        self._standby: Source | None = None
        self._reconnect_at = 0.0

    @property
    def _backlog(self) -> Backlog:
        return self._backlogs.get()

    @classmethod
    def open(cls, primary: Store, url: str, pool_size: int) -> Self:
        """A standby that is down is no reason not to start. One that follows some other database is."""
        replica = cls(primary, url, pool_size)
        try:
            replica._connect()
        except ConnectionFailedError as error:
            if _WRONG_LOGIN.search(error.message):
                raise InvalidInputError(f"read_url is refused: {error.message}", _HINT) from error
            _warn(error)
        return replica

    def reader(self, store: Store, pins: Pins, prefix: str | None = None) -> Store:
        return ReplicaReader(store, self, pins, prefix)

    def wrote(self, scope: str, event_id: int | None) -> None:
        self._backlog.add(scope, event_id)

    @contextmanager
    def transaction(self) -> Iterator[Router]:
        router = TransactionRouter()
        try:
            yield router
        finally:
            # Any of its ids may have been rolled back, and the standby would never reach that one.
            for scope in router.scopes:
                self.wrote(scope, None)

    def close(self) -> None:
        self._reconnect_at = math.inf
        self._disconnect()

    def try_read(self, statement: Statement[T], pins: Pins, prefix: str | None) -> list[T] | None:
        """The standby's answer, or None if the primary has to give it."""
        if not (standby := self._connected()):
            return None
        try:
            return _ask(standby, statement) if self._has_caught_up(standby, pins, prefix) else None
        except DatabaseError as error:
            _warn(error)
            if isinstance(error, ConnectionFailedError) and standby is self._standby:
                self._reconnect_at = time.monotonic() + RECONNECT_SECONDS
                self._backlog.raise_barrier()  # A standby that restarts may come back with less than it had.
                self._disconnect()
            return None

    def _has_caught_up(self, standby: Source, pins: Pins, prefix: str | None) -> bool:
        # The writes come first: a barrier that goes up meanwhile takes them off the list.
        writes = self._backlog.writes_to((scope for scope, _ in pins), prefix)
        if not self._has_passed_barrier(standby):
            return False
        if unknown := [scope for scope, mark in writes.items() if mark.position is None]:
            for scope, head in self._primary.read(_heads(unknown)):
                writes[scope].position = head
        needs = [(scope, pin) for scope, pin in pins if pin and pin > self._backlog.head(scope)]
        needs += [(scope, mark.position or 0) for scope, mark in writes.items()]
        if not needs:
            return True
        heads = dict(_ask(standby, _heads([scope for scope, _ in needs])))
        self._backlog.confirm(heads)
        return all(heads[scope] >= event_id for scope, event_id in needs)

    def _has_passed_barrier(self, standby: Source) -> bool:
        if not (barrier := self._backlog.barrier):
            return True
        position = statements.script(_LOG_POSITION)
        if barrier.position is None:
            barrier.position = int((self._primary.read(position))[0])
        [replayed] = _ask(standby, position)
        if replayed < barrier.position:
            return False
        self._backlog.lift(barrier)
        return True

    def _connected(self) -> Source | None:
        if not self._standby and time.monotonic() >= self._reconnect_at:
            try:
                self._connect()
            except (DatabaseError, InvalidInputError) as error:
                _warn(error)
        return self._standby

    def _connect(self) -> None:
        self._reconnect_at = time.monotonic() + RECONNECT_SECONDS  # first, so that other reads do not wait too
        with translated():
            standby = OwnPool.open(self._url, self._pool_size)
        try:
            self._require_same_database(standby)
        except BaseException:
            standby.close()
            raise
        self._standby = standby

    def _disconnect(self) -> None:
        standby, self._standby = self._standby, None
        if standby:
            standby.close()

    def _require_same_database(self, standby: Source) -> None:
        identity = statements.select(_IDENTITY, dict)
        ours = self._primary.run(lambda runner: runner.one(identity), reads=True)
        [theirs] = _ask(standby, identity)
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


class ReplicaReader(Reader):
    def __init__(self, primary: Store, replica: Replica, pins: Pins, prefix: str | None) -> None:
        super().__init__(primary)
        self._replica: Replica | None = replica
        self._pins = pins
        self._prefix = prefix

    def all(self, statement: Statement[T]) -> list[T]:
        self._primary.require_schema()
        if self._replica and (rows := self._replica.try_read(statement, self._pins, self._prefix)) is not None:
            return rows
        self._replica = None  # The next statement may ask about cards that only the primary has.
        return self._primary.read(statement)


class TransactionRouter(Router):
    """Reads stay in the transaction, and its writes count when it ends."""

    def __init__(self) -> None:
        self.scopes: set[str] = set()

    def wrote(self, scope: str, event_id: int | None) -> None:
        self.scopes.add(scope)


def _ask(standby: Source, statement: Statement[T]) -> list[T]:
    """Once only: a store would retry a recovery conflict, as it does any serialisation failure."""
    with translated():
        with standby.connection(join=False) as connection:
            return Runner(connection).all(statement)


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
