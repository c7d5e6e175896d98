"""Facts with versions, and queries for them. Seeded block by block, so that any part can be made again alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from typing import TypedDict

import numpy as np

from benchmarks.speed import vectors, words
from benchmarks.speed.vectors import Vectors

VERSIONS = 5
LATEST = VERSIONS - 1
BLOCK = 500

SHORTEST, LONGEST, CHANGED_WORDS = 8, 20, 2
# Between facts of one subtopic. It puts a card's nearest other facts at a cosine of about 0.6 to 0.8.
SIBLING_COSINE = 0.62
VERSION_COSINES = (0.85, 0.99)
QUERY_CLOSENESS = 0.7

# Independent streams of random numbers.
_FACT, _VERSION, _QUERY = range(3)


class Draft(TypedDict):
    text: str
    key: str
    valid_from: datetime
    embedding: Vectors


@dataclass(frozen=True)
class Query:
    text: str
    vector: Vectors
    fact: int


def valid_from(version: int) -> datetime:
    return datetime(2015 + version, 1, 1, tzinfo=UTC)


def key_of(fact: int) -> str:
    return f"fact/{fact}"


def fact_of(key: str) -> int:
    return int(key.removeprefix("fact/"))


class Facts:
    def __init__(self, count: int, seed: int = 0) -> None:
        self.count, self._seed = count, seed
        self._subtopics = vectors.subtopics(count)
        self._starts = range(0, count, BLOCK)

    def history(self) -> Iterator[Draft]:
        """Round by round: every fact's first version, then every fact's second."""
        for version in range(VERSIONS):
            yield from self.cards(version)

    def cards(self, version: int) -> Iterator[Draft]:
        for start in self._starts:
            for fact, (text, vector) in enumerate(zip(*self.block(start, version), strict=True), start):
                yield Draft(text=text, key=key_of(fact), valid_from=valid_from(version), embedding=vector)

    def vector_blocks(self, version: int) -> Iterator[Vectors]:
        return (self.block(start, version)[1] for start in self._starts)

    def queries(self, count: int, version: int) -> list[Query]:
        """Each is near one fact's version, with a few of its words and a stray one."""
        random, queries = np.random.default_rng([self._seed, _QUERY, version]), []
        targets: list[int] = sorted(random.integers(self.count, size=count).tolist())
        for start, facts in groupby(targets, lambda fact: fact - fact % BLOCK):
            texts, block = self.block(start, version)
            for fact in facts:
                own = random.choice(texts[fact - start].split(), random.integers(4, 8), replace=False)
                [vector] = vectors.near(random, block[[fact - start]], QUERY_CLOSENESS)
                queries.append(Query(" ".join([*own, *words.draw(random, 1)]), vector, fact))
        return [queries[position] for position in random.permutation(count)]

    def block(self, start: int, version: int) -> tuple[list[str], Vectors]:
        """The texts and vectors of one version of the facts from `start` on."""
        size = min(BLOCK, self.count - start)
        shared = np.random.default_rng([self._seed, _FACT, start])
        own = np.random.default_rng([self._seed, _VERSION, start, version])

        table, lengths = words.draw(shared, size, LONGEST), shared.integers(SHORTEST, LONGEST + 1, size)
        changing = shared.integers(lengths[:, None], size=(size, CHANGED_WORDS))
        np.put_along_axis(table, changing, words.draw(own, size, CHANGED_WORDS), axis=1)
        texts = [" ".join(row[:length]) for row, length in zip(table, lengths, strict=True)]

        centres = vectors.near(shared, shared.choice(self._subtopics, size), SIBLING_COSINE)
        return texts, vectors.near(own, centres, shared.uniform(*VERSION_COSINES, size))
