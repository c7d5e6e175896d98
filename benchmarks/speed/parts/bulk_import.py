"""`memdb import` against binary COPY and an HNSW build of the same rows."""

from benchmarks import harness
from benchmarks.speed import bare
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import megabytes, size_on_disk, vacuum
from benchmarks.speed.loading import LOAD_HEADER, Load, import_cards
from benchmarks.speed.timing import times


def run(bench: Bench) -> None:
    ours, our_size = memdb_load(bench)
    with bench.databases.scratch() as address:
        theirs = bare.load_pgvector(address, bench.facts.history())
        vacuum(address)
        their_size = size_on_disk(address)
    rows = [("memdb import", ours, our_size), ("COPY and an HNSW build", theirs, their_size)]
    harness.print_table(
        ["Load", *LOAD_HEADER, "Size, MB", "Time against bare"],
        ([name, *load.cells(), megabytes(size), times(load.seconds, theirs.seconds)] for name, load, size in rows),
    )


def memdb_load(bench: Bench) -> tuple[Load, int]:
    """The load of the shared store and its size. If an earlier run loaded that, those of a new one."""
    if bench.store.load:
        return bench.store.load, size_on_disk(bench.store.address)
    with bench.databases.scratch() as address:
        load = import_cards(address, bench.facts.history())
        vacuum(address)
        return load, size_on_disk(address)
