"""Calls timed in turns, so that whatever else the machine does slows all of them alike."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypeVar

import numpy as np

Name = TypeVar("Name")

WARM_UP = 50

LATENCY_HEADER = ["p50, ms", "p99, ms"]
SEARCH_HEADER = [*LATENCY_HEADER, "Searches/s", "Recall@10 against exact"]


@dataclass
class Timings:
    seconds: list[float] = field(default_factory=list)

    @property
    def p50(self) -> float:
        return self.milliseconds(50)

    def milliseconds(self, percentile: int) -> float:
        return float(np.percentile(self.seconds, percentile)) * 1000

    def rate(self, items: int | None = None) -> float:
        """Calls a second, or items a second if the calls handled that many in all."""
        return (items or len(self.seconds)) / sum(self.seconds)

    def cells(self) -> list[object]:
        return [f"{self.p50:.2f}", f"{self.milliseconds(99):.2f}"] if self.seconds else [None, None]


def interleave(calls: Mapping[Name, Callable[[int], object]], count: int) -> dict[Name, Timings]:
    """Give each call the numbers below `count`, rotating who goes first."""
    names, timings = list(calls), {name: Timings() for name in calls}
    for number in range(count):
        first = number % len(names)
        for name in names[first:] + names[:first]:
            started = time.perf_counter()
            calls[name](number)
            timings[name].seconds.append(time.perf_counter() - started)
    return timings


@dataclass(frozen=True)
class Search:
    """One way to answer numbered queries with ids."""

    ask: Callable[[int], list[int]]
    exact: Sequence[Sequence[int]]  # what an exact scan answers, perhaps to the first queries only
    wanted: Sequence[Sequence[int]]  # the ids that each query is about


@dataclass(frozen=True)
class Score:
    timings: Timings
    recall: float
    wanted_found: float

    def cells(self) -> list[object]:
        return [*self.timings.cells(), round(self.timings.rate()), self.recall]


def compare(searches: Mapping[Name, Search]) -> dict[Name, Score]:
    count = min(len(search.wanted) for search in searches.values())
    answers: dict[Name, list[list[int]]] = {name: [[]] * count for name in searches}

    def asking(name: Name, offset: int) -> Callable[[int], None]:
        def ask(turn: int) -> None:
            number = (turn + offset) % count
            answers[name][number] = searches[name].ask(number)

        return ask

    # Each starts at another query, so that none finds its pages freshly read by the search before it.
    calls = {name: asking(name, place * count // len(searches)) for place, name in enumerate(searches)}
    interleave(calls, WARM_UP)
    timings = interleave(calls, count)
    return {
        name: Score(timings[name], recall(answers[name], search.exact), recall(answers[name], search.wanted))
        for name, search in searches.items()
    }


def recall(answers: Sequence[Sequence[int]], expected: Sequence[Sequence[int]]) -> float:
    pairs = zip(answers, expected, strict=False)
    return fmean(len(set(answer) & set(right)) / len(right) for answer, right in pairs if right)


def times(value: float, baseline: float) -> str:
    return f"{value / baseline:.2f}×"
