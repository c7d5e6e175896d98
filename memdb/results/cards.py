"""Cards and the journal's events."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from memdb.results.display import moment, printable, shortened


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Card:
    """One immutable statement. Cards are equal if they have the same scope and id. Times are in UTC."""

    id: int
    scope: str
    key: str | None
    text: str
    value: Any
    valid_from: datetime
    valid_until: datetime | None
    recorded_at: datetime
    kind: str
    tags: list[str]
    metadata: dict[str, Any]
    importance: float
    thread: str | None
    sources: list[int]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and (self.scope, self.id) == (other.scope, other.id)

    def __hash__(self) -> int:
        return hash((self.scope, self.id))

    def __str__(self) -> str:
        key = f" [{self.key}]" if self.key else ""
        return printable(f"#{self.id} {moment(self.valid_from)}{key} {self.text}")

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self._shown().items() if value is not None)
        return f"{type(self).__name__}({shown})"

    def _shown(self) -> dict[str, Any]:
        return {"id": self.id, "key": self.key, "text": shortened(self.text), "valid_from": moment(self.valid_from)}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Remembered(Card):
    """The card that a write left in place, and what the write did."""

    outcome: Literal["created", "superseded", "unchanged"]
    superseded: Card | None
    similar: "tuple[Hit, ...]" = ()

    def _shown(self) -> dict[str, Any]:
        return {**super()._shown(), "outcome": self.outcome, "superseded": self.superseded and self.superseded.id}


@dataclass(frozen=True, kw_only=True, repr=False)
class Hit(Card):
    """A card found by search. `score` only orders the hits; `evidence` says how well this one answers."""

    score: float
    vector_rank: int | None
    text_rank: int | None
    substring_rank: int | None
    similarity: float | None
    coverage: float
    evidence: float
    is_current: bool
    strength: float
    valence: float
    valence_confidence: float
    outdated_by: int | None = None
    is_unsure: bool = False

    __hash__ = Card.__hash__

    def _shown(self) -> dict[str, Any]:
        marks = {"is_current": self.is_current and None, "outdated_by": self.outdated_by}
        return {**super()._shown(), "evidence": round(self.evidence, 2), **marks}

    def _caveat(self) -> str:
        """What a person has to know beside the text."""
        if self.outdated_by is not None:
            return f" (outdated by #{self.outdated_by})"
        return "" if self.is_current else " (not current)"


@dataclass(frozen=True, kw_only=True, repr=False)
class Event:
    """An entry of the journal. Fields that its `type` does not have are None."""

    id: int
    scope: str
    type: str
    recorded_at: datetime
    recorded_by: str
    key: str | None
    text: str | None
    value: Any
    valid_from: datetime | None
    valid_until: datetime | None
    kind: str | None
    tags: list[str] | None
    metadata: dict[str, Any] | None
    importance: float | None
    thread: str | None
    sources: list[int] | None
    card_id: int | None
    at: datetime | None
    reason: str | None
    erased_ids: list[int] | None
    details: dict[str, Any] | None

    def __repr__(self) -> str:
        when = moment(self.valid_from or self.at or self.recorded_at)
        details = {"key": self.key, "text": self.text and shortened(self.text), "card_id": self.card_id}
        shown = "".join(f", {name}={value!r}" for name, value in details.items() if value is not None)
        return f"Event(id={self.id}, type={self.type!r}, {when}{shown})"


@dataclass(frozen=True, kw_only=True)
class ScopeSummary:
    scope: str
    head: int
    recorded_at: datetime
