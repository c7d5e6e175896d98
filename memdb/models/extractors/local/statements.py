"""The clauses of a lesson that state something lasting."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from memdb.models.extractors.local.attributes import ATTRIBUTES, Attribute
from memdb.models.extractors.local.classifier import Floats, inputs, trained
from memdb.models.extractors.local.clauses import Clause, clauses
from memdb.models.extractors.local.vectors import vectors_of
from memdb.results import Lesson

SURE_OF_FACT = 0.45  # the least probability that a clause has some attribute
SURE_OF_ATTRIBUTE = 0.15
LIKE_THE_EXAMPLES = 0.45  # the least cosine to the centre of a user's own examples
TRAPS = ("ask", "hypothetical", "plan", "nostalgia", "others")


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
    vectors_of([clause.text for _, _, cut in turns for clause in cut])  # in one batch
    own = {
        Attribute(
            name if "/" in name else f"user/{name}", *[name.rpartition("/")[2]] * 2, name not in several, 0.7
        ): texts
        for name, texts in examples.items()
    }
    for source, said, cut in turns:
        found: list[Statement] = []
        before: tuple[Clause, int] | None = None  # the last clause that was taken, and where its statement starts
        for clause, attribute, by_attribute, changes, ends in _classified(cut, own) if cut else ():
            is_next = before and before[0].sentence == clause.sentence and cut.index(clause) == cut.index(before[0]) + 1
            if before and is_next and found[-1].attribute == attribute:
                quote, last = said.words[before[1] : clause.end], found[-1]
                found[-1] = replace(last, quote=quote, changes=max(last.changes, changes), ends=min(last.ends, ends))
                before = clause, before[1]
            else:
                found.append(Statement(source, said.speaker, clause.text, attribute, by_attribute, changes, ends))
                before = clause, clause.start
        yield from (replace(each, quote=_trimmed(each.quote)) for each in found)


def _classified(
    cut: list[Clause], own: Mapping[Attribute, list[str]]
) -> Iterator[tuple[Clause, Attribute, Floats, float, float]]:
    classifier, vectors = trained(), vectors_of([clause.text for clause in cut])
    known = [ATTRIBUTES[label] for label in classifier.labels if label in ATTRIBUTES]
    traps = [classifier.labels.index(label) for label in TRAPS]
    for clause, vector, labels, marks in zip(
        cut, vectors, *classifier.probabilities(inputs(cut, vectors)), strict=True
    ):
        attribute, by_attribute = None, labels[: len(known)]
        if own and labels[traps].sum() < 0.5 and not clause.text.endswith("?"):
            attribute = _most_like(vector, own, float((classifier.centres @ vector).max()))
        if not attribute and by_attribute.sum() >= SURE_OF_FACT and by_attribute.max() >= SURE_OF_ATTRIBUTE:
            attribute = known[int(by_attribute.argmax())]
        if attribute:
            yield clause, attribute, by_attribute / (by_attribute.sum() + 1e-9), float(marks[1]), float(marks[2])


def _most_like(vector: Floats, own: Mapping[Attribute, list[str]], to_built_in: float) -> Attribute | None:
    """The user's attribute whose examples a clause is like, if it is more like them than like any built-in one's."""
    centres = np.array([vectors_of(texts).mean(axis=0) for texts in own.values()])
    cosines = centres @ vector / np.linalg.norm(centres, axis=1)
    return list(own)[int(cosines.argmax())] if cosines.max() >= max(LIKE_THE_EXAMPLES, to_built_in) else None


def _trimmed(quote: str) -> str:
    joining = r"^(?:(?:and|but|so|also|oh|ok|btw|by the way|because|cos|и|а|но|кстати|ну)\b[\s,]*)+"
    return re.sub(joining, "", quote, flags=re.IGNORECASE).strip(" ,;.") or quote
