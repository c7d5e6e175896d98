"""The connections that memdb opens itself. Each process has a pool of its own, so a forked child shares none."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, Self

from psycopg import AsyncConnection
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from memdb._process import PerProcess
from memdb.client import bridge
from memdb.client.arguments import as_integer
from memdb.client.connections.aio.runner import AsyncOwnConnection
from memdb.client.connections.aio.source import AsyncSource
from memdb.client.connections.inherited import keep_from_children
from memdb.errors import ConnectionFailedError, InvalidInputError, ServerError

# Left to itself, the network takes hours to report a server that has gone silent. A URL's own values win.
KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3, "tcp_user_timeout": 60_000}
RECONNECT_SECONDS = 0.5

StartServer = Callable[[], object] | None  # for the embedded server


class AsyncOwnPool(AsyncSource):
    """Writers get `size` connections. There is one more, so that reads go on while all of those wait for locks."""

    reconnects = True
    is_own = True

    def __init__(self, url: str, size: int, start_server: StartServer) -> None:
        defaults: dict[str, Any] = {"fallback_application_name": "memdb", **KEEPALIVES}
        self._url = make_conninfo("", **defaults | conninfo_to_dict(url) | {"client_encoding": "utf8"})
        self._size = size
        self._start_server = start_server
        self._pools = PerProcess(partial(_new_pool, self._url, size + 1, start_server))
        self._writers = PerProcess(partial(bridge.AsyncSemaphore, size))

    @classmethod
    async def open(cls, url: str, size: int, start_server: StartServer = None) -> Self:
        if as_integer("pool_size", size) < 1:
            raise InvalidInputError(f"pool_size is {size}", "Allow at least one connection.")
        source = cls(url, size, start_server)
        await source._require_server()
        await (await source._pool()).wait()
        return source

    @asynccontextmanager
    async def connection(self, join: bool, writes: bool = False) -> AsyncIterator[AsyncConnection[Any]]:
        pool, writers = await self._pool(), self._writers.get()
        if writes and not await bridge.async_acquire(writers, pool.timeout):
            raise await self._exhausted(pool)
        try:
            try:
                connection = await pool.getconn()
            except PoolTimeout as timeout:
                raise await self._exhausted(pool) from timeout
            try:
                yield connection
            finally:
                if pool is self._pools.if_made():  # The block may have forked.
                    await pool.putconn(connection)
        finally:
            if writes:
                writers.release()

    async def heal(self) -> None:
        if self._start_server:
            await bridge.async_blocking(self._start_server)
        await (await self._pool()).check()

    async def close(self) -> None:
        if pool := self._pools.if_made():
            await pool.close()

    async def _pool(self) -> AsyncConnectionPool[Any]:
        pool = self._pools.get()
        if pool.closed:
            await pool.open()
            bridge.async_close_with(self, pool)
        return pool

    async def _exhausted(self, pool: AsyncConnectionPool[Any]) -> ConnectionFailedError:
        await self._require_server()
        return ConnectionFailedError(
            f"all {self._size} connections stayed busy for {pool.timeout:g} s",
            "Raise pool_size, or make fewer calls at once.",
        )

    async def _require_server(self) -> None:
        """Raises the reason why there is no connection. A pool reports only a timeout."""
        await (await AsyncConnection.connect(self._url)).close()


def _new_pool(url: str, size: int, start_server: StartServer) -> AsyncConnectionPool[Any]:
    async def configure(connection: AsyncConnection[Any]) -> None:
        keep_from_children(connection)

    async def reconnect(pool: Any) -> None:
        """The pool has failed to connect. It tries again for as long as a call is waiting."""
        if pool.get_stats()["requests_waiting"]:
            if start_server:
                with suppress(ServerError):  # The call that waits will report that it cannot connect.
                    await bridge.async_blocking(start_server)
            await bridge.async_pause(RECONNECT_SECONDS)
            await pool.check()

    # The pool's own pauses double, so after a long outage it would sleep through the server's return.
    return AsyncConnectionPool(
        url,
        connection_class=AsyncOwnConnection,
        kwargs={"autocommit": True},
        min_size=1,
        max_size=size,
        num_workers=1,
        open=False,
        configure=configure,
        reconnect_timeout=0,
        reconnect_failed=reconnect,
    )
