"""Long-term memory for AI agents, inside PostgreSQL."""

from importlib import import_module
from typing import TYPE_CHECKING

from memdb._version import __version__
from memdb.documents.allowed import AllowList
from memdb.embedders import Embedder, LocalEmbedder, OpenAIEmbedder
from memdb.errors import (
    AccessDeniedError,
    ConflictError,
    ConnectionFailedError,
    DatabaseError,
    EmbedderMismatchError,
    IdempotencyError,
    InvalidInputError,
    InvalidPinError,
    InvalidVectorError,
    LockTimeoutError,
    MemdbError,
    ModelError,
    NotFoundError,
    ReadOnlyError,
    SchemaError,
    SerializationError,
    ServerError,
    UnknownFateError,
)
from memdb.extractors import ChatExtractor, Extractor, LocalExtractor
from memdb.judges import ChatJudge, LocalJudge, Panel
from memdb.rerankers import LocalReranker
from memdb.results import (
    Card,
    Check,
    Cluster,
    Document,
    DocumentSummary,
    Dropped,
    Event,
    Fault,
    Hit,
    Indexed,
    KeySummary,
    Learned,
    Lesson,
    Link,
    MatchedLine,
    Page,
    Period,
    Preflight,
    Recall,
    Remembered,
    ScopeStats,
    ScopeSummary,
    Status,
    ThreadSummary,
    Valence,
    Verdict,
    Verification,
    WhyNot,
)
from memdb.summarizers import ChatSummarizer

# These need the database driver, which takes longer to import than all the rest.
_ON_FIRST_USE = {
    "AsyncDatabase": "aio.database",
    "AsyncScope": "aio.scope",
    "Database": "sync.database",
    "Scope": "sync.scope",
    "connect": "connect",
    "connect_async": "connect",
}

if TYPE_CHECKING:
    from memdb.client.aio.database import AsyncDatabase
    from memdb.client.aio.scope import AsyncScope
    from memdb.client.connect import connect, connect_async
    from memdb.client.sync.database import Database
    from memdb.client.sync.scope import Scope
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module 'memdb' has no attribute {name!r}")
        return getattr(import_module(f"memdb.client.{_ON_FIRST_USE[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_ON_FIRST_USE})


__all__ = [
    "AccessDeniedError",
    "AllowList",
    "AsyncDatabase",
    "AsyncScope",
    "Card",
    "ChatExtractor",
    "ChatJudge",
    "ChatSummarizer",
    "Check",
    "Cluster",
    "ConflictError",
    "ConnectionFailedError",
    "Database",
    "DatabaseError",
    "Document",
    "DocumentSummary",
    "Dropped",
    "Embedder",
    "EmbedderMismatchError",
    "Event",
    "Extractor",
    "Fault",
    "Hit",
    "IdempotencyError",
    "Indexed",
    "InvalidInputError",
    "InvalidPinError",
    "InvalidVectorError",
    "KeySummary",
    "Learned",
    "Lesson",
    "Link",
    "LocalEmbedder",
    "LocalExtractor",
    "LocalJudge",
    "LocalReranker",
    "LockTimeoutError",
    "MatchedLine",
    "MemdbError",
    "ModelError",
    "NotFoundError",
    "OpenAIEmbedder",
    "Page",
    "Panel",
    "Period",
    "Preflight",
    "ReadOnlyError",
    "Recall",
    "Remembered",
    "SchemaError",
    "Scope",
    "ScopeStats",
    "ScopeSummary",
    "SerializationError",
    "ServerError",
    "Status",
    "ThreadSummary",
    "UnknownFateError",
    "Valence",
    "Verdict",
    "Verification",
    "WhyNot",
    "__version__",
    "connect",
    "connect_async",
]
