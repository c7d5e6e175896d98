"""What each kind of input costs at a tenth of its limit and at the limit. Linear cost is a ratio of 10 or less."""

import random
from collections.abc import Callable, Iterator
from itertools import count

import memdb
from benchmarks import datasets, harness
from benchmarks.speed.timing import interleave

RUNS = 5


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    turns = [turn["text"] for corpus in datasets.locomo(arguments.data) for turn in corpus.cards]
    with harness.scratch_database(arguments.url) as url, memdb.connect(url, embedder=None) as db:
        db.scope("read").remember_many({"text": turn} for turn in turns)
        harness.print_table(["Input", "Limit", "ms at a tenth", "ms at the limit", "Ratio"], rows(db, " ".join(turns)))


def rows(db: memdb.Database, prose: str) -> Iterator[list[object]]:
    reader, writer, keys = db.scope("read"), db.scope("write"), count()
    cards = writer.remember_many({"text": f"note {number}"} for number in range(1000))
    identifiers = " ".join(f"id_{random.Random(number).getrandbits(32):x}" for number in range(1000))
    calls: dict[tuple[str, int], Callable[[int], object]] = {
        ("text", 100_000): lambda size: writer.remember(prose[:size]),
        ("metadata", 1_000_000): lambda size: writer.remember(
            "x", metadata={f"{n:09}": n % 2 for n in range(size // 17)}
        ),
        ("value", 10_000_000): lambda size: writer.remember("x", value=["some words"] * (size // 15)),
        ("tags", 1000): lambda size: writer.remember("x", tags=list(map(str, range(size)))),
        ("sources", 1000): lambda size: writer.remember("x", sources=cards[:size]),
        ("links", 1000): lambda size: writer.remember("x", key=str(next(keys)), links=cards[:size]),
        ("query, in words", 10_000): lambda size: reader.search(prose[:size]),
        ("query, in identifiers", 10_000): lambda size: reader.search(identifiers[:size]),
        ("k", 1000): lambda size: reader.search("What did you really love about your great new friends?", k=size),
    }
    for (name, limit), call in calls.items():
        small, large = timed(call, limit)
        yield [name, f"{limit:,}", f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}"]


def timed(call: Callable[[int], object], limit: int) -> list[float]:
    timings = interleave({"tenth": lambda _: call(limit // 10), "whole": lambda _: call(limit)}, RUNS)
    return [each.p50 for each in timings.values()]


if __name__ == "__main__":
    main()
