"""The weights for evidence: those under which each set keeps its floors at the default threshold."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from benchmarks.fit.sets import FittingSet
from benchmarks.fit.signals import Cards, Floats

THRESHOLD = 0.7
SOFTNESS = 0.04  # of the best hit and of the threshold, so that both have a slope
SHRINKAGE = 0.002
ROUNDS = 25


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

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        evidence = 2 * (self.signals @ weights + self.absent) / SOFTNESS
        best = logsumexp(evidence, axis=1)
        # Bounded, so that a question that no weights can get right does not bend them.
        wrong = expit(self.sign * (THRESHOLD / SOFTNESS - best / 2))
        slope = (-self.sign * wrong * (1 - wrong) / SOFTNESS)[:, None] * np.exp(evidence - best[:, None])
        return float(wrong.mean()), slope.ravel() @ self.signals.reshape(-1, len(weights)) / len(wrong)


def fit(sets: list[tuple[FittingSet, list[Cards]]], start: Floats) -> Floats:
    """Whichever floor is not met counts for more in the next round. Similarity, the first signal, sets the scale."""
    sides = [_Questions(questions, answerable, len(start)) for _, questions in sets for answerable in (True, False)]
    floors = np.array([floor for chosen, _ in sets for floor in chosen.floors or ()])
    stress = np.ones(len(sides))

    def objective(weights: Floats) -> tuple[float, Floats]:
        losses, slopes = zip(*(side.loss(weights) for side in sides), strict=True)
        shares = stress / stress.sum()
        return shares @ losses + SHRINKAGE * weights @ weights, shares @ slopes + 2 * SHRINKAGE * weights

    weights, tried = start, []
    bounds = [(1, 1), *[(None, None)] * (len(start) - 1)]
    for _ in range(ROUNDS):
        weights = minimize(
            objective, weights, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 25}
        ).x.round(3)
        short = floors - np.array([side.share_right(weights) for side in sides]) - 0.0005
        tried.append((np.maximum(short, 0).sum(), weights))
        stress *= np.where(short > 0, 1.35, 0.95)
    return min(tried, key=lambda each: each[0])[1]


def rates(questions: list[Cards], weights: Floats) -> str:
    return " / ".join(f"{_Questions(questions, side, len(weights)).share_right(weights):.3f}" for side in (True, False))
