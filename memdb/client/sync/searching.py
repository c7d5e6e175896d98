# Generated from ../aio/searching.py by `make sync`. Do not edit.
"""From a question to hits, and to the decision whether they answer it."""

from typing import Any

from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_text
from memdb.client.options import DEFAULT_THRESHOLD, Pin, SearchOptions, chosen_threshold
from memdb.client.sync.store import Store
from memdb.results import Hit, Period, Recall
from memdb.results.recall import Reason

_PERIOD = f"""
    select {statements.columns(Period)}
    from memdb._period_for(
        :query, coalesce(:now, (memdb._clock(:scope, null, :max_event_id)).present), :as_of, :since, :before
    ) r
"""
_HOLDS_ANYTHING = "select exists (select from memdb.effective(:scope, coalesce(:as_of, :now), :max_event_id))"


def search_arguments(store: Store, pin: Pin, query: str, options: SearchOptions) -> dict[str, Any]:
    """What `memdb.search` takes after the scope, with the pin applied and the query embedded."""
    arguments = {"query": as_text("query", query), **pin.applied_to(options)}
    given = arguments.get("embedding")
    if store.embedder and (given is not None or (query.strip() and "vector" in arguments.get("channels", ["vector"]))):
        arguments["embedding"] = bridge.blocking(embedding.query_vector, store.embedder, query, given)
        arguments["embedder"] = store.embedder.name
    return arguments


def recall(store: Store, scope: str, arguments: dict[str, Any], threshold: float | None) -> Recall:
    threshold = chosen_threshold(threshold)
    if threshold is None:
        threshold = DEFAULT_THRESHOLD
    hits = store.all(statements.rows(Hit, "search", scope=scope, **arguments))
    clocks = {name: arguments.get(name) for name in ("query", "now", "max_event_id", "as_of", "since", "before")}
    periods = []
    if arguments.get("read_time", True):
        periods = store.all(statements.select(_PERIOD, statements.reader(Period), scope=scope, **clocks))

    evidence = max((hit.evidence for hit in hits), default=None)
    reason: Reason | None = None
    if evidence is None:
        holds_anything = store.one(statements.select(_HOLDS_ANYTHING, statements.first, scope=scope, **clocks))
        reason = "no_match" if holds_anything else "empty_scope"
    elif evidence < threshold:
        reason = "weak_evidence"
    return Recall(
        query=arguments["query"],
        hits=[] if reason else hits,
        reason=reason,
        evidence=evidence,
        threshold=threshold,
        period=periods[0] if periods else None,
        candidates=hits,
    )
