"""From a question to hits, and to the decision whether they answer it."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from memdb.client import bridge, embedding, statements
from memdb.client.aio import limits
from memdb.client.aio.store import AsyncStore
from memdb.client.arguments import as_integer, as_text
from memdb.client.options import Pin, SearchOptions, chosen_threshold
from memdb.client.reranking import RERANK_DEPTH, reranked
from memdb.models.judges import Judge, Panel
from memdb.models.judges.panel import as_panel
from memdb.models.rerankers import Reranker
from memdb.results import Card, Hit, Link, Period, Recall, WhyNot

DEFAULT_K = 10
# Asking for up to this many hits changes no hit's place.
DEPTH = 50
# A card that restates another, with the same or another value, has at least this much evidence for it.
SIMILAR_EVIDENCE = 0.75

FILTERS = ("kinds", "tags", "metadata", "since", "before", "max_event_id")

_RECALL = f"""
    select threshold, {statements.columns(Period, "(period)")}, {statements.columns(Hit)}
    from {{call}} left join unnest(hits) with ordinality r on true
    order by r.ordinality
"""
_HOLDS_ANYTHING = "select exists (select from memdb.effective(:scope, :as_of, :max_event_id))"


async def search_arguments(store: AsyncStore, pin: Pin, query: str, options: SearchOptions) -> dict[str, Any]:
    """What `memdb.search` takes after the scope, with the pin applied and the query embedded."""
    arguments = {"query": as_text("query", query), **pin.applied_to(options)}
    await limits.check_query(store, query)
    given = arguments.get("embedding")
    if store.embedder and (given is not None or (query.strip() and "vector" in arguments.get("channels", ["vector"]))):
        arguments["embedding"] = await bridge.async_blocking(embedding.query_vector, store.embedder, query, given)
        arguments["embedder"] = store.embedder.name
    return arguments


@dataclass(frozen=True)
class AsyncSearch:
    """One question, embedded once."""

    store: AsyncStore
    scope: str
    arguments: dict[str, Any]

    @property
    def k(self) -> int:
        return as_integer("k", self.arguments.get("k", DEFAULT_K))

    async def hits(self, rerank: bool | Reranker = False) -> list[Hit]:
        arguments = self._at_least(RERANK_DEPTH if rerank else 0)
        hits = await self.store.all(statements.rows(Hit, "search", **arguments))
        return (await self._reranked(hits, rerank))[: self.k]

    async def similar(self) -> list[Hit]:
        # Without the penalty for a missing name: in a contradiction, the name is often what differs.
        return [
            hit
            for hit in await self.hits()
            if hit.coverage + (hit.coverage if hit.similarity is None else hit.similarity) >= SIMILAR_EVIDENCE
        ]

    async def recall(
        self, threshold: float | None, window: int | None, rerank: bool | Reranker, judge: Judge | Panel | None
    ) -> Recall:
        threshold, panel = chosen_threshold(threshold), judge and as_panel(judge)
        # Hits inside one window count once, so k windows take more than k hits.
        stored, period, ranked = await self._ask(self._at_least(DEPTH if window else RERANK_DEPTH if rerank else 0))
        ranked = await self._reranked(ranked, rerank)
        hits = ranked[: self.k]
        evidence = max((hit.evidence for hit in hits), default=None)
        result = Recall(
            query=self.arguments["query"],
            hits=hits,
            reason=None,
            evidence=evidence,
            threshold=stored if threshold is None else threshold,
            period=period,
            candidates=hits,
        )
        if evidence is None:
            anything = statements.select(
                _HOLDS_ANYTHING, statements.first, **self._only("max_event_id"), as_of=self._as_of()
            )
            return replace(result, reason="no_match" if await self.store.one(anything) else "empty_scope")
        if panel and panel._doubts(evidence, result.threshold):
            verdict = await bridge.async_blocking(
                panel._review, "question", result.query, await self._with_turns_before(hits)
            )
            passed = {card.id for card in verdict.accepted}
            ranked = [hit for hit in hits if hit.id in passed]
            verdict = replace(verdict, accepted=list(ranked))
            result = replace(result, hits=ranked, verdict=verdict, reason=None if ranked else "judge")
        elif evidence < result.threshold:
            result = replace(result, hits=[], reason="weak_evidence")
        if window is None or result.abstained:
            return result
        return replace(result, passages=await self._passages(ranked, window, period.as_of if period else None))

    async def links(self, card_ids: list[int], period: Period | None) -> list[Link]:
        arguments = {"scope": self.scope, "card_ids": card_ids, "k": self.k, **self._only(*FILTERS)}
        return await self.store.all(statements.links(**arguments, as_of=self._as_of(), earlier=period and period.as_of))

    async def why_not(self, card_id: int, threshold: float | None) -> WhyNot:
        query = self.arguments["query"] if self.arguments.get("read_time", True) else None
        arguments = {"scope": self.scope, "card_id": card_id, "query": query, **self._only(*FILTERS, "as_of", "now")}
        sql = f"select cause, event_id from {statements.call('why_not', arguments)}"
        cause, event_id = await self.store.one(statements.select(sql, tuple, **arguments))
        if cause != "visible":
            return WhyNot(card_id=card_id, cause=cause, event_id=event_id)
        _, _, ranked = await self._ask(self._at_least(DEPTH))
        for rank, hit in enumerate(ranked, start=1):
            if hit.id == card_id:
                abstained = (await self.recall(threshold, None, False, None)).abstained
                cause = "outranked" if rank > self.k else "abstained" if abstained else "returned"
                return WhyNot(card_id=card_id, cause=cause, event_id=None, rank=rank, hit=hit)
        return WhyNot(card_id=card_id, cause="unmatched", event_id=None)

    async def _ask(self, arguments: dict[str, Any]) -> tuple[float, Period | None, list[Hit]]:
        """The stored threshold, the question's time and the hits, in one round trip."""
        sql = _RECALL.format(call=statements.call("_recall", arguments))
        rows = await self.store.all(statements.select(sql, tuple, **arguments))
        start = 1 + len(fields(Period))
        period = None if rows[0][1] is None else statements.reader(Period)(rows[0][1:start])
        read = statements.reader(Hit)
        return rows[0][0], period, [read(row[start:]) for row in rows if row[start] is not None]

    async def _passages(self, hits: list[Hit], size: int, earlier: datetime | None) -> list[list[Card]]:
        arguments = {"scope": self.scope, "card_ids": [hit.id for hit in hits], "size": size, "k": self.k}
        arguments |= {**self._only(*FILTERS), "as_of": self._as_of(), "earlier": earlier}
        sql = f"select passage, {statements.columns(Card, '(card)')} from {statements.call('widen', arguments)}"
        passages: dict[int, list[Card]] = {}
        for row in await self.store.all(statements.select(sql, tuple, **arguments)):
            passages.setdefault(row[0], []).append(statements.reader(Card)(row[1:]))
        return list(passages.values())

    async def _reranked(self, hits: list[Hit], rerank: bool | Reranker) -> list[Hit]:
        if not rerank or not hits:
            return hits
        texts = [hit.text for hit in await self._with_turns_before(hits[:RERANK_DEPTH])]
        return await bridge.async_blocking(reranked, rerank, self.arguments["query"], hits, texts)

    async def _with_turns_before(self, hits: list[Hit]) -> list[Hit]:
        """Copies for a model to read, in which a turn of a thread follows the one before it."""
        if not (turns := [hit.id for hit in hits if hit.thread]):
            return hits
        arguments = {"scope": self.scope, "card_ids": turns, **self._only(*FILTERS), "as_of": self._as_of()}
        sql = f"select card_id, text from {statements.call('_turns_before', arguments)}"
        before = dict(await self.store.all(statements.select(sql, lambda row: (row[0], row[1]), **arguments)))
        return [replace(hit, text=f"{before[hit.id]}\n{hit.text}") if hit.id in before else hit for hit in hits]

    def _at_least(self, k: int) -> dict[str, Any]:
        return {"scope": self.scope, **self.arguments, "k": max(k, self.k) if self.k > 0 else self.k}

    def _only(self, *names: str) -> dict[str, Any]:
        return {"scope": self.scope} | {name: self.arguments.get(name) for name in names}

    def _as_of(self) -> Any:
        return self.arguments.get("as_of") or self.arguments.get("now")
