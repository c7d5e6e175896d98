"""Real conversations written and searched from Python, by memdb, LangGraph's store and mem0."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from benchmarks import datasets, harness
from benchmarks.speed import plots
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import megabytes, size_on_disk, vacuum
from benchmarks.speed.memories import LangGraph, Mem0, Memdb, Memory, Precomputed, Turn, spoken
from benchmarks.speed.timing import LATENCY_HEADER, SEARCH_HEADER, Score, Search, compare, interleave, times
from memdb.evaluation import Question

MEMDB, LANGGRAPH, MEM0 = "memdb", "LangGraph PostgresStore", "mem0 on pgvector"
OPENERS = {MEMDB: Memdb.open, LANGGRAPH: LangGraph.open, MEM0: Mem0.open}
WARM_UP_TURNS = 10


def run(bench: Bench) -> None:
    corpora = datasets.locomo(bench.data)[: bench.conversations]
    scopes = {f"conversation-{number:02}": corpus for number, corpus in enumerate(corpora)}
    turns = [(scope, turn) for scope, corpus in scopes.items() for turn in corpus.cards]
    questions = [(scope, question) for scope, corpus in scopes.items() for question in corpus.questions]
    embedder = Precomputed([spoken(turn) for _, turn in turns] + [question.text for _, question in questions])

    with empty_memories(bench, embedder) as (memories, _):
        write("One turn a call", memories, [(scope, [turn]) for scope, turn in turns])
    with empty_memories(bench, embedder) as (memories, addresses):
        write("One conversation a call", memories, [(scope, corpus.cards) for scope, corpus in scopes.items()])
        for address in addresses.values():
            vacuum(address)
        scores = compare({name: search(memory, questions) for name, memory in memories.items()})
        print_searches(scores, addresses)
    if bench.plots:
        title = f"LoCoMo, {len(turns):,} turns: median search from Python"
        plot = bench.plots / "speed-locomo.png"
        plots.draw(scores, lambda score: f"evidence recall@10 {score.wanted_found:.2f}", title, plot)


@contextmanager
def empty_memories(bench: Bench, embedder: Precomputed) -> Iterator[tuple[dict[str, Memory], dict[str, str]]]:
    """Each in a database of its own, and the addresses of those."""
    with ExitStack() as stack:
        addresses = {name: stack.enter_context(bench.databases.scratch()) for name in OPENERS}
        yield {name: stack.enter_context(OPENERS[name](addresses[name], embedder)) for name in OPENERS}, addresses


def write(title: str, memories: dict[str, Memory], calls: Sequence[tuple[str, list[Turn]]]) -> None:
    def writer(memory: Memory) -> Callable[[int], None]:
        return lambda number: memory.write(*calls[number])

    turns = [turn for _, batch in calls for turn in batch]
    for memory in memories.values():
        for turn in turns[:WARM_UP_TURNS]:
            memory.write("warm-up", [turn])
    timings = interleave({name: writer(memory) for name, memory in memories.items()}, len(calls))
    rates = {name: each.rate(len(turns)) for name, each in timings.items()}
    harness.print_table(
        [title, *LATENCY_HEADER, "Turns/s", "Rate against LangGraph's"],
        ([name, *timings[name].cells(), round(rate), times(rate, rates[LANGGRAPH])] for name, rate in rates.items()),
    )


def search(memory: Memory, questions: Sequence[tuple[str, Question]]) -> Search:
    asked = [(scope, question.text) for scope, question in questions]
    return Search(
        ask=lambda number: memory.search(*asked[number]),
        exact=[memory.exact_search(scope, text) for scope, text in asked],
        wanted=[question.ids for _, question in questions],
    )


def print_searches(scores: dict[str, Score], addresses: dict[str, str]) -> None:
    harness.print_table(
        ["Search", *SEARCH_HEADER, "Evidence recall@10", "p50 against LangGraph's", "p50 against mem0's", "Size, MB"],
        (
            [
                name,
                *score.cells(),
                score.wanted_found,
                *(times(score.timings.p50, scores[peer].timings.p50) for peer in (LANGGRAPH, MEM0)),
                megabytes(size_on_disk(addresses[name])),
            ]
            for name, score in scores.items()
        ),
    )
