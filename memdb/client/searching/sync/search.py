# Generated from ../aio/search.py by `make generate`. Do not edit.
"""One question, embedded once, and all that is asked of the database about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Self

from memdb.client import bridge, embedding, statements
from memdb.client.arguments import as_integer, as_items, as_switch, as_text, json_object
from memdb.client.connections.sync.limits import check_lengths
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.connections.sync.store import Store
from memdb.client.pin import Pin
from memdb.client.searching import long_texts
from memdb.client.searching.options import SearchOptions, checked, chosen_threshold
from memdb.client.searching.reranking import RERANK_DEPTH, as_reranker, reranked
from memdb.models.judges import Judge, Panel
from memdb.models.judges.panel import as_panel
from memdb.models.rerankers import Reranker
from memdb.results import Card, Hit, Link, Period, Recall, WhyNot

DEFAULT_K = 10
DEPTH = 50  # how many hits a search has ranked anyway
SHORT_QUERY = 400  # in which SQL looks for no separate question
LONGEST_QUERY = 2000  # of those that memdb makes from a card's text
# A card that restates another, with the same or another value, has at least this much evidence for it.
SIMILAR_EVIDENCE = 0.75

FILTERS = ("kinds", "tags", "metadata", "since", "before", "max_event_id")

_SEARCH = f"""
    select r.threshold, r.reason, {statements.columns(Period, "period")}, {statements.columns(Hit, row="hit")}
    from memdb._client_search(scope => :scope, query => :query, embedding => :embedding, options => :options) r
    left join unnest(r.hits) with ordinality hit on true
    order by hit.ordinality
"""


def search_scopes(
    store: Store,
    scopes: Sequence[str],
    query: str,
    max_event_ids: Sequence[int | None] | None,
    given: SearchOptions,
) -> list[Hit]:
    options = checked(given, store.pin)
    vector = _query_vector(store, query, options)
    ceiling = Pin(options.pop("max_event_id")).ceiling
    scopes = [as_text("scopes", scope) for scope in as_items("scopes", scopes)]
    pins = [None] * len(scopes) if max_event_ids is None else as_items("max_event_ids", max_event_ids)
    pins = [ceiling(pin) for pin in pins]
    search = statements.rows(
        Hit,
        "search_scopes",
        scopes=scopes,
        query=query,
        embedding=vector,
        max_event_ids=pins,
        options=json_object(options),
    )
    return store.reader(list(zip(scopes, pins, strict=False))).all(search)


def _query_vector(store: Store, query: str, options: dict[str, Any]) -> object:
    """Takes the embedding out of the options or makes one, and names its model there."""
    check_lengths(store, {"query": query})
    has_words, given = as_text("query", query).strip(), options.pop("embedding", None)
    if not store.embedder or (given is None and not (has_words and "vector" in options.get("channels", ["vector"]))):
        return given
    options["embedder"] = store.embedder.name
    if given is None and len(query) > SHORT_QUERY:
        question = store.one(statements.request("lookup", "question", texts=[query]))
        if question:
            vector = bridge.blocking(embedding.query_vector, store.embedder, question, None)
            options["question_embedding"] = vector.to_list()
    return bridge.blocking(embedding.query_vector, store.embedder, query, given)


@dataclass(frozen=True)
class Search:
    store: Store
    scope: str
    query: str
    vector: Any
    options: dict[str, Any]
    may_embed: bool = False

    @classmethod
    def of(cls, scoped: ScopedStore, query: str, given: SearchOptions) -> Self:
        options = checked(given, scoped.pin)
        reader = scoped.reader(options["max_event_id"])
        may_embed = options.get("embedding") is None
        return cls(reader, scoped.name, query, _query_vector(scoped.store, query, options), options, may_embed)

    @property
    def k(self) -> int:
        return int(self.options.get("k", DEFAULT_K))

    def hits(self, rerank: bool | Reranker = False) -> list[Hit]:
        reranker = as_reranker(rerank)
        found = self._ask(RERANK_DEPTH if reranker else 0)
        return (self._reranked(found.hits, reranker))[: self.k]

    def similar(self) -> list[Hit]:
        # Without the penalty for a missing name: in a contradiction, the name is often what differs.
        return [
            hit
            for hit in self.hits()
            if hit.coverage + (hit.coverage if hit.similarity is None else hit.similarity) >= SIMILAR_EVIDENCE
        ]

    def recall(
        self, threshold: float | None, window: int | None, rerank: bool | Reranker, judge: Judge | Panel | None
    ) -> Recall:
        threshold, reranker = chosen_threshold(threshold), as_reranker(rerank)
        panel = as_panel(judge) if judge is not None and as_switch("judge", judge) else None
        window = None if window is None else as_integer("window", window)
        # Hits inside one window count once, so k windows take more than k hits.
        found = self._ask(DEPTH if window else RERANK_DEPTH if reranker else 0, threshold)
        ranked = self._reranked(found.hits, reranker)
        hits = ranked[: self.k]
        evidence = max((hit.evidence for hit in hits), default=None)
        result = replace(found, hits=hits, candidates=hits, evidence=evidence)
        if evidence is None:
            return result
        if panel and panel._doubts(evidence, result.threshold):
            verdict = bridge.blocking(panel._review, "question", self.query, self._with_turns_before(hits))
            passed = {card.id for card in verdict.accepted}
            ranked = [hit for hit in hits if hit.id in passed]
            verdict = replace(verdict, accepted=list(ranked))
            result = replace(result, hits=ranked, verdict=verdict, reason=None if ranked else "judge")
        elif result.reason or evidence < result.threshold:  # SQL may have looked at more hits than are returned
            result = replace(result, hits=[], reason="weak_evidence")
        if window is None or result.abstained:
            return result
        return replace(result, passages=self._passages(ranked, window, found.period))

    def links(self, card_ids: list[int], period: Period | None) -> list[Link]:
        arguments = {"scope": self.scope, "card_ids": card_ids, "k": self.k, **self._visibility(*FILTERS)}
        return self.store.all(statements.links(**arguments, **_earlier(period)))

    def why_not(self, card_id: int, threshold: float | None) -> WhyNot:
        arguments = {"scope": self.scope, "card_id": card_id}
        arguments |= {name: self.options.get(name) for name in (*FILTERS, "as_of", "now")}
        arguments["query"] = self.query if self.options.get("read_time", True) else None
        sql = f"select cause, event_id from {statements.call('why_not', arguments)}"
        hidden = self.store.one(statements.select(sql, dict, **arguments))
        if hidden["cause"] != "visible":
            return WhyNot(card_id=card_id, **hidden)
        # The very search that is asked about comes first: a deeper one may put the same hits in another order.
        result = self.recall(threshold, None, False, None)
        ranked = result.candidates
        if all(hit.id != card_id for hit in ranked):
            ranked = list({hit.id: hit for hit in [*ranked, *(self._ask(DEPTH)).hits]}.values())
        for rank, hit in enumerate(ranked, start=1):
            if hit.id == card_id:
                cause = (
                    "outranked" if rank > len(result.candidates) else "abstained" if result.abstained else "returned"
                )
                return WhyNot(card_id=card_id, cause=cause, event_id=None, rank=rank, hit=hit)
        return WhyNot(card_id=card_id, cause="unmatched", event_id=None)

    def _ask(self, at_least: int, threshold: float | None = None) -> Recall:
        """The hits, the threshold, the question's time and any reason to abstain, as a rule in one round trip."""
        # As text, since JSON has no infinity.
        asked = {"k": max(at_least, self.k) if self.k > 0 else self.k, "threshold": threshold and str(threshold)}
        found = self._ask_with(asked)
        long = long_texts.worth_a_second_look(found.hits) if self.may_embed and self.vector is not None else []
        if not (long and self.store.embedder):
            return found
        similarities = bridge.blocking(
            long_texts.sentence_similarities, self.store.embedder, self.query, self.vector.to_list(), long
        )
        return self._ask_with(asked | {"sentence_similarities": similarities})

    def _ask_with(self, asked: dict[str, Any]) -> Recall:
        options = json_object(self.options | asked)
        rows = self.store.all(
            statements.select(
                _SEARCH, lambda row: row, scope=self.scope, query=self.query, embedding=self.vector, options=options
            )
        )
        read = statements.reader(Hit)
        hits = [read(row) for row in rows if row["id"] is not None]
        return Recall(
            query=self.query,
            hits=hits,
            candidates=hits,
            reason=rows[0]["reason"],
            evidence=None,
            threshold=rows[0]["threshold"],
            period=None if rows[0]["period.phrase"] is None else statements.reader(Period, "period")(rows[0]),
        )

    def _passages(self, hits: list[Hit], size: int, period: Period | None) -> list[list[Card]]:
        arguments = {"scope": self.scope, "card_ids": [hit.id for hit in hits], "size": size, "k": self.k}
        arguments |= self._visibility(*FILTERS) | _earlier(period)
        sql = f"select passage, {statements.columns(Card, 'card')} from {statements.call('widen', arguments)} r"
        passages: dict[int, list[Card]] = {}
        for row in self.store.all(statements.select(sql, dict, **arguments)):
            passages.setdefault(row["passage"], []).append(statements.reader(Card, "card")(row))
        return list(passages.values())

    def _reranked(self, hits: list[Hit], reranker: Reranker | None) -> list[Hit]:
        if not reranker or not hits:
            return hits
        texts = [hit.text for hit in self._with_turns_before(hits[:RERANK_DEPTH])]
        return bridge.blocking(reranked, reranker, self.query, hits, texts)

    def _with_turns_before(self, hits: list[Hit]) -> list[Hit]:
        """Copies for a model to read, in which a turn of a thread follows the one before it."""
        if not (turns := [hit.id for hit in hits if hit.thread]):
            return hits
        request = statements.request("lookup", "turns_before", card_ids=turns, **self._visibility(*FILTERS))
        before = {turn["card_id"]: turn["text"] for turn in self.store.all(request)}
        return [replace(hit, text=f"{before[hit.id]}\n{hit.text}") if hit.id in before else hit for hit in hits]

    def _visibility(self, *names: str) -> dict[str, Any]:
        """The arguments with which another function sees the cards that this search does."""
        as_of = self.options.get("as_of") or self.options.get("now")
        return {"scope": self.scope, "as_of": as_of} | {name: self.options.get(name) for name in names}


def _earlier(period: Period | None) -> dict[str, Any]:
    """The arguments with which another function sees the versions that a question about the past does."""
    if period is None or period.as_of is None:
        return {}
    return {"earlier": period.as_of, "earlier_since": period.since or datetime.min.replace(tzinfo=UTC)}
