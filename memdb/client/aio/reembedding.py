"""A change of the store's model: new vectors are staged beside the old ones, and then take their place."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from memdb._failures import located
from memdb.client import bridge, embedding, statements
from memdb.client.aio.store import AsyncRunner, AsyncStore
from memdb.client.aio.upkeep import require_own_transactions
from memdb.client.arguments import as_number
from memdb.client.statements import Statement
from memdb.errors import InvalidInputError, LockTimeoutError
from memdb.models.embedders import Embedder, embedder_from

T = TypeVar("T")
Progress = Callable[[int, int], object]
Unstaged = tuple[str, int, str]  # a card's scope, id and text

# Also the most cards that are embedded while writers wait for the switch.
BATCH = 64
RETRY_PAUSE = 0.5

STATUS = "select name, dimensions, staged, total from memdb._reembedding()"
_READ_COMMITTED = statements.script("set transaction isolation level read committed")


async def reembed(store: AsyncStore, to: Embedder | str, progress: Progress | None, timeout: float) -> int:
    embedder = embedder_from(to)
    if embedder is None:
        raise InvalidInputError("there is no model to change to", "Name one, or pass an embedder.")
    timeout = _as_timeout(timeout)
    await require_own_transactions(store, "reembed")
    dimensions = await bridge.async_blocking(embedding.dimensions_of, embedder)
    change = AsyncChange(store, embedder, dimensions, progress, timeout)
    await change.run()
    return change.embedded


async def cancel(store: AsyncStore, timeout: float) -> str | None:
    timeout = _as_timeout(timeout)
    await require_own_transactions(store, "cancel_reembed")
    name = await _patiently(store, statements.scalar("_cancel_reembedding"), timeout)
    return None if name is None else str(name)


@dataclass
class AsyncChange:
    store: AsyncStore
    embedder: Embedder
    dimensions: int
    progress: Progress | None
    timeout: float
    embedded: int = 0

    async def run(self) -> None:
        if not await _patiently(self.store, self._step("_begin_reembedding"), self.timeout):
            return
        await self._catch_up()
        # A search weighs a graph by the size that the catalogue gives it.
        await _committed(self.store, statements.script("analyze memdb.next_vectors"))
        while not await _persistently(self._finish, self.timeout):
            pass

    async def _finish(self) -> bool:
        # The shorter the last round, the fewer cards are left for the switch.
        if await self._catch_up() > BATCH:
            return False
        switched, embedded = await self.store.run(self._switch, join=False)
        self.embedded += embedded
        return switched

    async def _catch_up(self) -> int:
        """Stage the cards written so far, and return how many."""
        await _patiently(self.store, self._step("_mirror_hnsw"), self.timeout)
        horizon = await _patiently(self.store, statements.scalar("_committed_event_id"), self.timeout)
        earlier = total = count = 0
        if self.progress:
            for _, _, earlier, total in await _committed(self.store, Statement(STATUS, None, tuple)):
                self.progress(earlier, total)
        while cards := await _committed(self.store, _unstaged(horizon, BATCH)):
            # A transaction for each scope: one that held several could deadlock with a writer.
            for place, stage in await self._staging(cards):
                with located(place):
                    await _committed(self.store, stage)
            await _committed(self.store, statements.scalar("_mark_staged", max_event_id=horizon))
            count += len(cards)
            self.embedded += len(cards)
            if self.progress:
                self.progress(min(earlier + count, total), total)
        return count

    async def _switch(self, runner: AsyncRunner) -> tuple[bool, int]:
        """Whether it switched, and how many cards it embedded."""
        await runner.all(_READ_COMMITTED)
        await runner.all(statements.scalar("_hold_writers"))
        cards = await runner.all(_unstaged(None, BATCH + 1))
        if len(cards) > BATCH:
            return False, 0
        for _, stage in await self._staging(cards):
            await runner.all(stage)
        return await runner.one(self._step("_switch_embedder")), len(cards)

    async def _staging(self, cards: list[Unstaged]) -> list[tuple[str, Statement[Any]]]:
        """Run the model. For each scope, how an error should name its cards, and the statement that stages them."""
        texts = [text for _, _, text in cards]
        vectors = await bridge.async_blocking(embedding.document_vectors, self.embedder, texts, [None] * len(texts))
        ids: dict[str, list[int]] = defaultdict(list)
        flat: dict[str, list[float]] = defaultdict(list)
        for (scope, card_id, _), vector in zip(cards, vectors, strict=True):
            ids[scope].append(card_id)
            flat[scope].extend(vector)
        name = self.embedder.name
        return [
            (
                f"scope {scope!r}, cards {card_ids[0]} to {card_ids[-1]}",
                statements.scalar(
                    "_stage_vectors", scope=scope, card_ids=card_ids, embeddings=flat[scope], embedder=name
                ),
            )
            for scope, card_ids in ids.items()
        ]

    def _step(self, function: str) -> Statement[Any]:
        return statements.scalar(function, embedder=self.embedder.name, dimensions=self.dimensions)


def _unstaged(max_event_id: int | None, most: int) -> Statement[Any]:
    sql = "select scope, id, text from memdb._unstaged(:max_event_id, :most)"
    return statements.select(sql, tuple, max_event_id=max_event_id, most=most)


def _as_timeout(timeout: object) -> float:
    seconds = as_number("timeout", timeout)
    if not seconds >= 0:
        raise InvalidInputError(f"timeout is {seconds}", "Pass the seconds to keep trying for, or 0 for one try.")
    return seconds


async def _committed(store: AsyncStore, statement: Statement[T]) -> list[T]:
    async def work(runner: AsyncRunner) -> list[T]:
        await runner.all(_READ_COMMITTED)
        return await runner.all(statement)

    return await store.run(work, join=False)


async def _patiently(store: AsyncStore, statement: Statement[T], timeout: float) -> T:
    [result] = await _persistently(lambda: _committed(store, statement), timeout)
    return result


async def _persistently(attempt: Callable[[], Awaitable[T]], timeout: float) -> T:
    """Each attempt waits only briefly for its locks. Between two, those who queued behind it get their turn."""
    deadline = None
    while True:
        try:
            return await attempt()
        except LockTimeoutError:
            deadline = deadline or time.monotonic() + timeout
            if time.monotonic() >= deadline:
                raise
        await bridge.async_pause(RETRY_PAUSE)
