"""Facts that change, stored without keys: is the right one first, in memdb and by plain cosine?"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

import memdb
from benchmarks import changes, datasets, harness, written
from benchmarks.datasets import AboutAChange, Corpus, Stored
from memdb.embedders import DEFAULT_MODEL
from memdb.evaluation import Question

SETS: dict[str, Callable[[Path], list[Corpus]]] = {
    "factconsolidation": changes.factconsolidation,
    "mquake": changes.mquake,
    "situatedqa": changes.situatedqa,
    "dyknow": changes.dyknow,
    "beam": changes.beam,
    "talk": lambda _: changes.talk(),
    "chats": lambda _: written.chats(),
    "replies": lambda _: written.replies(),
    "notes": lambda _: written.notes(),
    "notes-in-chats": lambda _: written.notes_in_chats(),
}
HEADER = ["Set", "Questions", "First", "Top 5", "Only stale", "Wrongly outdated", "Answered"]
BY_COSINE = ["First, by cosine", "Top 5, by cosine"]


def marks(question: Question, ids: Sequence[int]) -> list[bool]:
    """Whether a right card is first, whether one is in the top 5, and whether only a stale one is."""
    top, stale = set(ids[:5]), question.stale if isinstance(question, AboutAChange) else ()
    found = not top.isdisjoint(question.ids)
    return [bool(ids) and ids[0] in question.ids, found, not found and not top.isdisjoint(stale)]


def groups(question: Question) -> list[str]:
    has_changed = isinstance(question, AboutAChange) and question.stale
    return ["all", *["all that changed"] * bool(has_changed), *filter(None, [question.category])]


def rows(db: memdb.Database, embedder: memdb.Embedder, name: str, stored: list[Stored]) -> Iterator[list[object]]:
    scored: dict[str, list[list[bool]]] = defaultdict(list)
    for each in stored:
        mem = db.scope(each.scope)
        cards = list(mem.effective())
        vectors = np.array(embedder.embed_documents([card.text for card in cards]))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        for question in (question for question in each.questions if question.answerable):
            found = mem.recall(question.text, now=question.now)
            right = [hit for hit in found.candidates if hit.id in question.ids]
            wrongly_outdated = bool(right) and all(hit.outdated_by for hit in right) and found.period is None
            nearest = [cards[n].id for n in np.argsort(-vectors @ embedder.embed_query(question.text))[:5]]
            outcome = [*marks(question, [hit.id for hit in found.candidates]), wrongly_outdated, not found.abstained]
            for group in dict.fromkeys(groups(question)):
                scored[group].append(outcome + marks(question, nearest)[:2])
    for group, outcomes in sorted(scored.items(), key=lambda item: (not item[0].startswith("all"), item[0])):
        yield [f"{name}, {group}", len(outcomes), *map(fmean, zip(*outcomes, strict=True))]


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("sets", nargs="*", help=f"default: all of {', '.join(SETS)}")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a local embedder that needs no prefixes")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - SETS.keys():
        parser.error(f"no such set: {', '.join(unknown)}")
    embedder = harness.CachedEmbedder(arguments.model)
    with harness.scratch_store(arguments.url, reinforce=False, model=arguments.model) as db:
        harness.print_table(
            HEADER + BY_COSINE,
            (
                row
                for name in arguments.sets or SETS
                for row in rows(db, embedder, name, datasets.store_all(db, name, SETS[name](arguments.data)))
            ),
        )


if __name__ == "__main__":
    main()
