"""One large scope searched now, in the past and under a pin, against indexes of only its live rows."""

from datetime import timedelta

import memdb
from benchmarks import harness
from benchmarks.speed import bare, plots, wire
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import megabytes, size_on_disk, table_sizes
from benchmarks.speed.loading import SCOPE
from benchmarks.speed.synthetic import LATEST, VERSIONS, valid_from
from benchmarks.speed.timing import SEARCH_HEADER, Score, compare, times
from benchmarks.speed.view import Questions, View

MIDDLE = VERSIONS // 2
BARE = "bare pgvector, live rows only"
PYTHON, SQL = "Python", "SQL"


def run(bench: Bench) -> None:
    live = bench.facts.cards(LATEST)
    bare_address = bench.databases.filled(f"bare_{bench.cards}", lambda empty: bare.load_pgvector(empty, live))
    scores = measure(bench, bare_address)
    harness.print_table(
        ["Search", "From", *SEARCH_HEADER, "Target in top 10", "p50 against bare"],
        (
            [name, via, *score.cells(), score.wanted_found, times(score.timings.p50, scores[BARE, via].timings.p50)]
            for (name, via), score in scores.items()
        ),
    )
    print_sizes(bench, bare_address)
    if bench.plots:
        from_python = {name: score for (name, via), score in scores.items() if via == PYTHON}
        title = f"{bench.cards:,} cards, {VERSIONS} versions of each fact: median search from Python"
        plots.draw(from_python, lambda score: f"recall@10 {score.recall:.3f}", title, bench.plots / "speed-scale.png")


def measure(bench: Bench, bare_address: str) -> dict[tuple[str, str], Score]:
    now, then = (Questions.about(bench.facts, version, bench.queries) for version in (LATEST, MIDDLE))
    with (
        memdb.connect(bench.store.address, embedder=None) as db,
        wire.connect(bench.store.address) as connection,
        bare.connect_pgvector(bare_address) as bare_connection,
    ):
        scope, past = db.scope(SCOPE), valid_from(MIDDLE) + timedelta(days=180)
        end_of_middle_round = max(card.id for card in scope.effective(as_of=past))
        views = {
            "now": View(scope, now),
            "past": View(scope, then, as_of=past),
            "pinned": View(scope, then, max_event_id=end_of_middle_round),
        }
        searches = {
            ("FAISS in process, live rows only", PYTHON): bare.faiss_in_process(bench.facts.vector_blocks(LATEST), now),
            (BARE, PYTHON): bare.pgvector_in_python(bare_connection, now),
            (BARE, SQL): bare.pgvector_in_sql(bare_connection, now),
        }
        for when, view in views.items():
            searches[f"memdb vector, {when}", PYTHON] = view.vector
            searches[f"memdb vector, {when}", SQL] = view.vector_in_sql(connection)
        for when, view in views.items():
            searches[f"memdb hybrid, {when}", PYTHON] = view.hybrid
            searches[f"memdb hybrid, {when}", SQL] = view.hybrid_in_sql(connection)
        return compare(searches)


def print_sizes(bench: Bench, bare_address: str) -> None:
    def row(name: str, size: int, indexes: int, cards: int) -> list[object]:
        return [name, megabytes(size), megabytes(indexes), round(size / cards)]

    def whole(name: str, address: str, cards: int) -> list[object]:
        return row(name, size_on_disk(address), sum(indexes for _, indexes in table_sizes(address).values()), cards)

    tables = table_sizes(bench.store.address).items()
    harness.print_table(
        ["On disk", "Size, MB", "Of that indexes, MB", "Bytes a card"],
        [
            whole(BARE, bare_address, bench.facts.count),
            whole("memdb, every version", bench.store.address, bench.cards),
            *(row(table, rows + indexes, indexes, bench.cards) for table, (rows, indexes) in tables),
        ],
    )
