# Generated from ../aio/context.py by `make generate`. Do not edit.
"""What a model should know before it replies to a text."""

from collections.abc import Callable

from memdb.client.arguments import as_integer, as_text
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.searching.options import SearchOptions, checked
from memdb.client.searching.sync.search import LONGEST_QUERY, Search
from memdb.errors import InvalidInputError
from memdb.results import Card, Hit
from memdb.results.briefing import briefing

HITS = 20


def context_for(
    scoped: ScopedStore, text: str, max_tokens: int, count_tokens: Callable[[str], int], options: SearchOptions
) -> str:
    if not callable(count_tokens):
        raise InvalidInputError(f"count_tokens must be a function, not {type(count_tokens).__name__}")
    text, max_tokens = as_text("text", text), as_integer("max_tokens", max_tokens)
    clocks = checked(options, scoped.pin)
    profile = scoped.read(Card, "profile", clocks.get("as_of") or clocks.get("now"), clocks["max_event_id"])
    return briefing(profile, relevant_hits(scoped, text, options), max_tokens, count_tokens)


def relevant_hits(scoped: ScopedStore, text: str, options: SearchOptions) -> list[Hit]:
    """None if memdb abstains."""
    if not text.strip():
        return []
    # A question opens or ends a long paste.
    query = text if len(text) <= LONGEST_QUERY else f"{text[: LONGEST_QUERY // 2]}\n{text[-LONGEST_QUERY // 2 :]}"
    search = Search.of(scoped, query, {"k": HITS, **options})
    return [hit for hit in (search.recall(None, None, False, None)).hits if not _is_taken_back(hit)]


def _is_taken_back(hit: Hit) -> bool:
    """A turn whose facts have all been forgotten or retracted."""
    return hit.thread is not None and hit.key is None and not hit.is_current and hit.outdated_by is None
