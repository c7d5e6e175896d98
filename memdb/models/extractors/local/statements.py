"""The clauses of a lesson that state something lasting."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from memdb.models.extractors.local.attributes import ATTRIBUTES, UNKNOWN, Attribute
from memdb.models.extractors.local.classifier import Floats, inputs, trained
from memdb.models.extractors.local.clauses import Clause, clauses
from memdb.models.extractors.local.vectors import vectors_of
from memdb.results import Lesson

SURE_OF_FACT = 0.45  # the least probability that a clause has some attribute
SURE_OF_ATTRIBUTE = 0.55  # Below it the words are kept with no label, since a wrong one would make them false.
SHORT_SENTENCE = 130
LIKE_THE_EXAMPLES = 0.45  # the least cosine to the centre of a user's own examples
TRAPS = ("ask", "hypothetical", "plan", "nostalgia", "others")
REFERS_BACK = re.compile(r"(?i)(s?he|they|it|that|она?|они|это|е[её]|его|их|там)(['’]?s|['’]?re)?\b")


class _Taken(NamedTuple):
    place: int
    sentence: int
    attribute: Attribute
    by_attribute: Floats
    changes: float
    ends: float


@dataclass(frozen=True)
class Statement:
    source: int
    speaker: str
    quote: str
    attribute: Attribute
    by_attribute: Floats  # the probability of each built-in one, given that it has one
    changes: float  # the probability that it says so
    ends: float


def statements(lesson: Lesson, examples: Mapping[str, list[str]], several: Sequence[str]) -> Iterator[Statement]:
    turns = [(turn.id, said, clauses(said.words)) for turn in lesson.turns if (said := lesson._of(turn)).teaches]
    vectors_of([cut[place].text for _, _, cut in turns for place in _worth_reading(cut)])  # in one batch
    own = {_own_attribute(name, name not in several): texts for name, texts in examples.items()}
    for source, said, cut in turns:
        runs: list[list[_Taken]] = []  # of neighbouring clauses with one attribute
        for taken in _classified(cut, own):
            last = runs[-1][-1] if runs else None
            if last and (last.place + 1, last.sentence, last.attribute) == (
                taken.place,
                taken.sentence,
                taken.attribute,
            ):
                runs[-1].append(taken)
            else:
                runs.append([taken])
        for run in runs:
            is_alone = sum(other[0].sentence == run[0].sentence for other in runs) == 1
            yield Statement(
                source,
                said.speaker,
                _quote(said.words, cut, run[0].place, run[-1].place, is_alone),
                run[0].attribute,
                run[0].by_attribute,
                max(taken.changes for taken in run),
                min(taken.ends for taken in run),
            )


def _own_attribute(name: str, is_single: bool) -> Attribute:
    label = name.rpartition("/")[2]
    return Attribute(name if "/" in name else f"user/{name}", label, label, is_single, importance=0.7)


def _quote(turn: str, cut: list[Clause], first: int, last: int, is_alone: bool) -> str:
    """With as much around the clauses as they need to be understood."""
    sentence = [place for place, clause in enumerate(cut) if clause.sentence == cut[first].sentence]
    whole = turn[cut[sentence[0]].start : cut[sentence[-1]].end]
    if is_alone and len(whole) <= SHORT_SENTENCE and not whole.endswith("?"):
        first, last = sentence[0], sentence[-1]
    if first > 0 and REFERS_BACK.match(_trimmed(cut[first].text)) and cut[first].start - cut[first - 1].end < 4:
        first -= 1
    return _trimmed(turn[cut[first].start : cut[last].end])


def _worth_reading(cut: list[Clause]) -> list[int]:
    """The places of all clauses but those of sentences that only ask. The model takes most of the time."""
    telling = {clause.sentence for clause in cut if not clause.text.endswith("?")}
    return [place for place, clause in enumerate(cut) if clause.sentence in telling]


def _classified(cut: list[Clause], own: Mapping[Attribute, list[str]]) -> Iterator[_Taken]:
    if not (places := _worth_reading(cut)):
        return
    cut = [cut[place] for place in places]
    classifier, vectors = trained(), vectors_of([clause.text for clause in cut])
    known = [ATTRIBUTES[label] for label in classifier.labels if label in ATTRIBUTES]
    traps = [classifier.labels.index(label) for label in TRAPS]
    by_label, by_mark = classifier.probabilities(inputs(cut, vectors))
    for place, clause, vector, labels, marks in zip(places, cut, vectors, by_label, by_mark, strict=True):
        if clause.text.endswith("?"):
            continue
        attribute, is_fact = None, labels[: len(known)].sum()
        by_attribute = labels[: len(known)] / (is_fact + 1e-9)
        if own and labels[traps].sum() < 0.5:
            attribute = _most_like(vector, own, float((classifier.centres @ vector).max()))
        if not attribute and is_fact >= SURE_OF_FACT:
            attribute = known[int(by_attribute.argmax())] if by_attribute.max() >= SURE_OF_ATTRIBUTE else UNKNOWN
        if attribute:
            yield _Taken(place, clause.sentence, attribute, by_attribute, float(marks[1]), float(marks[2]))


def _most_like(vector: Floats, own: Mapping[Attribute, list[str]], to_built_in: float) -> Attribute | None:
    """The user's attribute whose examples a clause is like, if it is more like them than like any built-in one's."""
    centres = np.array([vectors_of(texts).mean(axis=0) for texts in own.values()])
    cosines = centres @ vector / np.linalg.norm(centres, axis=1)
    return list(own)[int(cosines.argmax())] if cosines.max() >= max(LIKE_THE_EXAMPLES, to_built_in) else None


def _trimmed(quote: str) -> str:
    joining = r"^(?:(?:and|but|so|also|oh|ok|btw|by the way|because|cos|и|а|но|кстати|ну)\b[\s,]*)+"
    return re.sub(joining, "", quote, flags=re.IGNORECASE).strip(" ,;.") or quote
