"""What the weights are fitted on."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import memdb
from benchmarks import abstention, changes, datasets, extractors, written
from benchmarks.datasets import Corpus


@dataclass(frozen=True)
class FittingSet:
    """Sets of one `family` share their texts or their author, and so are left out together."""

    name: str
    family: str
    corpora: list[Corpus]
    has_vectors: bool = True
    # For rank: how much the set counts, the k of its recall, and whether any version of a fact is as good as another.
    weight: float = 0
    k: int = 1
    any_version: bool = False
    # For evidence: the least shares of answerable questions to answer, and of the others to refuse.
    floors: tuple[float, float] | None = None


def for_rank(data: Path) -> list[FittingSet]:
    locomo, talk, chats = datasets.locomo(data), changes.talk(), written.chats()
    russian = [datasets.xquad(data, "ru")[0]]
    local = memdb.LocalExtractor()
    learned = [
        FittingSet("Talk, learned", "Talk", extractors.read_by(local, talk), weight=0.8, k=2),
        FittingSet("Talk, replayed", "Talk", extractors.talk_replayed(), weight=0.8, k=2),
        FittingSet("Written chats, learned", "Written", extractors.read_by(local, chats), weight=1, k=2),
        FittingSet("Written chats, replayed", "Written", extractors.chats_replayed(), weight=0.4, k=2),
        FittingSet("LoCoMo, learned", "LoCoMo", extractors.read_by(local, _thinned(locomo, 2)), weight=1.5, k=10),
    ]
    return [
        *learned,
        FittingSet("LoCoMo", "LoCoMo", locomo, weight=4, k=10),
        FittingSet("LoCoMo, no embedder", "LoCoMo", _thinned(locomo, 3), has_vectors=False, weight=0.3, k=10),
        FittingSet("Talk", "Talk", talk, weight=1.2, k=5),
        FittingSet("Talk, changed facts", "Talk", _only("changed", talk), weight=0.6),
        FittingSet("Written chats", "Written", chats, weight=1.2, k=5),
        FittingSet("Written chats, changed facts", "Written", _only("changed", chats), weight=0.6),
        FittingSet("Written replies", "Written", written.replies(), weight=0.35),
        FittingSet("Written notes", "Written", written.notes(), weight=0.5, any_version=True),
        FittingSet("Written notes in chats", "Written", written.notes_in_chats(), weight=0.25, any_version=True),
        FittingSet("Written identifiers", "Written", _only("identifier", written.notes()), weight=0.3),
        FittingSet("Written subjects", "Written", _only("own_words", written.notes()), weight=0.3),
        FittingSet("Personal facts", "Written", datasets.personal(), weight=0.2),
        FittingSet("BEAM", "BEAM", changes.beam(data), weight=0.5, k=3),
        FittingSet("RuBQ", "RuBQ", _thinned([datasets.rubq(data)], 2), weight=0.6, k=10),
        FittingSet("XQuAD ru", "XQuAD", _thinned(russian, 2), weight=0.5),
        FittingSet("XQuAD ru, no embedder", "XQuAD", _thinned(russian, 3), has_vectors=False, weight=0.2),
        FittingSet("XQuAD ru on en", "XQuAD", _thinned([datasets.xquad(data, "en", "ru")[0]], 3), weight=0.3),
        FittingSet("MQuAKE", "MQuAKE", _thinned(changes.mquake(data), 3), weight=0.4, any_version=True),
        FittingSet("SituatedQA", "SituatedQA", changes.situatedqa(data), weight=0.6, any_version=True),
    ]


def for_rivals(data: Path) -> list[FittingSet]:
    """The sets in which facts change, and some in which newer cards only look alike."""
    without_vectors = [
        replace(each, name=f"{each.name}, no embedder", has_vectors=False, weight=0.3)
        for each in [
            FittingSet("Written notes", "Written", written.notes()),
            FittingSet("MQuAKE", "MQuAKE", _thinned(changes.mquake(data), 3)),
        ]
    ]
    return [
        FittingSet("FactConsolidation", "MQuAKE", changes.factconsolidation(data), weight=1),
        FittingSet("MQuAKE", "MQuAKE", changes.mquake(data), weight=2),
        FittingSet("SituatedQA", "SituatedQA", changes.situatedqa(data), weight=2),
        FittingSet("DyKnow", "DyKnow", changes.dyknow(data), weight=1),
        FittingSet("BEAM", "BEAM", changes.beam(data), weight=0.7),
        FittingSet("Talk", "Talk", changes.talk(), weight=1),
        FittingSet("Written chats", "Written", written.chats(), weight=1),
        FittingSet("Written notes", "Written", written.notes(), weight=2),
        FittingSet("Written notes in chats", "Written", written.notes_in_chats(), weight=1),
        FittingSet("LoCoMo", "LoCoMo", _thinned(datasets.locomo(data), 2), weight=1),
        FittingSet("XQuAD ru", "XQuAD", _thinned([datasets.xquad(data, "ru")[0]], 3), weight=0.3),
        *without_vectors,
    ]


# With the default embedder, and with none.
FLOORS = {
    "XQuAD ru, topic missing": ((0.926, 0.984), (0.895, 0.951)),
    "XQuAD en, topic missing": ((0.951, 0.993), (0.957, 0.941)),
    "Russian questions on English text, topic missing": ((0.729, 0.932), None),
    "XQuAD ru, paragraph missing": ((0.959, 0.768), (0.931, 0.771)),
    "XQuAD en, paragraph missing": ((0.965, 0.777), (0.962, 0.745)),
    "LoCoMo, another conversation's questions": ((0.939, 0.997), (0.914, 0.966)),
    "MQuAKE, subject missing": ((0.977, 0.916), (0.969, 0.731)),
    "MQuAKE, scopes of three cards": ((1, 0.896), (0.932, 0.875)),
    "Personal facts, asked in other words": ((0.917, 0.675), (0.896, 0.5)),
}


def for_evidence(data: Path) -> list[FittingSet]:
    sets = []
    for name, corpora in abstention.cases(data).items():
        family = next((each for each in ("LoCoMo", "MQuAKE", "Personal") if each in name), "XQuAD")
        default, without_vectors = FLOORS[name]
        sets.append(FittingSet(name, family, corpora, floors=default))
        if without_vectors:
            sets.append(FittingSet(f"{name}, no embedder", family, corpora, has_vectors=False, floors=without_vectors))
    local = extractors.read_by(memdb.LocalExtractor(), written.chats())
    learned = [("Written chats, learned", "Written", local), ("Talk, replayed", "Talk", extractors.talk_replayed())]
    for name, family, chats in learned:
        sets.append(FittingSet(name, family, abstention.with_other_topics(data, chats), floors=(0.92, 0.93)))
    return [
        *sets,
        FittingSet(
            "Talk, other topics", "Talk", abstention.with_other_topics(data, changes.talk()), floors=(0.9, 0.93)
        ),
        FittingSet(
            "Written chats, other topics",
            "Written",
            abstention.with_other_topics(data, written.chats()),
            floors=(0.86, 0.93),
        ),
        FittingSet("Written notes", "Written", written.notes(), floors=(0.92, 0.1)),
    ]


def _thinned(corpora: list[Corpus], step: int) -> list[Corpus]:
    """A sample of the questions, where there are many."""
    chance = random.Random(1)
    return [replace(each, questions=chance.sample(each.questions, len(each.questions) // step)) for each in corpora]


def _only(category: str, corpora: list[Corpus]) -> list[Corpus]:
    return [replace(each, questions=[q for q in each.questions if q.category == category]) for each in corpora]
