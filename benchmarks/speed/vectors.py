"""Vectors that lie as a sentence model's do, and the exact scan that searches are held against."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vectors: TypeAlias = NDArray[np.float32]

DIMENSIONS = 384
K = 10
TOPICS = 100
FACTS_PER_SUBTOPIC = 25

# With this decay about fifty directions matter. Isotropic noise would be far harder for HNSW than real text is.
SPECTRUM = (np.arange(DIMENSIONS) + 10.0) ** -0.75
# Rotated, so that no coordinate is special.
AXES = SPECTRUM[:, None] * np.linalg.qr(np.random.default_rng(0).standard_normal((DIMENSIONS, DIMENSIONS))).Q


def unit(vectors: NDArray[np.floating]) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def directions(random: np.random.Generator, count: int) -> Vectors:
    return unit(random.standard_normal((count, DIMENSIONS)) @ AXES)


def near(random: np.random.Generator, centres: Vectors, closeness: float | NDArray[np.floating]) -> Vectors:
    """A vector beside each centre. Two drawn for one centre have a cosine of about `closeness`."""
    noise = directions(random, len(centres))
    sideways = unit(noise - (noise * centres).sum(axis=1, keepdims=True) * centres)
    share = np.reshape(closeness, (-1, 1))
    return unit(np.sqrt(share) * centres + np.sqrt(1 - share) * sideways)


def subtopics(facts: int) -> Vectors:
    """Centres for this many facts, grouped in topics that are the same for any number."""
    random = np.random.default_rng(1)
    topics = directions(random, TOPICS)
    return near(random, topics[random.integers(TOPICS, size=1 + facts // FACTS_PER_SUBTOPIC)], 0.5)


def exact_nearest(queries: Vectors, blocks: Iterable[Vectors]) -> NDArray[np.int64]:
    """The positions of each query's K nearest unit vectors. They come in blocks, so that few are in memory."""
    cosines, positions, start = np.empty((len(queries), 0)), np.empty((len(queries), 0), np.int64), 0
    for block in blocks:
        cosines = np.hstack([cosines, queries @ block.T])
        positions = np.hstack([positions, np.tile(start + np.arange(len(block)), (len(queries), 1))])
        best = np.argsort(-cosines, axis=1)[:, :K]
        cosines, positions = np.take_along_axis(cosines, best, 1), np.take_along_axis(positions, best, 1)
        start += len(block)
    return positions
