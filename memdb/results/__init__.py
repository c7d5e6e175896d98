"""What memdb returns: frozen, typed, and free of I/O."""

from memdb.results.cards import Card, Event, Hit, Remembered, ScopeSummary
from memdb.results.documents import Document, DocumentSummary, Indexed, MatchedLine
from memdb.results.preflight import Check, Preflight
from memdb.results.recall import Period, Recall, Verdict, WhyNot
from memdb.results.tending import Cluster, Link, Status, Valence

__all__ = [
    "Card",
    "Check",
    "Cluster",
    "Document",
    "DocumentSummary",
    "Event",
    "Hit",
    "Indexed",
    "Link",
    "MatchedLine",
    "Period",
    "Preflight",
    "Recall",
    "Remembered",
    "ScopeSummary",
    "Status",
    "Valence",
    "Verdict",
    "WhyNot",
]
