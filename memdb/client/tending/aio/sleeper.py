"""Runs sleep in the background."""

import logging
import math
import threading
import time
from contextlib import suppress
from dataclasses import replace

from memdb._log import kind_of, log
from memdb.client import bridge, statements
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.connections.aio.store import AsyncStore
from memdb.client.pin import Pin
from memdb.client.tending.aio import insights
from memdb.errors import AccessDeniedError, MemdbError, ReadOnlyError
from memdb.models.summarizers import Summarizer

LOOK_SECONDS = 300.0  # between asking whether a scope's sleep is due
CLOSING_SECONDS = 1.0  # for a pass under way to end


class AsyncSleeper:
    """Runs sleep on the scopes in use, one at a time. The database says when one is due, and in which process."""

    def __init__(self, store: AsyncStore, summarizer: Summarizer | None) -> None:
        self._store = store
        self._summarizer = summarizer
        self._guard = threading.Lock()
        self._looked_at: dict[str, float] = {}
        self._queue: list[str] = []
        self._claimed: str | None = None
        self._is_closed = False
        self._job: bridge.AsyncJob | None = None

    def notice(self, scope: str) -> None:
        with self._guard:
            if time.monotonic() - self._looked_at.get(scope, -math.inf) >= LOOK_SECONDS:
                self._looked_at[scope] = time.monotonic()
                self._queue.append(scope)
                self._job = self._job or bridge.AsyncJob(self._work_off_queue, at_exit=self.close)

    async def close(self) -> None:
        """A slow pass is given up. Each insight is a transaction, and the next process to look does the rest."""
        with self._guard:
            self._is_closed, job = True, self._job
        if job:
            await job.stop(CLOSING_SECONDS)
        scope, self._claimed = self._claimed, None
        if scope:
            with suppress(MemdbError):
                await self._ask("release_pass", scope)

    async def _work_off_queue(self) -> None:
        while scope := self._next_scope():
            try:
                with suppress(ReadOnlyError, AccessDeniedError):
                    await self._pass(scope)
            except MemdbError as error:
                level = logging.DEBUG if self._is_closed else logging.WARNING
                log.log(level, "a pass of sleep failed with %s; see `memdb doctor`", kind_of(error))
            self._claimed = None

    def _next_scope(self) -> str | None:
        with self._guard:
            if self._queue and not self._is_closed:
                return self._queue.pop(0)
            self._job = None
            return None

    async def _pass(self, scope: str) -> None:
        if not await self._ask("claim_pass", scope):
            return
        self._claimed = scope
        try:
            made = await insights.sleep(AsyncScopedStore(self._store, scope, Pin()), False, None, self._summarizer)
        except MemdbError as error:
            await self._ask("end_pass", scope, reason=error.message)
            raise
        await self._ask("end_pass", scope)
        log.info("a pass of sleep made %d insights", len(made))

    async def _ask(self, name: str, scope: str, **arguments: object) -> bool:
        request = statements.request("tend", name, scope=scope, **arguments)
        return bool(await self._store.one(replace(request, scope=None)))  # None of these takes the scope's lock.
