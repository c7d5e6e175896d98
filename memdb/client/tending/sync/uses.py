# Generated from ../aio/uses.py by `make generate`. Do not edit.
"""Records in the background which cards `recall` has returned."""

import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from memdb._log import kind_of, log
from memdb.client import bridge, statements
from memdb.client.connections.sync.store import Store
from memdb.errors import (
    AccessDeniedError,
    ConnectionFailedError,
    LockTimeoutError,
    MemdbError,
    ReadOnlyError,
    SerializationError,
)

GATHER_SECONDS = 5.0
RETRY_SECONDS = 300.0  # after a scope has turned out not to be writable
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
        if time.monotonic() - self._refused_at.get(scope, -math.inf) < RETRY_SECONDS:
            return
        with self._guard:
            self._pending.setdefault(scope, Counter()).update(card_ids)
            if self._in_background and not self._job:
                self._job = bridge.Job(self._record_while_there_are_any, at_exit=self._try_flush)

    def flush(self, through: Store | None = None) -> None:
        """Uses that a busy scope or a lost connection keeps out stay for the next time, and the error is raised."""
        with self._turn:
            failure = None
            for scope in list(self._pending):
                with self._guard:
                    uses = self._pending.pop(scope)
                card_ids = [card_id for card_id, times in uses.items() for _ in range(min(times, MOST_USES))]
                store = through if through and scope in through.locked_scopes else self._store.holder_of(scope)
                request = statements.request("tend", "record_uses", scope=scope, card_ids=card_ids)
                try:
                    store.one(replace(request, scope=None))  # It does not queue behind a writer.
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
