"""Links, strength, clusters and valence."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from memdb.results.cards import Card
from memdb.results.display import printable


@dataclass(frozen=True, kw_only=True)
class Link:
    """A step from the card `from_id` to `card`. The link itself points that way if `is_outgoing`."""

    depth: int
    from_id: int
    type: str
    weight: float
    is_outgoing: bool
    is_automatic: bool
    card: Card

    def __str__(self) -> str:
        arrow = f"-{self.type}->" if self.is_outgoing else f"<-{self.type}-"
        return f"#{self.from_id} {printable(arrow)} {self.card}"


@dataclass(frozen=True, kw_only=True)
class Status:
    """How a card stands in ranking. `uses` are those of its fact, in any version."""

    card_id: int
    state: Literal["working", "consolidated", "archived"]
    strength: float
    uses: int
    last_used_at: datetime | None
    insight_id: int | None


@dataclass(frozen=True, kw_only=True)
class Cluster:
    """Similar cards, and the insight that sleep makes of them. A dry run has no `insight_id`."""

    card_ids: list[int]
    summary: str
    insight_id: int | None


@dataclass(frozen=True, kw_only=True)
class Valence:
    """How things nearby have turned out, from -1 to 1, and how sure that is, from 0 to 1."""

    valence: float
    confidence: float
