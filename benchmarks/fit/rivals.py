"""The weights for rivals: a logistic regression on whether two hits are versions of one answer."""

from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.fit.sets import FittingSet
from benchmarks.fit.signals import Floats, Pairs

SHRINKAGE = 2e-5  # toward zero, and twice that of the weights in a chat toward the others
MISSED_RIVAL = 2  # what it costs, against a right hit that is wrongly put back


def fit(sets: list[tuple[FittingSet, list[Pairs]]]) -> Floats:
    """The weights outside a chat, then how much more each counts in one."""
    rows = [
        (_with_chat(pairs), _are_rivals(pairs), _stakes(pairs) * chosen.weight / len(questions))
        for chosen, questions in sets
        for pairs in questions
        if len(pairs.older)
    ]
    signals, are_rivals, stakes = map(np.concatenate, zip(*rows, strict=True))
    sign, stakes = 2 * are_rivals - 1, stakes / stakes.sum()
    shrinkage = np.repeat([SHRINKAGE, 2 * SHRINKAGE], signals.shape[1] // 2)

    def objective(weights: Floats) -> tuple[float, Floats]:
        margin = sign * (signals @ weights)
        slope = -(stakes * sign * expit(-margin)) @ signals
        return stakes @ np.logaddexp(0, -margin) + shrinkage @ weights**2, slope + 2 * shrinkage * weights

    # The sets are rich in look-alikes, but closeness, the second signal, must never count against a pair.
    bounds = [(0 if n == 1 else None, None) for n in range(len(shrinkage))]
    found: Floats = minimize(objective, np.zeros(len(shrinkage)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return found


def rates(questions: list[Pairs], weights: Floats) -> str:
    """The share of a right hit's rivals that are found, and of questions with a right hit wrongly put back."""
    found, wrong = [], []
    for pairs in questions:
        chosen = _with_chat(pairs) @ weights > 0 if len(pairs.older) else np.zeros(0, dtype=bool)
        older, newer = pairs.is_right[pairs.older], pairs.is_right[pairs.newer]
        found += list(chosen[_are_rivals(pairs) & (older | newer)])
        wrong.append(any(chosen & older & ~newer & ~_are_rivals(pairs)))
    return f"{f'{fmean(found):.3f}' if found else '-'} / {fmean(wrong):.3f}"


def _with_chat(pairs: Pairs) -> Floats:
    return np.hstack([pairs.signals, pairs.in_chat[:, None] * pairs.signals])


def _are_rivals(pairs: Pairs) -> np.ndarray:
    answers, right = pairs.is_right | pairs.is_stale, pairs.is_right
    found: np.ndarray = answers[pairs.older] & answers[pairs.newer] & ~(right[pairs.older] & right[pairs.newer])
    return found


def _stakes(pairs: Pairs) -> Floats:
    """A pair counts most if it holds a right hit, and if the older is first."""
    older, newer, are_rivals = pairs.is_right[pairs.older], pairs.is_right[pairs.newer], _are_rivals(pairs)
    by_label = np.select(
        [are_rivals & (older | newer), are_rivals, older & newer, older, pairs.is_stale[pairs.older]],
        [MISSED_RIVAL, 0.3 * MISSED_RIVAL, 0, 1, 0.3],
        0.08,
    )
    stakes: Floats = by_label * np.select([pairs.older == 0, pairs.older < pairs.newer], [3, 1], 0.6)
    return stakes
