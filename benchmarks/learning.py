"""Chats handed to `learn`: what search and `context` then find, how many false facts are taken, and what it costs."""

import html
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import fmean

import memdb
from benchmarks import changes, datasets, extractors, harness
from benchmarks.datasets import AboutAChange, Corpus, Stored
from memdb.models.extractors import extractor_from

PARTS = ("talk", "chats", "locomo", "false-facts", "cost")
FIGURES = ["First", "Top 5", "Changed: first", "Changed: only stale", "Answered", "In the context"]


def figures(db: memdb.Database, stored: list[Stored]) -> list[float]:
    """A hit is right if it is a turn that answers, or a fact from one."""
    marks: dict[str, list[bool]] = defaultdict(list)
    for each in stored:
        mem = db.scope(each.scope)
        cards = [event for event in mem.changes() if event.type == "card"]
        for question in (q for q in each.questions if isinstance(q, AboutAChange) and q.answerable):
            right, stale = (
                {card.id for card in cards if {card.id, *(card.sources or [])} & set(turns)}
                for turns in (question.ids, question.stale)
            )
            found = mem.recall(question.text, now=question.now)
            top = [hit.id for hit in found.candidates[:5]]
            is_first, is_found = bool(top) and top[0] in right, not right.isdisjoint(top)
            marks["First"].append(is_first)
            marks["Top 5"].append(is_found)
            if question.category == "changed":
                marks["Changed: first"].append(is_first)
                marks["Changed: only stale"].append(not is_found and not stale.isdisjoint(top))
            if question.category != "request":
                marks["Answered"].append(not found.abstained)
            context = html.unescape(mem.context(question.text, max_tokens=800, now=question.now))
            marks["In the context"].append(any(str(card.text) in context for card in cards if card.id in right))
    return [fmean(marks[name]) for name in FIGURES]


def evidence_in_top_ten(db: memdb.Database, stored: list[Stored], facts_count: bool) -> float:
    shares = []
    for scope, question in ((each.scope, question) for each in stored for question in each.questions):
        hits = db.scope(scope).search(question.text)
        found = {card_id for hit in hits for card_id in [hit.id, *hit.sources * facts_count]}
        shares.append(len(found.intersection(question.ids)) / len(question.ids))
    return fmean(shares)


def false_facts(db: memdb.Database, data: Path, extractor: memdb.Extractor) -> list[object]:
    """Memora's sessions that hold nothing to keep."""
    turns = facts = 0
    for file in sorted((data / "memora").glob("*.json")):
        for number, session in enumerate(datasets.read(file.parent, file.name)["sessions"]):
            if session["session_type"] == "no_memory":
                messages = [
                    {"role": "user" if turn["speaker"] == "user_agent" else "assistant", "content": turn["message"]}
                    for turn in session["conversation"]
                ]
                facts += len(db.scope(f"{file.stem}/{number}").learn(messages, extractor=extractor).facts)
                turns += sum(message["role"] == "user" for message in messages)
    return [turns, facts, 100 * facts / turns]


def cost(url: str | None) -> Iterator[list[object]]:
    """With the real embedder, and the two calls taking turns."""
    with harness.scratch_database(url) as address, memdb.connect(address) as db:
        db.scope("warm").learn([{"role": "user", "content": "I live in Porto, and I drive a Skoda."}])
        for name, chats, size in [("session", changes.talk()[::2], None), ("exchange", changes.talk()[1::2], 2)]:
            seconds = [0.0, 0.0]
            for number, chat in enumerate(chats):
                for thread, session in groupby(chat.cards, key=lambda turn: turn["thread"]):
                    turns = list(session)
                    for start in range(0, len(turns), size or len(turns)):
                        some, began = turns[start : start + (size or len(turns))], time.perf_counter()
                        db.scope(f"stored/{name}/{number}").add_messages(thread, some)
                        stored = time.perf_counter()
                        db.scope(f"learned/{name}/{number}").learn(some, thread=thread)
                        seconds = [seconds[0] + stored - began, seconds[1] + time.perf_counter() - stored]
            yield [f"One call for each {name}", *seconds, seconds[1] / seconds[0]]


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(PARTS)}")
    parser.add_argument("--extractor", default="local", help="local, or http://host/v1#model")
    parser.add_argument("--most", type=int, help="only this many conversations of a set")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    parts, extractor = arguments.parts or PARTS, extractor_from(arguments.extractor)
    with harness.scratch_store(arguments.url, reinforce=False) as db:

        def stored(name: str, corpora: list[Corpus]) -> list[Stored]:
            return datasets.store_all(db, name, corpora[: arguments.most])

        sets = {"talk": extractors.talk_replayed, "chats": extractors.chats_replayed}
        for name, replayed in ((name, sets[name]()) for name in parts if name in sets):
            readers = {"Turns alone": [Corpus(chat.cards, chat.questions) for chat in replayed]}
            readers |= {extractor.name: extractors.read_by(extractor, replayed), "Replayed facts": replayed}
            rows = ([reader, *figures(db, stored(f"{name}/{reader}", chats))] for reader, chats in readers.items())
            harness.print_table([name, *FIGURES], rows)
        if "locomo" in parts:
            talks = datasets.locomo(arguments.data)
            plain, learned = stored("plain", talks), stored("learned", extractors.read_by(extractor, talks))
            row = [evidence_in_top_ten(db, *run) for run in ((plain, False), (learned, True), (learned, False))]
            harness.print_table(["LoCoMo, turns alone", "Through learn", "… counting only turns"], [row])
        if "false-facts" in parts:
            harness.print_table(["Users' turns", "Facts", "In 100 turns"], [false_facts(db, arguments.data, extractor)])
    if "cost" in parts:
        harness.print_table(["Seconds", "add_messages", "learn", "Ratio"], cost(arguments.url))


if __name__ == "__main__":
    main()
