"""An answer, or the reason why there is none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memdb.errors import InvalidInputError
from memdb.results.cards import Card, Hit
from memdb.results.context import annotations, estimated_tokens, render
from memdb.results.tending import Link

Reason = Literal["empty_scope", "no_match", "weak_evidence", "judge"]

EXPLANATIONS: dict[Reason, str] = {
    "empty_scope": "the scope holds nothing at that time",
    "no_match": "no card matches",
    "weak_evidence": "the closest cards are not close enough",
    "judge": "the judge found no answer in the closest cards",
}

UNSURE = "Not sure. The closest cards are:"

CAUSES = {
    "returned": "was returned, at rank {rank}",
    "abstained": "is at rank {rank}, but recall abstained",
    "outranked": "is at rank {rank}, past the hits asked for",
    "unmatched": "is visible, but not among the 50 best matches",
    "filtered": "is left out by a filter",
    "superseded": "was superseded by #{event_id}",
    "retracted": "was retracted by #{event_id}",
    "forgotten": "was forgotten by #{event_id}",
    "erased": "was erased by #{event_id}",
    "expired": "has expired",
    "not_yet_valid": "is not yet valid at the time asked about",
    "after_pin": "was written after the pin",
}


@dataclass(frozen=True, kw_only=True)
class Period:
    """How a time named in the question was read. Cards from `since` to `before` rank higher."""

    phrase: str
    since: datetime | None
    before: datetime | None
    as_of: datetime | None


@dataclass(frozen=True)
class Verdict:
    """The cards that a panel of judges passed, and what went wrong on the way."""

    accepted: list[Card]
    reviewed: int
    stray_ids: int
    malformed_replies: int
    failures: list[str]


@dataclass(frozen=True, kw_only=True)
class WhyNot:
    """Why a card is, or is not, among a question's hits. `event_id` is the card or tombstone that hides it."""

    card_id: int
    cause: str
    event_id: int | None
    rank: int | None = None
    hit: Hit | None = None

    def __str__(self) -> str:
        return f"#{self.card_id} {CAUSES[self.cause].format(**vars(self))}"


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
    passages: list[list[Card]] = field(default_factory=list, repr=False)
    links: list[Link] = field(default_factory=list, repr=False)
    verdict: Verdict | None = None

    @property
    def abstained(self) -> bool:
        return self.reason is not None

    @property
    def is_unsure(self) -> bool:
        """The hits are on the question's topic, but may not answer it."""
        return bool(self.hits) and self.verdict is None and all(hit.is_unsure for hit in self.hits)

    def in_time_order(self) -> list[Hit]:
        return sorted(self.hits, key=lambda hit: (hit.valid_from, hit.id))

    def context(self, max_tokens: int, *, count_tokens: Callable[[str], int] = estimated_tokens) -> str:
        """The hits, with their passages and links, for a prompt: dated, with ids, delimited and within the budget."""
        if not callable(count_tokens):
            raise InvalidInputError(f"count_tokens must be a function, not {type(count_tokens).__name__}")
        around = [card for passage in self.passages for card in passage]
        linked = [link.card for link in self.links]
        in_order = list(dict.fromkeys([*around, *self.hits, *linked]))
        notes = annotations(self.hits, self.links, self.is_unsure)
        return render(dict.fromkeys([*self.hits, *around, *linked]), in_order, notes, max_tokens, count_tokens)

    def __bool__(self) -> bool:
        return not self.abstained

    def __str__(self) -> str:
        if self.reason:
            return f"I don't know: {EXPLANATIONS[self.reason]}."
        lines = [f"{hit}{hit._caveat()}" for hit in self.hits]
        return "\n".join([UNSURE, *lines] if self.is_unsure else lines)
