"""Trains the classifier's network by Adam, with dropout."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from memdb.models.extractors.local.attributes import ATTRIBUTES
from memdb.models.extractors.local.classifier import BUCKETS, MARKS, Classifier, Floats, softmax
from training.examples import NOTHING

HIDDEN = 96
EPOCHS = 16
BATCH = 256
RATE = 0.004
DROPOUT = 0.3
VECTOR_SCALE = 4  # The numbers in a unit vector are small beside the features.


def train(vectors: Floats, features: list[list[int]], names: list[str], marks: NDArray[np.int_]) -> Classifier:
    labels = [*ATTRIBUTES, *sorted(set(names) - ATTRIBUTES.keys())]
    wanted = np.array([[label == name for label in labels] for name in names], np.float32)
    centres = wanted.T @ vectors[:, : vectors.shape[1] // 2]
    # Any reason will do for a clause that teaches nothing for no stated reason.
    wanted[np.array(names) == NOTHING, len(ATTRIBUTES) :] = 1
    values = np.concatenate([np.full(len(each), len(each) ** -0.25, np.float32) for each in features])
    sparse = csr_matrix((values, np.concatenate(features), np.cumsum([0, *map(len, features)])), (len(names), BUCKETS))

    chance = np.random.default_rng(1)
    shapes = [(vectors.shape[1], HIDDEN), (BUCKETS, HIDDEN), (HIDDEN, len(labels) + len(MARKS))]
    weights = [
        chance.normal(0, spread, shape).astype(np.float32)
        for shape, spread in zip(shapes, (0.03, 0, 0.05), strict=True)
    ]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))

    def dropped(shape: tuple[int, ...]) -> Floats:
        return np.where(chance.random(shape, np.float32) > DROPOUT, 1 / (1 - DROPOUT), 0).astype(np.float32)

    batches = [
        rows for _ in range(EPOCHS) for rows in np.array_split(chance.permutation(len(names)), len(names) // BATCH)
    ]
    for step, rows in enumerate(batches, start=1):
        dense, words = VECTOR_SCALE * vectors[rows] * dropped(vectors[rows].shape), sparse[rows]
        words.data *= dropped(words.data.shape)
        before = dense @ weights[0] + words @ weights[1]
        kept = (before > 0) * dropped(before.shape)
        hidden = before * kept
        scores = hidden @ weights[2]
        by_label, by_mark = softmax(scores[:, : len(labels)]), softmax(scores[:, len(labels) :])
        target = (by_label + 1e-9) * wanted[rows]
        mark_error = (by_mark - np.eye(len(MARKS), dtype=np.float32)[marks[rows]]) * (marks[rows] >= 0)[:, None]
        error = np.hstack([by_label - target / target.sum(axis=1, keepdims=True), 0.7 * mark_error]) / len(rows)
        back = (error @ weights[2].T) * kept
        rate = RATE * min(step / 50, 1 - step / len(batches))
        for each, mean, square, slope in zip(
            weights, means, squares, (dense.T @ back, words.T @ back, hidden.T @ error), strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            each -= rate * (mean / (np.sqrt(square) + 1e-5) + 0.1 * each)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    return Classifier(labels, VECTOR_SCALE * weights[0], weights[1], weights[2], centres)
