"""An answer, or the reason why there is none."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memdb.results.cards import Hit

Reason = Literal["empty_scope", "no_match", "weak_evidence", "judge"]

EXPLANATIONS: dict[Reason, str] = {
    "empty_scope": "the scope holds nothing at that time",
    "no_match": "no card matches",
    "weak_evidence": "the closest cards are not close enough",
    "judge": "the judge found no answer in the closest cards",
}


@dataclass(frozen=True, kw_only=True)
class Period:
    """How a time named in the question was read. Cards from `since` to `before` rank higher."""

    phrase: str
    since: datetime | None
    before: datetime | None
    as_of: datetime | None


@dataclass(frozen=True, kw_only=True)
class Recall:
    """`hits` is empty when memdb abstains; `candidates` then shows what it turned down."""

    query: str
    hits: list[Hit]
    reason: Reason | None
    evidence: float | None
    threshold: float
    period: Period | None
    candidates: list[Hit] = field(repr=False)

    @property
    def abstained(self) -> bool:
        return self.reason is not None

    def __bool__(self) -> bool:
        return not self.abstained

    def __str__(self) -> str:
        if self.reason:
            return f"I don't know: {EXPLANATIONS[self.reason]}."
        return "\n".join(f"{hit}{'' if hit.is_current else ' (not current)'}" for hit in self.hits)
