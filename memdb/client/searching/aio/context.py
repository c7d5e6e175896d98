"""What a model should know before it replies to a text."""

from collections.abc import Callable

from memdb.client.arguments import as_integer, as_text
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.searching.aio.search import LONGEST_QUERY, AsyncSearch
from memdb.client.searching.options import SearchOptions, checked
from memdb.errors import InvalidInputError
from memdb.results import Card, Hit
from memdb.results.briefing import briefing

HITS = 20


async def context_for(
    scoped: AsyncScopedStore, text: str, max_tokens: int, count_tokens: Callable[[str], int], options: SearchOptions
) -> str:
    if not callable(count_tokens):
        raise InvalidInputError(f"count_tokens must be a function, not {type(count_tokens).__name__}")
    text, max_tokens = as_text("text", text), as_integer("max_tokens", max_tokens)
    clocks = checked(options, scoped.pin)
    profile = await scoped.read(Card, "profile", clocks.get("as_of") or clocks.get("now"), clocks["max_event_id"])
    return briefing(profile, await relevant_hits(scoped, text, options), max_tokens, count_tokens)


async def relevant_hits(scoped: AsyncScopedStore, text: str, options: SearchOptions) -> list[Hit]:
    """None if memdb abstains."""
    if not text.strip():
        return []
    # A question opens or ends a long paste.
    query = text if len(text) <= LONGEST_QUERY else f"{text[: LONGEST_QUERY // 2]}\n{text[-LONGEST_QUERY // 2 :]}"
    search = await AsyncSearch.of(scoped, query, {"k": HITS, **options})
    return [hit for hit in (await search.recall(None, None, False, None)).hits if not _is_taken_back(hit)]


def _is_taken_back(hit: Hit) -> bool:
    """A turn whose facts have all been forgotten or retracted."""
    return hit.thread is not None and hit.key is None and not hit.is_current and hit.outdated_by is None
