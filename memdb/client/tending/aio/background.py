"""What a database does in the background. Each process has its own: a forked child starts with nothing to do."""

from functools import partial

from memdb._process import PerProcess
from memdb.client.connections.aio.store import AsyncStore
from memdb.client.tending.aio.sleeper import AsyncSleeper
from memdb.client.tending.aio.uses import AsyncUses
from memdb.models.summarizers import Summarizer


class AsyncBackground:
    def __init__(self, store: AsyncStore, reinforce: bool = False, sleep: bool | Summarizer = False) -> None:
        self._reinforces, self._sleeps = reinforce, bool(sleep)
        # On a lent connection or session, only the caller may start a statement.
        self._uses = PerProcess(partial(AsyncUses, store, in_background=store.source.reconnects))
        self._sleeper = PerProcess(partial(AsyncSleeper, store, sleep if callable(sleep) else None))

    def after_call(self, scope: str, used_ids: list[int] | None = None) -> None:
        if self._reinforces and used_ids:
            self._uses.get().add(scope, used_ids)
        if self._sleeps:
            self._sleeper.get().notice(scope)

    async def flush(self, through: AsyncStore | None = None) -> None:
        if uses := self._uses.if_made():
            await uses.flush(through)

    async def close(self) -> None:
        if sleeper := self._sleeper.if_made():
            await sleeper.close()
        if uses := self._uses.if_made():
            await uses.close()
