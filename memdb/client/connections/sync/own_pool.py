# Generated from ../aio/own_pool.py by `make generate`. Do not edit.
"""The connections that memdb opens itself. Each process has a pool of its own, so a forked child shares none."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Self

from psycopg import Connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg_pool import ConnectionPool, PoolTimeout

from memdb._process import PerProcess
from memdb.client import bridge
from memdb.client.arguments import as_integer
from memdb.client.connections.inherited import keep_from_children
from memdb.client.connections.sync.runner import OwnConnection
from memdb.client.connections.sync.source import Source
from memdb.errors import ConnectionFailedError, InvalidInputError, ServerError

# Left to itself, the network takes hours to report a server that has gone silent. A URL's own values win.
KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3, "tcp_user_timeout": 60_000}
RECONNECT_SECONDS = 0.5

StartServer = Callable[[], object] | None  # for the embedded server


class OwnPool(Source):
    """Writers get `size` connections. There is one more, so that reads go on while all of those wait for locks."""

    reconnects = True
    is_own = True

    def __init__(self, url: str, size: int, start_server: StartServer) -> None:
        defaults: dict[str, Any] = {"fallback_application_name": "memdb", **KEEPALIVES}
        self._url = make_conninfo("", **defaults | conninfo_to_dict(url) | {"client_encoding": "utf8"})
        self._size = size
        self._start_server = start_server
        self._pools = PerProcess(partial(_new_pool, self._url, size + 1, start_server))
        self._writers = PerProcess(partial(bridge.Semaphore, size))

    @classmethod
    def open(cls, url: str, size: int, start_server: StartServer = None) -> Self:
        if as_integer("pool_size", size) < 1:
            raise InvalidInputError(f"pool_size is {size}", "Allow at least one connection.")
        source = cls(url, size, start_server)
        source._require_server()
        (source._pool()).wait()
        return source

    @contextmanager
    def connection(self, join: bool, writes: bool = False) -> Iterator[Connection[Any]]:
        pool, writers = self._pool(), self._writers.get()
        if writes and not bridge.acquire(writers, pool.timeout):
            raise self._exhausted(pool)
        try:
            try:
                connection = pool.getconn()
            except PoolTimeout as timeout:
                raise self._exhausted(pool) from timeout
            try:
                yield connection
            finally:
                if pool is self._pools.if_made():  # The block may have forked.
                    pool.putconn(connection)
        finally:
            if writes:
                writers.release()

    def heal(self) -> None:
        if self._start_server:
            bridge.blocking(self._start_server)
        (self._pool()).check()

    def close(self) -> None:
        if pool := self._pools.if_made():
            pool.close()

    def _pool(self) -> ConnectionPool[Any]:
        pool = self._pools.get()
        if pool.closed:
            pool.open()
            bridge.close_with(self, pool)
        return pool

    def _exhausted(self, pool: ConnectionPool[Any]) -> ConnectionFailedError:
        self._require_server()
        return ConnectionFailedError(
            f"all {self._size} connections stayed busy for {pool.timeout:g} s",
            "Raise pool_size, or make fewer calls at once.",
        )

    def _require_server(self) -> None:
        """Raises the reason why there is no connection. A pool reports only a timeout."""
        (Connection.connect(self._url)).close()


def _new_pool(url: str, size: int, start_server: StartServer) -> ConnectionPool[Any]:
    def configure(connection: Connection[Any]) -> None:
        keep_from_children(connection)

    def reconnect(pool: Any) -> None:
        """The pool has failed to connect. It tries again for as long as a call is waiting."""
        if pool.get_stats()["requests_waiting"]:
            if start_server:
                with suppress(ServerError):  # The call that waits will report that it cannot connect.
                    bridge.blocking(start_server)
            bridge.pause(RECONNECT_SECONDS)
            pool.check()

    # The pool's own pauses double, so after a long outage it would sleep through the server's return.
    return ConnectionPool(
        url,
        connection_class=OwnConnection,
        kwargs={"autocommit": True},
        min_size=1,
        max_size=size,
        num_workers=1,
        open=False,
        configure=configure,
        reconnect_timeout=0,
        reconnect_failed=reconnect,
    )
