"""Choosing the evidence that an answer needs."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from memdb.client.arguments import as_number
from memdb.client.sync.scope import Scope
from memdb.errors import InvalidInputError
from memdb.evaluation.questions import Question
from memdb.evaluation.report import Estimate, Report
from memdb.evaluation.run import evaluate


@dataclass(frozen=True)
class Tradeoff:
    """At one threshold: the share of answerable questions answered, and of the others abstained from."""

    threshold: float
    answered: Estimate
    abstained: Estimate


@dataclass(frozen=True)
class Calibration:
    chosen: Tradeoff
    alternatives: list[Tradeoff]
    max_event_id: int | None


def fit(report: Report, error_rate: float = 0.05) -> Calibration:
    """The threshold that answers the most, while answering at most `error_rate` of the unanswerable questions."""
    if not isinstance(report, Report):
        raise InvalidInputError(f"report must be a Report, not {type(report).__name__}", "Pass what evaluate returns.")
    if not 0 <= (error_rate := as_number("error_rate", error_rate)) < 1:
        raise InvalidInputError(f"error_rate is {error_rate}", "Pass a share from 0 to below 1, such as 0.05.")
    answerable, unanswerable = (
        sorted(
            -math.inf if o.evidence is None else o.evidence for o in report.outcomes if o.question.answerable == kind
        )
        for kind in (True, False)
    )
    if not answerable or not unanswerable:
        raise InvalidInputError(
            f"there are {len(answerable)} answerable questions and {len(unanswerable)} unanswerable ones",
            'Calibration needs both. Mark questions that the store cannot answer with "answerable": false.',
        )
    # Midway between neighbours, where a new question is least likely to fall on the wrong side.
    seen = sorted({0.0, *filter(math.isfinite, answerable + unanswerable)})
    cuts = [seen[0], *((low + high) / 2 for low, high in pairwise(seen)), seen[-1] + 0.01]

    def tradeoff(rate: float) -> Tradeoff:
        allowed = [
            cut for cut in cuts if len(unanswerable) - bisect_left(unanswerable, cut) <= rate * len(unanswerable) + 1e-9
        ]
        cut = max(cut for cut in allowed if bisect_left(answerable, cut) == bisect_left(answerable, allowed[0]))
        answered, abstained = Estimate._of(e >= cut for e in answerable), Estimate._of(e < cut for e in unanswerable)
        assert answered
        assert abstained
        return Tradeoff(cut, answered, abstained)

    alternatives = {tradeoff(rate) for rate in (0, 0.01, 0.05, 0.1, 0.2, 0.5, error_rate)}
    return Calibration(tradeoff(error_rate), sorted(alternatives, key=lambda t: t.threshold), report.max_event_id)


def calibrate(scope: Scope, questions: Iterable[Question], *, error_rate: float = 0.05, **options: Any) -> Calibration:
    """Evaluate, fit, and store the threshold with the scope and its embedder."""
    calibration = fit(evaluate(scope, questions, **options), error_rate)
    scope.set_threshold(calibration.chosen.threshold)
    return calibration
