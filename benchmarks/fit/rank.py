"""The weights for rank: those that put the fewest wrong cards before each right one."""

from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.fit.sets import FittingSet
from benchmarks.fit.signals import Cards, Floats

SOFTNESS = (3, 1)  # soft at first, so that a right card that is far behind still has a slope
SHRINKAGE = 1e-5  # toward zero, and twice that of the weights in a chat toward the others


class _Pairs:
    """Every answer of a set beside every wrong card for the same question."""

    def __init__(self, chosen: FittingSet, questions: list[Cards]) -> None:
        questions = [cards for cards in questions if cards.is_right.any() and not cards.is_right.all()]
        starts = np.cumsum([0, *(len(cards.base) for cards in questions)]).tolist()
        answers = [
            (start + right, start + np.flatnonzero(~cards.is_right), 1 / len(_answers(chosen, cards)))
            for start, cards in zip(starts, questions, strict=False)
            for right in _answers(chosen, cards)
        ]
        self.signals = np.concatenate([_with_chat(cards) for cards in questions]).astype(np.float32)
        self.base = np.concatenate([cards.base for cards in questions])
        self.right, self.wrong = (np.concatenate([answer[side] for answer in answers]) for side in (0, 1))
        self.of_right, self.of_wrong = (
            np.repeat(np.arange(len(answers)), [np.size(answer[side]) for answer in answers]) for side in (0, 1)
        )
        self.weight = np.array([weight for _, _, weight in answers]) * chosen.weight / len(questions)
        self.leeway = max(chosen.k / 2, 1) if chosen.k > 5 else 1 + chosen.k / 10

    def loss(self, weights: Floats, softness: float) -> tuple[float, Floats]:
        merit = (self.base + self.signals @ weights.astype(np.float32)).astype(float) / softness
        raised = np.exp(merit[self.right])
        together = np.bincount(self.of_right, raised)
        ahead = expit(merit[self.wrong] - np.log(together)[self.of_wrong])
        count = np.bincount(self.of_wrong, ahead)
        by_wrong = (self.weight / (self.leeway + count))[self.of_wrong] * ahead * (1 - ahead) / softness
        by_right = (np.bincount(self.of_wrong, by_wrong) / together)[self.of_right] * raised
        by_card = np.bincount(self.wrong, by_wrong, len(merit)) - np.bincount(self.right, by_right, len(merit))
        slope = by_card.astype(np.float32) @ self.signals
        return float(self.weight @ np.log1p(count / self.leeway)), np.asarray(slope, float)


def _answers(chosen: FittingSet, cards: Cards) -> list[NDArray[np.intp]]:
    """The places of the cards that give each answer. Below k = 10 any right card will do, so they are one answer."""
    if chosen.k < 10:
        return [np.flatnonzero(cards.is_right)]
    return [np.flatnonzero(cards.answer == answer) for answer in np.unique(cards.answer[cards.is_right])]


def fit(sets: list[tuple[FittingSet, list[Cards]]]) -> Floats:
    """The weights outside a chat, then how much more each counts in one."""
    pairs = [_Pairs(chosen, questions) for chosen, questions in sets]
    total, size = sum(chosen.weight for chosen, _ in sets), pairs[0].signals.shape[1]
    shrinkage = np.repeat([SHRINKAGE, 2 * SHRINKAGE], size // 2)

    def objective(weights: Floats, softness: float) -> tuple[float, Floats]:
        losses, slopes = zip(*(each.loss(weights, softness) for each in pairs), strict=True)
        return sum(losses) / total + shrinkage @ weights**2, sum(slopes) / total + 2 * shrinkage * weights

    weights = np.zeros(size)
    for softness in SOFTNESS:
        weights = minimize(objective, weights, (softness,), "L-BFGS-B", jac=True, options={"maxiter": 120}).x
    return weights


def recall(chosen: FittingSet, questions: list[Cards], weights: Floats) -> float:
    """At 10, the share of the right cards found. Below that, whether any was."""

    def of(cards: Cards) -> float:
        if not cards.is_right.any():
            return 0
        found = cards.answer[np.argsort(-(cards.base + _with_chat(cards) @ weights), kind="stable")[: chosen.k]]
        return float(len(set(found) - {0}) / cards.answers if chosen.k == 10 else found.any())

    return fmean(of(cards) for cards in questions if cards.answers)


def _with_chat(cards: Cards) -> Floats:
    return np.hstack([cards.signals, cards.chat_share * cards.signals])
