"""What memdb returns: frozen, typed, and free of I/O."""

from memdb.results.cards import Card, Event, Hit, Remembered, ScopeSummary
from memdb.results.documents import Document, DocumentSummary, Indexed, MatchedLine
from memdb.results.learning import Dropped, Learned, Lesson
from memdb.results.listings import KeySummary, Page, ThreadSummary
from memdb.results.preflight import Check, Preflight
from memdb.results.recall import Period, Recall, Verdict, WhyNot
from memdb.results.tending import Cluster, Link, Status, Valence
from memdb.results.upkeep import Fault, ScopeStats, Verification

__all__ = [
    "Card",
    "Check",
    "Cluster",
    "Document",
    "DocumentSummary",
    "Dropped",
    "Event",
    "Fault",
    "Hit",
    "Indexed",
    "KeySummary",
    "Learned",
    "Lesson",
    "Link",
    "MatchedLine",
    "Page",
    "Period",
    "Preflight",
    "Recall",
    "Remembered",
    "ScopeStats",
    "ScopeSummary",
    "Status",
    "ThreadSummary",
    "Valence",
    "Verdict",
    "Verification",
    "WhyNot",
]
