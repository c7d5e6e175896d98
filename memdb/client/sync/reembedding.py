# Generated from ../aio/reembedding.py by `make generate`. Do not edit.
"""A change of the store's model: new vectors are staged beside the old ones, and then take their place."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from memdb._failures import located
from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_number
from memdb.client.statements import Statement
from memdb.client.sync.store import Runner, Store
from memdb.client.sync.upkeep import require_own_transactions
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


def reembed(store: Store, to: Embedder | str, progress: Progress | None, timeout: float) -> int:
    embedder = embedder_from(to)
    if embedder is None:
        raise InvalidInputError("there is no model to change to", "Name one, or pass an embedder.")
    timeout = _as_timeout(timeout)
    require_own_transactions(store, "reembed")
    dimensions = bridge.blocking(embedding.dimensions_of, embedder)
    change = Change(store, embedder, dimensions, progress, timeout)
    change.run()
    return change.embedded


def cancel(store: Store, timeout: float) -> str | None:
    timeout = _as_timeout(timeout)
    require_own_transactions(store, "cancel_reembed")
    name = _patiently(store, statements.scalar("_cancel_reembedding"), timeout)
    return None if name is None else str(name)


@dataclass
class Change:
    store: Store
    embedder: Embedder
    dimensions: int
    progress: Progress | None
    timeout: float
    embedded: int = 0

    def run(self) -> None:
        if not _patiently(self.store, self._step("_begin_reembedding"), self.timeout):
            return
        self._catch_up()
        # A search weighs a graph by the size that the catalogue gives it.
        _committed(self.store, statements.script("analyze memdb.next_vectors"))
        while not _persistently(self._finish, self.timeout):
            pass

    def _finish(self) -> bool:
        # The shorter the last round, the fewer cards are left for the switch.
        if self._catch_up() > BATCH:
            return False
        switched, embedded = self.store.run(self._switch, join=False)
        self.embedded += embedded
        return switched

    def _catch_up(self) -> int:
        """Stage the cards written so far, and return how many."""
        _patiently(self.store, self._step("_mirror_hnsw"), self.timeout)
        horizon = _patiently(self.store, statements.scalar("_committed_event_id"), self.timeout)
        earlier = total = count = 0
        if self.progress:
            for _, _, earlier, total in _committed(self.store, Statement(STATUS, None, tuple)):
                self.progress(earlier, total)
        while cards := _committed(self.store, _unstaged(horizon, BATCH)):
            # A transaction for each scope: one that held several could deadlock with a writer.
            for place, stage in self._staging(cards):
                with located(place):
                    _committed(self.store, stage)
            _committed(self.store, statements.scalar("_mark_staged", max_event_id=horizon))
            count += len(cards)
            self.embedded += len(cards)
            if self.progress:
                self.progress(min(earlier + count, total), total)
        return count

    def _switch(self, runner: Runner) -> tuple[bool, int]:
        """Whether it switched, and how many cards it embedded."""
        runner.all(_READ_COMMITTED)
        runner.all(statements.scalar("_hold_writers"))
        cards = runner.all(_unstaged(None, BATCH + 1))
        if len(cards) > BATCH:
            return False, 0
        for _, stage in self._staging(cards):
            runner.all(stage)
        return runner.one(self._step("_switch_embedder")), len(cards)

    def _staging(self, cards: list[Unstaged]) -> list[tuple[str, Statement[Any]]]:
        """Run the model. For each scope, how an error should name its cards, and the statement that stages them."""
        texts = [text for _, _, text in cards]
        vectors = bridge.blocking(embedding.document_vectors, self.embedder, texts, [None] * len(texts))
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


def _committed(store: Store, statement: Statement[T]) -> list[T]:
    def work(runner: Runner) -> list[T]:
        runner.all(_READ_COMMITTED)
        return runner.all(statement)

    return store.run(work, join=False)


def _patiently(store: Store, statement: Statement[T], timeout: float) -> T:
    [result] = _persistently(lambda: _committed(store, statement), timeout)
    return result


def _persistently(attempt: Callable[[], T], timeout: float) -> T:
    """Each attempt waits only briefly for its locks. Between two, those who queued behind it get their turn."""
    deadline = None
    while True:
        try:
            return attempt()
        except LockTimeoutError:
            deadline = deadline or time.monotonic() + timeout
            if time.monotonic() >= deadline:
                raise
        bridge.pause(RETRY_PAUSE)
