"""Which attribute a clause tells of, if any. A network with one hidden layer reads its vector and its words.

`python -m training` makes the weights.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memdb.models.extractors.local.clauses import Clause

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("weights.npz")
BUCKETS = 2**15
MARKS = ("states", "changes", "ends")


@dataclass(frozen=True)
class Inputs:
    vectors: Floats  # of each clause, then the mean of the others in its sentence
    features: list[list[int]]


def inputs(clauses: list[Clause], vectors: Floats) -> Inputs:
    """For the clauses of one turn."""
    around, features = np.zeros_like(vectors), []
    for n, clause in enumerate(clauses):
        others = [m for m, other in enumerate(clauses) if other.sentence == clause.sentence and m != n]
        if others:
            around[n] = vectors[others].mean(axis=0)
        names = _own_features(clause.text)
        names += [
            f"{'<' if m < n else '>'}{word[:5]}"
            for m in others
            for word in words(clauses[m].text)
            if m < n or word == "?"
        ]
        features.append(sorted({zlib.crc32(name.encode()) % BUCKETS for name in names}))
    return Inputs(np.hstack([vectors, around]), features)


def words(text: str) -> list[str]:
    return re.findall(r"\w+|\?", re.sub("['’]", "", text.lower().replace("ё", "е")))


def _own_features(text: str) -> list[str]:
    stems = [re.sub(r"\d+", "0", word)[:5] for word in words(text)]
    # Russian endings carry the person and the tense.
    endings = [f"-{word[-2:]}" for word in words(text) if len(word) > 3]
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *stems])]
    pieces = [f"#{f' {word} '[start : start + 4]}" for word in words(text) for start in range(len(word) - 1)]
    return ["", *stems, *endings, *pairs, *pieces, *["a name"] * bool(re.search(r"\w\W+[A-ZА-Я]\w", text))]


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    from_vectors: Floats
    from_features: Floats
    to_labels: Floats  # and then to the marks
    centres: Floats  # of the examples of each label

    def probabilities(self, given: Inputs) -> tuple[Floats, Floats]:
        """For each clause, those of the labels and those of the marks."""
        by_words = np.array([self.from_features[each].sum(axis=0) / len(each) ** 0.25 for each in given.features])
        scores = np.maximum(given.vectors @ self.from_vectors + by_words, 0) @ self.to_labels
        return softmax(scores[:, : len(self.labels)]), softmax(scores[:, len(self.labels) :])

    def save(self) -> None:
        scale = np.abs(self.from_features).max() / 127
        small = {name: getattr(self, name).astype(np.float16) for name in ("from_vectors", "to_labels", "centres")}
        rounded = np.round(self.from_features / scale).astype(np.int8)
        np.savez_compressed(WEIGHTS, labels=self.labels, from_features=rounded, scale=scale, **small)


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=1, keepdims=True)
    return shares


@cache
def trained() -> Classifier:
    with np.load(WEIGHTS) as saved:
        large = {name: saved[name].astype(np.float32) for name in ("from_vectors", "to_labels", "centres")}
        return Classifier(saved["labels"].tolist(), from_features=saved["from_features"] * saved["scale"], **large)
