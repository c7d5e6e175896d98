"""The ways to search synthetic facts in memdb, each with the answers that it should give."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Self

import numpy as np

import memdb
from benchmarks.speed import wire
from benchmarks.speed.synthetic import Facts, Query, key_of
from benchmarks.speed.timing import Search
from benchmarks.speed.vectors import Vectors, exact_nearest

# A hybrid search's exact answers come from the server, which is slow to scan a large scope.
EXACT_HYBRID_QUERIES = 100

_SEARCH = """
    select id, text
    from memdb.search(%s, %s, embedding => %b, as_of => %s, max_event_id => %s, channels => {channels})
"""


@dataclass(frozen=True)
class Questions:
    """Queries, and the facts that numpy finds nearest to each."""

    queries: list[Query]
    nearest_facts: list[list[int]]

    @classmethod
    def about(cls, facts: Facts, version: int, count: int) -> Self:
        return cls.among(facts.vector_blocks(version), facts.queries(count, version))

    @classmethod
    def among(cls, visible: Iterable[Vectors], queries: list[Query]) -> Self:
        return cls(queries, exact_nearest(np.stack([query.vector for query in queries]), visible).tolist())


@dataclass
class View:
    """A scope at one reading of the two clocks."""

    scope: memdb.Scope
    questions: Questions
    as_of: datetime | None = None
    max_event_id: int | None = None

    @cached_property
    def vector(self) -> Search:
        exact = [self._card_ids(facts) for facts in self.questions.nearest_facts]
        return Search(self._ask_vector, exact, self._wanted)

    @cached_property
    def hybrid(self) -> Search:
        checked = range(min(EXACT_HYBRID_QUERIES, len(self.questions.queries)))
        return Search(self._ask_hybrid, [self._ask_hybrid(number, exact_scan=True) for number in checked], self._wanted)

    def vector_in_sql(self, connection: wire.Connection) -> Search:
        return self._in_sql(self.vector, connection, "'{vector}'", with_text=False)

    def hybrid_in_sql(self, connection: wire.Connection) -> Search:
        return self._in_sql(self.hybrid, connection, "null", with_text=True)

    def _ask_vector(self, number: int) -> list[int]:
        vector = self.questions.queries[number].vector
        hits = self.scope.search(
            "", embedding=vector, channels=["vector"], as_of=self.as_of, max_event_id=self.max_event_id
        )
        return [hit.id for hit in hits]

    def _ask_hybrid(self, number: int, exact_scan: bool = False) -> list[int]:
        query = self.questions.queries[number]
        hits = self.scope.search(
            query.text, embedding=query.vector, as_of=self.as_of, max_event_id=self.max_event_id, exact_scan=exact_scan
        )
        return [hit.id for hit in hits]

    def _in_sql(self, search: Search, connection: wire.Connection, channels: str, with_text: bool) -> Search:
        sql, clocks = _SEARCH.format(channels=channels), (self.as_of, self.max_event_id)
        parameters = [
            (self.scope.name, query.text if with_text else "", wire.as_real_array(query.vector), *clocks)
            for query in self.questions.queries
        ]
        return replace(search, ask=lambda number: wire.fetch_ids(connection, sql, parameters[number]))

    @cached_property
    def _wanted(self) -> list[list[int]]:
        return [self._card_ids([query.fact]) for query in self.questions.queries]

    def _card_ids(self, facts: list[int]) -> list[int]:
        return [self._id_by_key[key_of(fact)] for fact in facts]

    @cached_property
    def _id_by_key(self) -> dict[str | None, int]:
        return {card.key: card.id for card in self.scope.effective(as_of=self.as_of, max_event_id=self.max_event_id)}
