"""Many clients in the large scope: only reading, against reading with some writing."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

import memdb
from benchmarks import harness
from benchmarks.speed import wire
from benchmarks.speed.bench import Bench
from benchmarks.speed.loading import SCOPE
from benchmarks.speed.pgbench import Traffic
from benchmarks.speed.synthetic import LATEST, VERSIONS, fact_of, valid_from
from benchmarks.speed.timing import SEARCH_HEADER, compare, times
from benchmarks.speed.vectors import Vectors
from benchmarks.speed.view import Questions, View

CLIENTS = (8, 32)
WRITE_PERCENT = 5
READ_ONLY, MIXED = "read-only", f"{WRITE_PERCENT}% writes"

# pgbench cannot make a vector, so its clients take theirs from tables.
READ = r"""
\set number random(0, {last_query})
select hit.id, hit.text
from queries q, memdb.search('{scope}', q.text, embedding => q.embedding) hit
where q.number = :number;
"""
WRITE = """
select memdb.remember('{scope}', w.text, key => w.key, embedding => w.embedding, valid_from => now())
from writes w where w.number = (select nextval('next_write') % {facts});
"""
HEADER = [
    "Clients",
    "Load",
    "Calls/s",
    "Against read-only",
    "Read p50, ms",
    "Read p99, ms",
    "Write p50, ms",
    "Write p99, ms",
    "Errors",
    "Readers seen waiting for a lock",
]


def run(bench: Bench) -> None:
    with bench.databases.scratch(copy_of=bench.store.address) as address:
        prepare(bench, address)
        harness.print_table(HEADER, (row for clients in CLIENTS for row in measure(bench, address, clients)))
        check_recall(bench, address)


def prepare(bench: Bench, address: str) -> None:
    """The queries, and a next version of every fact."""
    tables: dict[str, Iterable[tuple[str | None, str, Vectors]]] = {
        "queries": ((None, query.text, query.vector) for query in bench.facts.queries(bench.queries, LATEST)),
        "writes": ((card["key"], card["text"], card["embedding"]) for card in bench.facts.cards(VERSIONS)),
    }
    with wire.connect(address) as connection:
        connection.execute("create sequence next_write minvalue 0")
        for table, rows in tables.items():
            connection.execute(f"create table {table} (number int primary key, key text, text text, embedding real[])")
            connection.cursor().executemany(
                f"insert into {table} values (%s, %s, %s, %b)",
                ((number, key, text, wire.as_real_array(vector)) for number, (key, text, vector) in enumerate(rows)),
            )
            connection.execute(f"vacuum analyze {table}")


def measure(bench: Bench, address: str, clients: int) -> Iterable[list[object]]:
    read = READ.format(scope=SCOPE, last_query=bench.queries - 1)
    write = WRITE.format(scope=SCOPE, facts=bench.facts.count)
    scripts = {READ_ONLY: {read: 100}, MIXED: {read: 100 - WRITE_PERCENT, write: WRITE_PERCENT}}
    Traffic().burst(address, scripts[READ_ONLY], clients, bench.seconds)  # a warm-up
    traffic = {load: Traffic() for load in scripts}
    # In this order, a steady drift favours neither.
    for load in (READ_ONLY, MIXED, MIXED, READ_ONLY):
        traffic[load].burst(address, scripts[load], clients, bench.seconds)
    for load, each in traffic.items():
        rate, waits = fmean(each.rates), f"{each.readers_seen_waiting} of {each.readers_seen}"
        ratio = times(rate, fmean(traffic[READ_ONLY].rates))
        yield [clients, load, round(rate), ratio, *each.reads.cells(), *each.writes.cells(), each.errors, waits]


def check_recall(bench: Bench, address: str) -> None:
    with memdb.connect(address, embedder=None) as db:
        scope, visible = db.scope(SCOPE), np.vstack(list(bench.facts.vector_blocks(LATEST)))
        rewritten = [fact_of(str(card.key)) for card in scope.effective() if card.valid_from > valid_from(LATEST)]
        visible[rewritten] = np.vstack(list(bench.facts.vector_blocks(VERSIONS)))[rewritten]
        view = View(scope, Questions.among([visible], bench.facts.queries(bench.queries, LATEST)))
        scores = compare({"vector": view.vector, "hybrid": view.hybrid})
    harness.print_table(
        [f"One client, after {len(rewritten):,} keys were superseded", *SEARCH_HEADER],
        ([kind, *score.cells()] for kind, score in scores.items()),
    )
