"""Wide vectors: the usual graph against one of their signs, whose candidates are then scored exactly."""

from contextlib import ExitStack

import numpy as np
import psycopg

import memdb
from benchmarks import harness
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import megabytes, migrate
from benchmarks.speed.loading import SCOPE
from benchmarks.speed.synthetic import Facts, Query
from benchmarks.speed.timing import SEARCH_HEADER, compare, times
from benchmarks.speed.vectors import DIMENSIONS
from benchmarks.speed.view import Questions, View

WIDTH = 1024
USUAL, QUANTIZED = "half precision", "quantized"


def run(bench: Bench) -> None:
    facts = Facts(bench.cards // 10)
    # A rotation into more dimensions keeps every cosine, and so the exact answers.
    widen = np.linalg.qr(np.random.default_rng(0).standard_normal((WIDTH, DIMENSIONS))).Q.astype(np.float32)
    narrow = Questions.about(facts, 0, bench.queries)
    questions = Questions([Query(q.text, widen @ q.vector, q.fact) for q in narrow.queries], narrow.nearest_facts)

    with ExitStack() as stack:
        usual = stack.enter_context(bench.databases.scratch())
        migrate(usual)
        with memdb.connect(usual, embedder=None) as db:
            db.scope(SCOPE).remember_many({**card, "embedding": widen @ card["embedding"]} for card in facts.cards(0))
            db.maintain()
        addresses = {USUAL: usual, QUANTIZED: stack.enter_context(bench.databases.scratch(copy_of=usual))}
        stores = {name: stack.enter_context(memdb.connect(url, embedder=None)) for name, url in addresses.items()}
        stores[QUANTIZED].maintain(quantize=True)
        scores = compare({name: View(db.scope(SCOPE), questions).vector for name, db in stores.items()})
        harness.print_table(
            [f"{facts.count:,} vectors of {WIDTH:,} dimensions", *SEARCH_HEADER, "p50 against usual", "Graph, MB"],
            (
                [name, *score.cells(), times(score.timings.p50, scores[USUAL].timings.p50), graph_size(addresses[name])]
                for name, score in scores.items()
            ),
        )


def graph_size(address: str) -> str:
    with psycopg.connect(address) as connection:
        [(size,)] = connection.execute("select pg_relation_size('memdb.live_graph')")
    return megabytes(size)
