# Generated from ../aio/background.py by `make generate`. Do not edit.
"""What a database does in the background. Each process has its own: a forked child starts with nothing to do."""

from functools import partial

from memdb._process import PerProcess
from memdb.client.connections.sync.store import Store
from memdb.client.tending.sync.sleeper import Sleeper
from memdb.client.tending.sync.uses import Uses
from memdb.models.summarizers import Summarizer


class Background:
    def __init__(self, store: Store, reinforce: bool = False, sleep: bool | Summarizer = False) -> None:
        self._reinforces, self._sleeps = reinforce, bool(sleep)
        # On a lent connection or session, only the caller may start a statement.
        self._uses = PerProcess(partial(Uses, store, in_background=store.source.reconnects))
        self._sleeper = PerProcess(partial(Sleeper, store, sleep if callable(sleep) else None))

    def after_call(self, scope: str, used_ids: list[int] | None = None) -> None:
        if self._reinforces and used_ids:
            self._uses.get().add(scope, used_ids)
        if self._sleeps:
            self._sleeper.get().notice(scope)

    def flush(self, through: Store | None = None) -> None:
        if uses := self._uses.if_made():
            uses.flush(through)

    def close(self) -> None:
        if sleeper := self._sleeper.if_made():
            sleeper.close()
        if uses := self._uses.if_made():
            uses.close()
