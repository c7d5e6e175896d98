"""What came of each question, and the averages with their uncertainty."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from memdb.evaluation.questions import Question

Z = 1.96  # 95% confidence


@dataclass(frozen=True)
class Estimate:
    """A mean of values from 0 to 1, with Wilson's 95% interval."""

    mean: float
    low: float
    high: float
    count: int

    @classmethod
    def _of(cls, values: Iterable[float]) -> "Estimate | None":
        sample = [float(value) for value in values]
        if not sample:
            return None
        count, mean = len(sample), statistics.fmean(sample)
        # For rates the variance is p(1 - p), and this is Wilson's formula; for shares it is the sample's own.
        centre = (mean + Z**2 / (2 * count)) / (1 + Z**2 / count)
        margin = Z * math.sqrt(statistics.pvariance(sample) / count + Z**2 / (4 * count**2)) / (1 + Z**2 / count)
        return cls(mean, max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin)), count)

    def __str__(self) -> str:
        return f"{self.mean:.3f} ({self.low:.2f}–{self.high:.2f})"


@dataclass(frozen=True)
class Outcome:
    """Ranking is scored whether or not recall abstained, so that the two can be told apart."""

    question: Question
    hit_ids: list[int]
    recall: float
    first_rank: int | None
    evidence: float | None
    abstained: bool


@dataclass(frozen=True)
class Report:
    outcomes: list[Outcome]
    max_event_id: int | None = None
    now: datetime | None = None  # With the pin, this repeats the run.

    def metrics(self, category: str | None = None) -> dict[str, Estimate | None]:
        """`answered` is over the answerable questions, and `abstained` over the others."""
        chosen = [outcome for outcome in self.outcomes if category in (None, outcome.question.category)]
        answerable = [outcome for outcome in chosen if outcome.question.answerable]
        return {
            "recall": Estimate._of(outcome.recall for outcome in answerable),
            "recall_any": Estimate._of(outcome.recall > 0 for outcome in answerable),
            "recall_all": Estimate._of(outcome.recall == 1 for outcome in answerable),
            "mrr": Estimate._of(1 / outcome.first_rank if outcome.first_rank else 0 for outcome in answerable),
            "answered": Estimate._of(not outcome.abstained for outcome in answerable),
            "abstained": Estimate._of(outcome.abstained for outcome in chosen if not outcome.question.answerable),
        }

    @property
    def categories(self) -> list[str]:
        return sorted({outcome.question.category for outcome in self.outcomes if outcome.question.category})
