"""What really differs between the two APIs. The generator turns each `async_name` into its `name`."""

import asyncio
import atexit
import contextvars
import threading
import time
import weakref
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from memdb._process import current_process

if TYPE_CHECKING:
    from psycopg_pool import AsyncConnectionPool, ConnectionPool

P = ParamSpec("P")
T = TypeVar("T")

Lock = threading.RLock
AsyncLock = asyncio.Lock
Semaphore = threading.Semaphore
AsyncSemaphore = asyncio.Semaphore

alchemy_classes = [
    *(("sqlalchemy", name) for name in ("Engine", "Connection")),
    *(("sqlalchemy.orm", name) for name in ("Session", "scoped_session")),
]
async_alchemy_classes = [
    ("sqlalchemy.ext.asyncio", name)
    for name in ("AsyncEngine", "AsyncConnection", "AsyncSession", "async_scoped_session")
]

pause = time.sleep
async_pause = asyncio.sleep


def blocking(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return work(*args, **kwargs)


async def async_blocking(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.to_thread(work, *args, **kwargs)


def acquire(semaphore: threading.Semaphore, timeout: float) -> bool:
    return semaphore.acquire(timeout=timeout)


async def async_acquire(semaphore: asyncio.Semaphore, timeout: float) -> bool:
    try:
        async with asyncio.timeout(timeout):
            return await semaphore.acquire()
    except TimeoutError:
        return False


class Job:
    """Work in the background, which does not keep the process alive. `at_exit` runs if the process ends first."""

    def __init__(self, work: Callable[[], None], at_exit: Callable[[], None] = lambda: None) -> None:
        self._at_exit = _in_this_process(at_exit)
        atexit.register(self._at_exit)
        self._thread = threading.Thread(target=self._run, args=(work,), name="memdb", daemon=True)
        self._thread.start()

    def stop(self, patience: float) -> None:
        """Give it so many seconds to end, and then cancel it."""
        self._thread.join(patience)
        self.cancel()

    def cancel(self) -> None:
        """A thread cannot be stopped: its work has to notice by itself."""
        atexit.unregister(self._at_exit)

    def _run(self, work: Callable[[], None]) -> None:
        try:
            work()
        finally:
            self.cancel()


class AsyncJob:
    """It ends with its event loop, so there is no moment for `at_exit`."""

    def __init__(self, work: Callable[[], Coroutine[Any, Any, None]], at_exit: object = None) -> None:
        self._task = asyncio.create_task(work(), name="memdb", context=contextvars.Context())

    async def stop(self, patience: float) -> None:
        await asyncio.wait([self._task], timeout=patience)
        self.cancel()
        await asyncio.wait([self._task], timeout=patience)  # for it to return its connection

    def cancel(self) -> None:
        self._task.cancel()


def driver_connection(connection: Any) -> Any:
    """The driver's connection under SQLAlchemy's."""
    return connection.connection.driver_connection


async def async_driver_connection(connection: Any) -> Any:
    return (await connection.get_raw_connection()).driver_connection


def close_with(owner: object, pool: "ConnectionPool[Any]") -> None:
    """A script that never closes its database should still exit at once and in silence."""
    weakref.finalize(owner, _in_this_process(pool.close))


def async_close_with(owner: object, pool: "AsyncConnectionPool[Any]") -> None:
    """The pool's tasks end with their event loop."""


def _in_this_process(cleanup: Callable[[], object]) -> Callable[[], object]:
    """A forked child inherits the handlers that run at exit, but what they clean up is its parent's."""
    process = current_process()
    return lambda: current_process() is process and cleanup()
