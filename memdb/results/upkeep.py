"""What an operator sees of a store."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class ScopeStats:
    """`cards` counts every version that is not erased, and `effective` those that hold now."""

    scope: str
    head: int
    events: int
    facts: int
    cards: int
    effective: int
    tombstones: int
    erased: int
    unembedded: int
    journal_bytes: int
    derived_bytes: int


@dataclass(frozen=True, kw_only=True)
class Fault:
    """A card whose rows in one table differ from what the journal calls for."""

    scope: str
    part: str
    card_id: int | None
    problem: Literal["missing", "extra", "wrong"]


@dataclass(frozen=True, kw_only=True)
class Verification:
    """`faults` are those that remain. Cards that are `unembedded` are none: they await `embed`."""

    scopes: int
    faults: list[Fault]
    repaired: list[Fault]
    unembedded: int

    @property
    def ok(self) -> bool:
        return not self.faults
