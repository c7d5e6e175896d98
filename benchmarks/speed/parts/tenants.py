"""Many small scopes beside the large one, against the same scopes in a database of their own."""

from itertools import islice

import numpy as np

import memdb
from benchmarks import harness
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import migrate
from benchmarks.speed.synthetic import Facts, Query, fact_of
from benchmarks.speed.timing import SEARCH_HEADER, Search, compare, times
from benchmarks.speed.vectors import Vectors, exact_nearest

CARDS_EACH = 50
ALONE, BESIDE = "alone", "beside the large scope"


def run(bench: Bench) -> None:
    # Other facts on the large scope's topics, so that its cards crowd round every query.
    facts = Facts(bench.cards, seed=2)

    def fill(address: str) -> None:
        migrate(address)
        with memdb.connect(address, embedder=None) as db:
            cards = facts.cards(0)
            for first in range(0, facts.count, CARDS_EACH):
                db.scope(scope_of(first)).remember_many(islice(cards, CARDS_EACH))

    alone = bench.databases.filled(f"tenants_alone_{bench.cards}", fill)
    beside = bench.databases.filled(f"tenants_beside_{bench.cards}", fill, copy_of=bench.store.address)
    queries, vectors = facts.queries(bench.queries, 0), np.vstack(list(facts.vector_blocks(0)))
    nearest = [nearest_in_scope(query, vectors) for query in queries]
    with memdb.connect(alone, embedder=None) as alone_db, memdb.connect(beside, embedder=None) as beside_db:
        stores = {ALONE: alone_db, BESIDE: beside_db}
        for db in stores.values():
            db.migrate()  # A kept store gets today's functions.
        scores = compare(
            {("vector", where): vector_search(db, queries, nearest) for where, db in stores.items()}
            | {("hybrid", where): hybrid_search(db, queries) for where, db in stores.items()}
        )
    harness.print_table(
        ["Search", f"{facts.count // CARDS_EACH:,} scopes of {CARDS_EACH} cards", *SEARCH_HEADER, "p50 against alone"],
        (
            [kind, where, *score.cells(), times(score.timings.p50, scores[kind, ALONE].timings.p50)]
            for (kind, where), score in scores.items()
        ),
    )


def scope_of(fact: int) -> str:
    return f"tenant/{fact // CARDS_EACH}"


def nearest_in_scope(query: Query, vectors: Vectors) -> list[int]:
    first = query.fact - query.fact % CARDS_EACH
    return list(first + exact_nearest(query.vector[None], [vectors[first : first + CARDS_EACH]])[0])


def vector_search(db: memdb.Database, queries: list[Query], nearest: list[list[int]]) -> Search:
    def ask(number: int) -> list[int]:
        query = queries[number]
        return facts_of(db.scope(scope_of(query.fact)).search("", embedding=query.vector, channels=["vector"]))

    return Search(ask, nearest, [[query.fact] for query in queries])


def hybrid_search(db: memdb.Database, queries: list[Query]) -> Search:
    def ask(number: int, exact_scan: bool = False) -> list[int]:
        query = queries[number]
        scope = db.scope(scope_of(query.fact))
        return facts_of(scope.search(query.text, embedding=query.vector, exact_scan=exact_scan))

    exact = [ask(number, exact_scan=True) for number in range(len(queries))]
    return Search(ask, exact, [[query.fact] for query in queries])


def facts_of(hits: list[memdb.Hit]) -> list[int]:
    return [fact_of(str(hit.key)) for hit in hits]
