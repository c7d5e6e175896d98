"""Has the writers of one scope wait in the process, where they hold no connection that a reader could use."""

import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from memdb.client import bridge
from memdb.errors import LockTimeoutError


@dataclass
class AsyncLine:
    """The writers of one scope."""

    turn: bridge.AsyncLock = field(default_factory=bridge.AsyncLock)
    timeout: LockTimeoutError | None = None
    timed_out_if_before: float = 0.0


class AsyncWriteQueue:
    """The database lets one writer into a scope at a time, so only one needs to wait there."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._lines: WeakValueDictionary[str, AsyncLine] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, scope: str) -> AsyncIterator[None]:
        with self._guard:
            line, arrived = self._lines.setdefault(scope, AsyncLine()), time.monotonic()
        async with line.turn:
            if line.timeout and arrived < line.timed_out_if_before:
                raise LockTimeoutError(line.timeout.message, line.timeout.hint)
            began = time.monotonic()
            try:
                yield
            except LockTimeoutError as timeout:
                # Those who waited through most of this share its end. Otherwise the tenth would wait ten timeouts.
                line.timeout = LockTimeoutError(timeout.message, timeout.hint)
                line.timed_out_if_before = (began + time.monotonic()) / 2
                raise
