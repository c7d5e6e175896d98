"""Every key superseded twice with no vacuum, so that the index is left full of dead entries."""

import time
from itertools import islice

import psycopg

import memdb
from benchmarks import harness
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import megabytes, size_on_disk
from benchmarks.speed.loading import SCOPE
from benchmarks.speed.synthetic import LATEST, Facts
from benchmarks.speed.timing import SEARCH_HEADER, compare, times
from benchmarks.speed.view import Questions, View

ROUNDS = 2
CARDS_PER_COMMIT = 100
FRESH, CHURNED = "as loaded", "superseded twice"


def run(bench: Bench) -> None:
    with bench.databases.scratch(copy_of=bench.store.address) as address:
        stop_autovacuum(address)
        with memdb.connect(bench.store.address, embedder=None) as fresh, memdb.connect(address, embedder=None) as db:
            seconds = sum(supersede(db.scope(SCOPE), bench.facts, LATEST + 1 + n) for n in range(ROUNDS))
            views = {
                FRESH: View(fresh.scope(SCOPE), Questions.about(bench.facts, LATEST, bench.queries)),
                CHURNED: View(db.scope(SCOPE), Questions.about(bench.facts, LATEST + ROUNDS, bench.queries)),
            }
            scores = compare(
                {("vector", state): view.vector for state, view in views.items()}
                | {("hybrid", state): view.hybrid for state, view in views.items()}
            )
        sizes = {FRESH: size_on_disk(bench.store.address), CHURNED: size_on_disk(address)}
    written = ROUNDS * bench.facts.count
    print(f"\n{written:,} new versions, {CARDS_PER_COMMIT} a commit, at {written / seconds:.0f} a second.")
    harness.print_table(
        ["Search", "Store", *SEARCH_HEADER, "p50 against as loaded", "Size, MB"],
        (
            [kind, state, *s.cells(), times(s.timings.p50, scores[kind, FRESH].timings.p50), megabytes(sizes[state])]
            for (kind, state), s in scores.items()
        ),
    )


def stop_autovacuum(address: str) -> None:
    with psycopg.connect(address) as connection:
        # A partitioned table holds no rows, and refuses the setting.
        tables = "select oid::regclass::text from pg_class where relnamespace = 'memdb'::regnamespace and relkind = 'r'"
        for (table,) in connection.execute(tables).fetchall():
            connection.execute(f"alter table {table} set (autovacuum_enabled = off)")


def supersede(scope: memdb.Scope, facts: Facts, version: int) -> float:
    """Write one version of every fact, and return the seconds that memdb took."""
    cards, seconds = facts.cards(version), 0.0
    while batch := list(islice(cards, CARDS_PER_COMMIT)):
        started = time.perf_counter()
        scope.remember_many(batch)
        seconds += time.perf_counter() - started
    return seconds
