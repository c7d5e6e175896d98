# Generated from ../aio/chores.py by `make generate`. Do not edit.
"""What a database does in the background: it records the use of cards and, if asked, runs sleep."""

import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from memdb._log import kind_of, log
from memdb.client import bridge, statements
from memdb.client.options import Pin
from memdb.client.sync.store import Store
from memdb.client.sync.tending import Tending
from memdb.errors import (
    AccessDeniedError,
    ConnectionFailedError,
    LockTimeoutError,
    MemdbError,
    ReadOnlyError,
    SerializationError,
)
from memdb.models.summarizers import Summarizer

GATHER_SECONDS = 5.0
LOOK_SECONDS = 300.0  # between asking whether a scope's sleep is due, or whether it has become writable
CLOSING_SECONDS = 1.0  # for a pass under way to end
MOST_USES = 100  # of one card in one batch: strength has long stopped growing


class Uses:
    """Gathers what `recall` returns, and appends it to the journal in batches. Safe to share."""

    def __init__(self, store: Store, in_background: bool) -> None:
        self._store = store
        self._in_background = in_background
        self._guard = threading.Lock()
        self._turn = bridge.Lock()
        self._pending: dict[str, Counter[int]] = {}
        self._refused_at: dict[str, float] = {}
        self._job: bridge.Job | None = None

    def add(self, scope: str, card_ids: Iterable[int]) -> None:
        if time.monotonic() - self._refused_at.get(scope, -math.inf) < LOOK_SECONDS:
            return
        with self._guard:
            self._pending.setdefault(scope, Counter()).update(card_ids)
            if self._in_background and not self._job:
                self._job = bridge.Job(self._record_while_there_are_any, at_exit=self._try_flush)

    def flush(self) -> None:
        """Uses that a busy scope or a lost connection keeps out stay for the next time, and the error is raised."""
        with self._turn:
            failure = None
            for scope in list(self._pending):
                with self._guard:
                    uses = self._pending.pop(scope)
                card_ids = [card_id for card_id, times in uses.items() for _ in range(min(times, MOST_USES))]
                try:
                    self._store.one(statements.scalar("_record_uses", scope=scope, card_ids=card_ids))
                except (ReadOnlyError, AccessDeniedError):
                    self._refused_at[scope] = time.monotonic()
                except (LockTimeoutError, SerializationError, ConnectionFailedError) as error:
                    self.add(scope, card_ids)
                    failure = error
            if failure:
                raise failure

    def close(self) -> None:
        if self._in_background:
            self._in_background = False
            self._try_flush()
            if self._job:
                self._job.cancel()

    def _record_while_there_are_any(self) -> None:
        while self._in_background:
            bridge.pause(GATHER_SECONDS)
            if self._in_background:
                self._try_flush()
            with self._guard:
                if not self._pending:
                    self._job = None
                    return

    def _try_flush(self) -> None:
        try:
            self.flush()
        except MemdbError as error:
            level = logging.DEBUG if isinstance(error, LockTimeoutError) else logging.INFO
            log.log(level, "the use of cards was not recorded: %s", kind_of(error))


class Sleeper:
    """Runs sleep on the scopes in use, one at a time. The database says when one is due, and in which process."""

    def __init__(self, store: Store, summarizer: Summarizer | None) -> None:
        self._store = store
        self._summarizer = summarizer
        self._guard = threading.Lock()
        self._looked_at: dict[str, float] = {}
        self._queue: list[str] = []
        self._claimed: str | None = None
        self._is_closed = False
        self._job: bridge.Job | None = None

    def notice(self, scope: str) -> None:
        with self._guard:
            if time.monotonic() - self._looked_at.get(scope, -math.inf) >= LOOK_SECONDS:
                self._looked_at[scope] = time.monotonic()
                self._queue.append(scope)
                self._job = self._job or bridge.Job(self._work_off_queue, at_exit=self.close)

    def close(self) -> None:
        """A slow pass is given up. Each insight is a transaction, and the next process to look does the rest."""
        with self._guard:
            self._is_closed, job = True, self._job
        if job:
            job.stop(CLOSING_SECONDS)
        scope, self._claimed = self._claimed, None
        if scope:
            with suppress(MemdbError):
                self._store.one(statements.scalar("_release_pass", scope=scope))

    def _work_off_queue(self) -> None:
        while scope := self._next_scope():
            try:
                with suppress(ReadOnlyError, AccessDeniedError):
                    self._pass(scope)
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

    def _pass(self, scope: str) -> None:
        if not self._store.one(statements.scalar("_claim_pass", scope=scope)):
            return
        self._claimed = scope
        try:
            insights = Tending(self._store, scope, Pin()).sleep(summarizer=self._summarizer)
        except MemdbError as error:
            self._store.one(statements.scalar("_end_pass", scope=scope, reason=error.message))
            raise
        self._store.one(statements.scalar("_end_pass", scope=scope, reason=None))
        log.info("a pass of sleep made %d insights", len(insights))


class Chores:
    def __init__(self, uses: Uses | None = None, sleeper: Sleeper | None = None) -> None:
        self._uses = uses
        self._sleeper = sleeper

    def after_call(self, scope: str, used_ids: list[int] | None = None) -> None:
        if self._uses and used_ids:
            self._uses.add(scope, used_ids)
        if self._sleeper:
            self._sleeper.notice(scope)

    def flush(self) -> None:
        if self._uses:
            self._uses.flush()

    def close(self) -> None:
        if self._sleeper:
            self._sleeper.close()
        if self._uses:
            self._uses.close()
