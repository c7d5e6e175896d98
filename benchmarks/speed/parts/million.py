"""Ten times the cards, and one key with a very long history."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice

import memdb
from benchmarks import harness
from benchmarks.speed import bare
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import megabytes, size_on_disk
from benchmarks.speed.loading import LOAD_HEADER, SCOPE, Store, imported_store
from benchmarks.speed.synthetic import LATEST, VERSIONS, Draft, Facts, valid_from
from benchmarks.speed.timing import LATENCY_HEADER, SEARCH_HEADER, WARM_UP, compare, interleave, times
from benchmarks.speed.view import Questions, View

GROWTH = 10
BARE = "bare pgvector, live rows only"
CARDS_PER_HOT_VERSION = 10  # 10,000 versions at the default size


def run(bench: Bench) -> None:
    facts, hot_versions = Facts(bench.facts.count * GROWTH), bench.cards // CARDS_PER_HOT_VERSION
    size = facts.count * bench.rounds
    cards = chain(islice(facts.history(), size), hot_key(range(hot_versions)))
    store = imported_store(bench.databases, f"grown_{size}", cards)
    print_loads({bench.cards: bench.store, size + hot_versions: store})
    compare_searches(bench, facts, store)
    compare_writes(bench, facts, store, hot_versions)


def hot_key(versions: range) -> Iterator[Draft]:
    """Versions of one fact, a minute apart."""
    fact = Facts(1, seed=1)
    for version in versions:
        [text], [vector] = fact.block(0, version)
        yield Draft(text=text, key="hot", valid_from=valid_from(0) + timedelta(minutes=version), embedding=vector)


def print_loads(stores: dict[int, Store]) -> None:
    rows = []
    for cards, store in stores.items():
        size, load = size_on_disk(store.address), store.load.cells() if store.load else [cards, "reused", None, None]
        rows.append([*load, megabytes(size), round(size / cards)])
    harness.print_table([*LOAD_HEADER, "Size, MB", "Bytes a card"], rows)


def compare_searches(bench: Bench, facts: Facts, store: Store) -> None:
    live, size = facts.cards(bench.rounds - 1), facts.count * bench.rounds
    bare_address = bench.databases.filled(f"bare_grown_{facts.count}", lambda empty: bare.load_pgvector(empty, live))
    with (
        bare.connect_pgvector(bare_address) as bare_connection,
        memdb.connect(bench.store.address, embedder=None) as usual,
        memdb.connect(store.address, embedder=None) as grown,
    ):
        views = {
            bench.cards: View(usual.scope(SCOPE), Questions.about(bench.facts, LATEST, bench.queries)),
            size: View(grown.scope(SCOPE), Questions.about(facts, bench.rounds - 1, bench.queries)),
        }
        scores = compare(
            {("vector", cards): view.vector for cards, view in views.items()}
            | {("hybrid", cards): view.hybrid for cards, view in views.items()}
            | {(BARE, size): bare.pgvector_in_python(bare_connection, views[size].questions)}
        )
    p99 = {name: score.timings.milliseconds(99) for name, score in scores.items()}

    def against_bare(kind: str, cards: int) -> list[str]:
        return [
            times(scores[kind, cards].timings.p50, scores[BARE, size].timings.p50),
            times(p99[kind, cards], p99[BARE, size]),
        ]

    harness.print_table(
        ["Search", "Cards", *SEARCH_HEADER, "Target in top 10", "p50 against bare", "p99 against bare"],
        ([kind, cards, *s.cells(), s.wanted_found, *against_bare(kind, cards)] for (kind, cards), s in scores.items()),
    )


def compare_writes(bench: Bench, facts: Facts, store: Store, hot_versions: int) -> None:
    count = min(WARM_UP + bench.queries, facts.count)
    ordinary = iter(list(islice(facts.cards(VERSIONS), count)))
    hot = iter(list(hot_key(range(hot_versions, hot_versions + count))))
    with bench.databases.scratch(copy_of=store.address) as address, memdb.connect(address, embedder=None) as db:
        scope = db.scope(SCOPE)
        writes = {
            bench.rounds: lambda _: scope.remember(**next(ordinary)),
            hot_versions: lambda _: scope.remember(**next(hot)),
        }
        interleave(writes, WARM_UP)
        timings = interleave(writes, count - WARM_UP)
    harness.print_table(
        ["Write to a key with", *LATENCY_HEADER, "Writes/s", "p50 against ordinary"],
        (
            [f"{versions:,} versions", *each.cells(), round(each.rate()), times(each.p50, timings[bench.rounds].p50)]
            for versions, each in timings.items()
        ),
    )
