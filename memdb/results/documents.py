"""Documents, and what indexing and matching them gives."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memdb.errors import MemdbError


@dataclass(frozen=True, kw_only=True)
class DocumentSummary:
    source: str
    passages: int
    valid_from: datetime


@dataclass(frozen=True, kw_only=True)
class Document(DocumentSummary):
    """The text as it was indexed. It is not whole once a passage has been retracted, forgotten or erased by itself."""

    text: str = field(repr=False)
    is_whole: bool


@dataclass(frozen=True, kw_only=True)
class Indexed:
    """What became of one document. `encoding` is set if it had to be guessed, and `error` if it failed."""

    source: str
    outcome: Literal["created", "updated", "unchanged", "deleted", "empty", "failed"]
    passages: int = 0
    embedded: int = 0
    encoding: str | None = None
    error: MemdbError | None = None


@dataclass(frozen=True, kw_only=True)
class MatchedLine:
    source: str
    line: int
    text: str
