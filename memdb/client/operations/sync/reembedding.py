# Generated from ../aio/reembedding.py by `make generate`. Do not edit.
"""A change of the store's model: new vectors are staged beside the old ones, and then take their place."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from memdb._failures import located
from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_callback, as_number
from memdb.client.connections.sync.runner import Runner
from memdb.client.connections.sync.store import Store
from memdb.client.operations.sync.upkeep import require_own_transactions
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


def reembed(store: Store, to: Embedder | str, progress: Progress | None, timeout: float) -> int:
    embedder = embedder_from(to)
    if embedder is None:
        raise InvalidInputError("there is no model to change to", "Name one, or pass an embedder.")
    timeout = _as_timeout(timeout)
    require_own_transactions(store, "reembed")
    dimensions = bridge.blocking(embedding.dimensions_of, embedder)
    change = Change(store, embedder, dimensions, as_callback("progress", progress), timeout)
    change.run()
    return change.embedded


def cancel(store: Store, timeout: float) -> str | None:
    timeout = _as_timeout(timeout)
    require_own_transactions(store, "cancel_reembed")
    name = _patiently(store, _request("cancel"), timeout)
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
        if not _patiently(self.store, self._step("begin"), self.timeout):
            return
        self._catch_up()
        # A search weighs a graph by the size that the catalogue gives it.
        _committed(self.store, _request("analyze"))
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
        _patiently(self.store, self._step("mirror_hnsw"), self.timeout)
        horizon = _patiently(self.store, _request("committed_event_id"), self.timeout)
        earlier = total = count = 0
        if self.progress:
            for change in _committed(self.store, statements.request("lookup", "reembedding")):
                earlier, total = change["staged"], change["total"]
                self.progress(earlier, total)
        while cards := _committed(self.store, _unstaged(horizon, BATCH)):
            # A transaction for each scope: one that held several could deadlock with a writer.
            for place, stage in self._staging(cards):
                with located(place):
                    _committed(self.store, stage)
            _committed(self.store, _request("mark_staged", max_event_id=horizon))
            count += len(cards)
            self.embedded += len(cards)
            if self.progress:
                self.progress(min(earlier + count, total), total)
        return count

    def _switch(self, runner: Runner) -> tuple[bool, int]:
        """Whether it switched, and how many cards it embedded."""
        runner.all(_READ_COMMITTED)
        runner.all(_request("hold_writers"))
        cards = runner.all(_unstaged(None, BATCH + 1))
        if len(cards) > BATCH:
            return False, 0
        for _, stage in self._staging(cards):
            runner.all(stage)
        return runner.one(self._step("switch")), len(cards)

    def _staging(self, cards: list[Unstaged]) -> list[tuple[str, Statement[Any]]]:
        """Run the model. For each scope, how an error should name its cards, and the statement that stages them."""
        texts = [card["text"] for card in cards]
        vectors = bridge.blocking(embedding.document_vectors, self.embedder, texts, [None] * len(texts))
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
