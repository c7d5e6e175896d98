"""Long-term memory for AI agents, inside PostgreSQL."""

from memdb._version import __version__

TYPE_CHECKING = False  # as in typing, whose import would be a good part of a command's time

if TYPE_CHECKING:
    from memdb.client.aio.database import AsyncDatabase
    from memdb.client.aio.scope import AsyncScope
    from memdb.client.connect import connect, connect_async
    from memdb.client.sync.database import Database
    from memdb.client.sync.scope import Scope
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
else:
    # Each name is imported on first use, from the first of these that has it. The last need the database driver.
    _MODULES = (
        *("errors", "results", "embedders", "extractors", "judges", "rerankers", "summarizers", "documents.allowed"),
        *("client.sync.scope", "client.sync.database", "client.aio.scope", "client.aio.database", "client.connect"),
    )

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in _MODULES:
            return import_module(f"memdb.{name}")
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module(f"memdb.{module}"), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module 'memdb' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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
