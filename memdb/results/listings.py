"""Pages of cards, keys and threads."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Page(Generic[T]):
    """Pass `cursor`, with the same filters, for the next page. It is None at the end."""

    items: list[T]
    cursor: str | None


@dataclass(frozen=True, kw_only=True)
class KeySummary:
    """A key, with the version that holds or, if the fact has ended, its last."""

    key: str
    card_id: int
    text: str
    valid_from: datetime
    is_current: bool
    versions: int


@dataclass(frozen=True, kw_only=True)
class ThreadSummary:
    """A conversation, with its last card."""

    thread: str
    card_id: int
    text: str
    valid_from: datetime
    started_at: datetime
    cards: int
