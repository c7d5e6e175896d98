"""What memdb returns: frozen, typed, and free of I/O."""

from memdb.results.cards import Card, Event, Hit, Remembered, ScopeSummary
from memdb.results.preflight import Check, Preflight
from memdb.results.recall import Period, Recall, Verdict, WhyNot

__all__ = [
    "Card",
    "Check",
    "Event",
    "Hit",
    "Period",
    "Preflight",
    "Recall",
    "Remembered",
    "ScopeSummary",
    "Verdict",
    "WhyNot",
]
