"""The weights for evidence: those under which each set keeps its floors at the default threshold."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from benchmarks.fit.sets import FittingSet
from benchmarks.fit.signals import Cards, Floats

THRESHOLD = 0.7
SOFTNESS = (0.04, 0.02, 0.01)  # of the best hit and of the threshold, so that both have a slope
SHRINKAGE = 0.5


class _Questions:
    """The first ten hits of the questions of one set that are answerable, or of those that are not."""

    def __init__(self, questions: list[Cards], answerable: bool, size: int) -> None:
        chosen = [cards for cards in questions if bool(cards.answers) == answerable]
        self.sign = 1 if answerable else -1
        self.signals, self.absent = np.zeros((len(chosen), 10, size)), np.full((len(chosen), 10), -9.0)
        for n, cards in enumerate(chosen):
            if count := min(len(cards.base), 10):
                self.signals[n, :count], self.absent[n, :count] = cards.signals[:count], 0

    def share_right(self, weights: Floats) -> float:
        best = (self.signals @ weights + self.absent).max(axis=1)
        return float(np.mean((best >= THRESHOLD) == (self.sign > 0)))

    def loss(self, weights: Floats, softness: float) -> tuple[float, Floats]:
        evidence = 2 * (self.signals @ weights + self.absent) / softness
        best = logsumexp(evidence, axis=1)
        # Bounded, so that a question that no weights can get right does not bend them.
        wrong = expit(self.sign * (THRESHOLD / softness - best / 2))
        slope = (-self.sign * wrong * (1 - wrong) / softness)[:, None] * np.exp(evidence - best[:, None])
        return float(wrong.mean()), slope.ravel() @ self.signals.reshape(-1, len(weights)) / len(wrong)


def fit(sets: list[tuple[FittingSet, list[Cards]]], start: Floats) -> Floats:
    """Each floor counts by how many standard errors it is missed.

    Similarity and coverage, the first two signals, keep their weights: stored thresholds and other models rely on them.
    The fourth, has_identifiers, has a least weight, since the sets hold too few identifiers to give it one.
    """
    sides = [_Questions(questions, answerable, len(start)) for _, questions in sets for answerable in (True, False)]
    floors = np.array([floor for chosen, _ in sets for floor in chosen.floors or ()])
    errors = np.sqrt(np.maximum(floors * (1 - floors), 0.02) / [len(side.signals) for side in sides])

    def objective(weights: Floats, softness: float, allowed: Floats) -> tuple[float, Floats]:
        losses, slopes = map(np.array, zip(*(side.loss(weights, softness) for side in sides), strict=True))
        missed = 2 * (losses - allowed) / errors
        slope = (expit(missed) / errors) @ slopes + 2 * SHRINKAGE * weights
        return np.logaddexp(0, missed).sum() / 2 + SHRINKAGE * weights @ weights, slope

    weights, bounds = start, [(1, 1), (0.7, 0.7), (None, None), (0.3, None), *[(None, None)] * (len(start) - 4)]
    for softness in SOFTNESS:
        # The soft share of errors is not the true one, so each floor is moved by the difference.
        allowed = np.array([side.loss(weights, softness)[0] + side.share_right(weights) for side in sides]) - floors
        weights = minimize(objective, weights, (softness, allowed), "L-BFGS-B", jac=True, bounds=bounds).x
    return weights.round(3)


def rates(questions: list[Cards], weights: Floats) -> str:
    return " / ".join(f"{_Questions(questions, side, len(weights)).share_right(weights):.3f}" for side in (True, False))
