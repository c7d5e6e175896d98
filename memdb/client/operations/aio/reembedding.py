"""A change of the store's model: new vectors are staged beside the old ones, and then take their place."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from memdb._failures import located
from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_callback, as_number
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.client.connections.aio.store import AsyncStore
from memdb.client.operations.aio.upkeep import require_own_transactions
from memdb.client.statements import Statement
from memdb.errors import InvalidInputError, LockTimeoutError
from memdb.models.embedders import Embedder, embedder_from

T = TypeVar("T")
Progress = Callable[[int, int], object]
Unstaged = dict[str, Any]  # a card's scope, id and text

# Also the most cards that are embedded while writers wait for the switch.
BATCH = 64
RETRY_PAUSE = 0.5

_READ_COMMITTED = statements.script("set transaction isolation level read committed")


async def reembed(store: AsyncStore, to: Embedder | str, progress: Progress | None, timeout: float) -> int:
    embedder = embedder_from(to)
    if embedder is None:
        raise InvalidInputError("there is no model to change to", "Name one, or pass an embedder.")
    timeout = _as_timeout(timeout)
    await require_own_transactions(store, "reembed")
    dimensions = await bridge.async_blocking(embedding.dimensions_of, embedder)
    change = AsyncChange(store, embedder, dimensions, as_callback("progress", progress), timeout)
    await change.run()
    return change.embedded


async def cancel(store: AsyncStore, timeout: float) -> str | None:
    timeout = _as_timeout(timeout)
    await require_own_transactions(store, "cancel_reembed")
    name = await _patiently(store, _request("cancel"), timeout)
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
        if not await _patiently(self.store, self._step("begin"), self.timeout):
            return
        await self._catch_up()
        # A search weighs a graph by the size that the catalogue gives it.
        await _committed(self.store, _request("analyze"))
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
        await _patiently(self.store, self._step("mirror_hnsw"), self.timeout)
        horizon = await _patiently(self.store, _request("committed_event_id"), self.timeout)
        earlier = total = count = 0
        if self.progress:
            for change in await _committed(self.store, statements.request("lookup", "reembedding")):
                earlier, total = change["staged"], change["total"]
                self.progress(earlier, total)
        while cards := await _committed(self.store, _unstaged(horizon, BATCH)):
            # A transaction for each scope: one that held several could deadlock with a writer.
            for place, stage in await self._staging(cards):
                with located(place):
                    await _committed(self.store, stage)
            await _committed(self.store, _request("mark_staged", max_event_id=horizon))
            count += len(cards)
            self.embedded += len(cards)
            if self.progress:
                self.progress(min(earlier + count, total), total)
        return count

    async def _switch(self, runner: AsyncRunner) -> tuple[bool, int]:
        """Whether it switched, and how many cards it embedded."""
        await runner.all(_READ_COMMITTED)
        await runner.all(_request("hold_writers"))
        cards = await runner.all(_unstaged(None, BATCH + 1))
        if len(cards) > BATCH:
            return False, 0
        for _, stage in await self._staging(cards):
            await runner.all(stage)
        return await runner.one(self._step("switch")), len(cards)

    async def _staging(self, cards: list[Unstaged]) -> list[tuple[str, Statement[Any]]]:
        """Run the model. For each scope, how an error should name its cards, and the statement that stages them."""
        texts = [card["text"] for card in cards]
        vectors = await bridge.async_blocking(embedding.document_vectors, self.embedder, texts, [None] * len(texts))
        by_scope: dict[str, dict[int, object]] = defaultdict(dict)
        for card, vector in zip(cards, vectors, strict=True):
            by_scope[card["scope"]][card["id"]] = vector
        return [
            (
                f"scope {scope!r}, cards {min(made)} to {max(made)}",
                _request(
                    "stage",
                    scope=scope,
                    card_ids=list(made),
                    embeddings=list(made.values()),
                    embedder=self.embedder.name,
                ),
            )
            for scope, made in by_scope.items()
        ]

    def _step(self, name: str) -> Statement[Any]:
        return _request(name, embedder=self.embedder.name, dimensions=self.dimensions)


def _request(name: str, /, **arguments: Any) -> Statement[Any]:
    return statements.request("reembed", name, **arguments)


def _unstaged(max_event_id: int | None, most: int) -> Statement[Any]:
    return _request("unstaged", max_event_id=max_event_id, most=most)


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
