"""Asks a set's questions, and keeps the signals that search computed for each candidate and hit."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import psycopg
from numpy.typing import NDArray

import memdb
from benchmarks.fit.sets import FittingSet

Floats = NDArray[np.float64]
Ranked = tuple[int, float, list[float]]  # a card's id, its merit and its signals

# The steps are private, and rely on the settings that memdb._search runs them with.
SETTINGS = """
    select set_config(split_part(setting, '=', 1), split_part(setting, '=', 2), false)
    from pg_proc, unnest(proconfig) setting where oid = 'memdb._search'::regproc
"""
CARDS = "select id, sources from memdb.cards where scope = %s order by id"
STEPS = """
    select (select json_agg(json_build_array(card_id, merit, signals)) from unnest(candidates)),
           (select json_agg(json_build_array(card_id, merit, signals)) from unnest(shortlist)), rivals
    from memdb._search_steps(
        memdb._visibility_for(%(scope)s, %(now)s, null), %(query)s, memdb._unit_vector(%(embedding)s::real[]),
        jsonb_populate_record(null::memdb._search_options, jsonb_build_object(
            'k', 10, 'channels', '{vector,text,substring}', 'exact_scan', false, 'now', %(now)s::timestamptz)),
        all_candidates => true)
"""


@dataclass(frozen=True)
class Cards:
    """The candidates or the hits of one question, best first."""

    signals: Floats
    answer: NDArray[np.int_]  # the id of the right card that each is, or was learned from; else 0
    base: Floats  # the merit that each had before these signals
    chat_share: float
    answers: int  # how many cards are right, found or not

    @property
    def is_right(self) -> NDArray[np.bool_]:
        return self.answer.astype(bool)


@dataclass(frozen=True)
class Pairs:
    """The pairs of one question's hits that might be rivals, by their places from 0."""

    older: NDArray[np.int_]
    newer: NDArray[np.int_]
    in_chat: NDArray[np.int_]
    signals: Floats
    is_right: NDArray[np.bool_]  # of each hit
    is_stale: NDArray[np.bool_]


@dataclass(frozen=True)
class Asked:
    candidates: Cards
    hits: Cards
    pairs: Pairs


class Collector:
    def __init__(self, url: str, db: memdb.Database, embedder: memdb.Embedder) -> None:
        self._url, self._db, self._embedder = url, db, embedder

    def ask(self, chosen: FittingSet) -> list[Asked]:
        with psycopg.connect(self._url, autocommit=True) as connection:
            connection.execute(SETTINGS)
            asked = []
            for corpus in chosen.corpora:
                # Named by its cards, so that the sets which share them share the scope.
                scope = self._db.scope(hashlib.sha256(repr((corpus.cards, corpus.extractor)).encode()).hexdigest())
                if not scope.head():
                    corpus.store(self._db, scope.name)
                cards = connection.execute(CARDS, [scope.name]).fetchall()
                for question in corpus.questions:
                    right, stale = (_with_facts(cards, each) for each in (question.ids, getattr(question, "stale", [])))
                    vector = list(map(float, self._embedder.embed_query(question.text))) if chosen.has_vectors else None
                    arguments = {"scope": scope.name, "query": question.text, "embedding": vector, "now": question.now}
                    row = connection.execute(STEPS, arguments, prepare=True).fetchall()[0]
                    candidates, hits, pairs = (column or [] for column in row)
                    ranked = _cards(candidates, hits, right | stale if chosen.any_version else right)
                    asked.append(Asked(*ranked, _pairs(pairs, hits, set(right), set(stale))))
            return asked


def _with_facts(cards: list[tuple[int, list[int]]], positions: Sequence[int]) -> dict[int, int]:
    """The ids of the cards at these positions, and of the facts that were learned from them, each with its card's."""
    ids = {cards[position][0] for position in positions}
    return {card_id: its for card_id, sources in cards for its in ids.intersection([card_id, *sources])}


def _cards(candidates: list[Ranked], hits: list[Ranked], right: dict[int, int]) -> tuple[Cards, Cards]:
    merits = {card_id: merit for card_id, merit, _ in candidates}
    chat_share = candidates[0][2][-1] if candidates else 0.0
    return (
        Cards(
            np.array([signals[:-1] for _, _, signals in candidates]),
            np.array([right.get(card_id, 0) for card_id, _, _ in candidates], int),
            np.zeros(len(candidates)),
            chat_share,
            len(set(right.values())),
        ),
        Cards(
            np.array([signals for _, _, signals in hits]),
            np.array([right.get(card_id, 0) for card_id, _, _ in hits], int),
            np.array([merits[card_id] for card_id, _, _ in hits]),
            chat_share,
            len(set(right.values())),
        ),
    )


def _pairs(pairs: list[dict[str, Any]], hits: list[Ranked], right: set[int], stale: set[int]) -> Pairs:
    older, newer, in_chat = (np.array([pair[name] for pair in pairs], int) for name in ("older", "newer", "in_chat"))
    signals = np.array([pair["signals"] for pair in pairs])
    return Pairs(older - 1, newer - 1, in_chat, signals, _among(hits, right), _among(hits, stale))


def _among(ranked: list[Ranked], card_ids: set[int]) -> NDArray[np.bool_]:
    return np.array([card_id in card_ids for card_id, _, _ in ranked], dtype=bool)
