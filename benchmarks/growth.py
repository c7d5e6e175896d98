"""Every public operation at two sizes, the second ten times the first. Linear cost is a ratio of 10 or less."""

import random
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any

import numpy as np

import memdb
from benchmarks import datasets, harness
from benchmarks.speed.vectors import DIMENSIONS, Vectors

Timed = tuple[str, float]
START = datetime(2020, 1, 1, tzinfo=UTC)


class RandomVectors:
    """Stands in for a model, whose time would hide the database's."""

    name, dimensions = "random", DIMENSIONS

    def embed_query(self, text: str) -> Vectors:
        return np.random.default_rng(list(text.encode()[-64:])).standard_normal(DIMENSIONS, np.float32)

    def embed_documents(self, texts: list[str]) -> list[Vectors]:
        return [self.embed_query(text) for text in texts]


def once(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def typical(call: Callable[[], object]) -> float:
    return median(once(call) for _ in range(7))


class Operations:
    """Each group fills a store of its own with `size` cards, and yields milliseconds."""

    def __init__(self, db: memdb.Database, size: int, lines: list[str]) -> None:
        self.db, self.mem, self.size = db, db.scope("scope"), size
        self.lines = [f"{lines[n % len(lines)]} {n}" for n in range(size)]

    def facts(self) -> Iterator[Timed]:
        mem, question = self.mem, "What did Melanie paint at the lake?"
        cards = [{"text": line, "key": f"key/{n}"} for n, line in enumerate(self.lines)]
        yield "`remember_many`", once(lambda: mem.remember_many(cards))
        first, second = (card.id for card in mem.list_cards(k=2).items)
        steady: dict[str, Callable[[], object]] = {
            "`recall`, straight after the load": lambda: mem.recall(question),
            "`recall` of a past date": lambda: mem.recall(question, as_of=datetime.now(UTC) - timedelta(seconds=0.5)),
            '`recall` of "the"': lambda: mem.recall("the"),
            "`why_not`": lambda: mem.why_not(first, question),
            "`context`": lambda: mem.context(question),
            "`profile`": mem.profile,
            "`get`": lambda: mem.get("key/7"),
            "`history`": lambda: mem.history("key/7"),
            "`head`": mem.head,
            "`list_cards`": mem.list_cards,
            "`list_keys`": mem.list_keys,
            "`find_text`": lambda: mem.find_text("sunrise"),
            "`remember`": lambda: mem.remember(f"Version {random.random()}", key="key/7"),
            "`link`": lambda: mem.link(first, second, weight=random.random()),
            "`graph`": lambda: mem.graph([first]),
            "`reinforce`": lambda: mem.reinforce([first]),
            "`status`": lambda: mem.status(first),
            "`feedback`": lambda: mem.feedback(first, 1),
            "`valence`": lambda: mem.valence(first),
            "`effective`": lambda: list(mem.effective()),
            "`changes`": lambda: list(mem.changes()),
            "`stats`": lambda: self.db.stats(mem.name),
        }
        yield from ((name, typical(call)) for name, call in steady.items())
        yield "`retract`", once(lambda: mem.retract(second))
        yield "`forget`", once(lambda: mem.forget("key/8"))
        yield "`erase_key`", once(lambda: mem.erase_key("key/9"))
        yield "`verify`", once(self.db.verify)
        yield "`maintain`", once(self.db.maintain)
        yield "`erase_scope`", once(mem.erase_scope)

    def versions(self) -> Iterator[Timed]:
        days = list(range(self.size // 2))
        orders = {"in order": days, "in reverse": days[::-1], "shuffled": random.Random(1).sample(days, len(days))}
        for name, order in orders.items():
            mem = self.db.scope(name)
            cards = [{"text": self.lines[n], "key": "hot", "valid_from": START + timedelta(hours=n)} for n in order]
            yield f"Versions of one key, {name}", once(lambda: mem.remember_many(cards))  # noqa: B023
            yield f"`verify` of versions {name}", once(lambda: self.db.verify(mem.name))  # noqa: B023
        yield "`history` of them", typical(lambda: mem.history("hot"))
        yield "`erase_key` of them", once(lambda: mem.erase_key("hot"))

    def conversation(self) -> Iterator[Timed]:
        mem = self.mem
        turns = [{"role": ("user", "assistant")[n % 2], "content": line} for n, line in enumerate(self.lines)]
        yield "`add_messages`", once(lambda: mem.add_messages("chat", turns))
        yield "`learn` of them all", once(lambda: mem.learn(extractor=EveryTenthTurn()))

        def one_more() -> object:
            turn = {"role": "user", "content": f"One more, {random.random()}"}
            return mem.learn([turn], thread="chat", extractor=EveryTenthTurn())

        yield "`learn` of one more turn", typical(one_more)
        yield "`recall` with windows", typical(lambda: mem.recall("What did I paint at the lake?", window=7))
        yield "`list_threads`", typical(mem.list_threads)
        yield "`erase_thread`", once(lambda: mem.erase_thread("chat"))

    def notes(self) -> Iterator[Timed]:
        model, count = RandomVectors(), self.size // 2
        # Every other note is one of five that say the same.
        vectors = [model.embed_query(f"note {n}" if n % 2 else f"repeat {n // 10}") for n in range(count)]
        self.mem.remember_many({"text": line, "embedding": v} for line, v in zip(self.lines, vectors, strict=False))
        yield "`sleep`", once(self.mem.sleep)

    def documents(self) -> Iterator[Timed]:
        shapes = {
            "short sections": "".join(f"# Part {n}\n\n{line}\n\n" for n, line in enumerate(self.lines[::3])),
            "paragraphs": "\n\n".join(self.lines),
            "one paragraph": " ".join(self.lines),
        }
        for name, text in shapes.items():
            documents = self.db.scope(name).documents
            yield f"`documents.index` of {name}", once(lambda: documents.index_text("book", text))  # noqa: B023
        yield "… again, with a new start", once(lambda: documents.index_text("book", f"A foreword.\n\n{text}"))
        yield "`documents.read`", typical(lambda: documents.read("book"))
        yield "`documents.match`", typical(lambda: documents.match("sunrise"))
        yield "`documents.delete`", once(lambda: documents.delete("book"))

    def scopes(self) -> Iterator[Timed]:
        for number, line in enumerate(self.lines[::2]):
            self.db.scope(f"user {number}").remember(line)
        yield "`scopes`, of half as many scopes as cards", typical(self.db.scopes)
        yield "`stats` of them", once(self.db.stats)
        yield "`recall` in one of them", typical(lambda: self.db.scope("user 7").recall("What did Melanie paint?"))


class EveryTenthTurn:
    name = "every tenth turn"

    def extract(self, lesson: memdb.Lesson) -> list[dict[str, Any]]:
        said = [(turn.id, turn.text.removeprefix("user: ")) for turn in lesson.turns if turn.text.startswith("user: ")]
        return [{"source": id_, "quote": text, "key": f"fact/{id_}", "text": text} for id_, text in said[::5]]


GROUPS = ("facts", "versions", "conversation", "notes", "documents", "scopes")


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("groups", nargs="*", help=f"default: all of {', '.join(GROUPS)}")
    parser.add_argument("--cards", type=int, default=10_000, help="the larger size")
    parser.add_argument("--rounds", type=int, default=3, help="at each size, of which the median counts")
    parser.add_argument("--no-embedder", action="store_true", help="to leave out the cost of the HNSW indexes")
    arguments = parser.parse_intermixed_args()
    sizes = (arguments.cards // 10, arguments.cards)
    embedder = None if arguments.no_embedder else RandomVectors()
    lines = [turn["text"] for corpus in datasets.locomo(arguments.data) for turn in corpus.cards]

    def measure(group: str, size: int) -> dict[str, float]:
        with (
            harness.scratch_database(arguments.url) as url,
            memdb.connect(url, embedder=embedder, reinforce=False) as db,
        ):
            return dict(getattr(Operations(db, size, lines), group)())

    def rows() -> Iterator[list[object]]:
        for group in arguments.groups or GROUPS:
            # The sizes take turns, because a shared core's speed drifts by more than the ratios that matter here.
            rounds = [[measure(group, size) for size in sizes] for _ in range(arguments.rounds)]
            for name in rounds[0][0]:
                small, large = (median(times[name] for times in at_size) for at_size in zip(*rounds, strict=True))
                yield [name, f"{small:,.1f}", f"{large:,.1f}", f"{large / small:.1f}"]

    harness.print_table(["Operation", *(f"ms at {size:,}" for size in sizes), "Ratio"], rows())


if __name__ == "__main__":
    main()
