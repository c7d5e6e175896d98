"""Asks a set's questions, and keeps the signals that search computed for each candidate and hit."""

import hashlib
from dataclasses import dataclass

import numpy as np
import psycopg
from numpy.typing import NDArray

import memdb
from benchmarks.datasets import AboutAChange
from benchmarks.fit.sets import FittingSet

Floats = NDArray[np.float64]

# The steps are private, and rely on the settings that memdb._search runs them with.
SETTINGS = """
    select set_config(split_part(setting, '=', 1), split_part(setting, '=', 2), false)
    from pg_proc, unnest(proconfig) setting where oid = 'memdb._search'::regproc
"""
STEPS = """
    select (select json_agg(json_build_array(card_id, merit, signals)) from unnest(candidates)),
           (select json_agg(json_build_array(card_id, merit, signals)) from unnest(shortlist))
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
    is_right: NDArray[np.bool_]
    base: Floats  # the merit that each had before these signals
    chat_share: float
    answers: int  # how many cards are right, found or not


@dataclass(frozen=True)
class Asked:
    candidates: Cards
    hits: Cards


class Collector:
    def __init__(self, url: str, db: memdb.Database, embedder: memdb.Embedder) -> None:
        self._url, self._db, self._embedder = url, db, embedder

    def ask(self, chosen: FittingSet) -> list[Asked]:
        with psycopg.connect(self._url, autocommit=True) as connection:
            connection.execute(SETTINGS)
            asked = []
            for corpus in chosen.corpora:
                # Named by its cards, so that the sets which share them share the scope.
                scope = self._db.scope(hashlib.sha256(repr(corpus.cards).encode()).hexdigest())
                if not scope.head():
                    corpus.store(self._db, scope.name)
                ids = [
                    row[0]
                    for row in connection.execute(
                        "select id from memdb.cards where scope = %s order by id", [scope.name]
                    )
                ]
                for question in corpus.questions:
                    stale = question.stale if chosen.any_version and isinstance(question, AboutAChange) else []
                    right = {ids[position] for position in [*question.ids, *stale]}
                    vector = list(map(float, self._embedder.embed_query(question.text))) if chosen.has_vectors else None
                    arguments = {"scope": scope.name, "query": question.text, "embedding": vector, "now": question.now}
                    candidates, hits = connection.execute(STEPS, arguments, prepare=True).fetchall()[0]
                    asked.append(_asked(candidates or [], hits or [], right))
            return asked


def _asked(
    candidates: list[tuple[int, float, list[float]]], hits: list[tuple[int, float, list[float]]], right: set[int]
) -> Asked:
    merits = {card_id: merit for card_id, merit, _ in candidates}
    chat_share = candidates[0][2][-1] if candidates else 0.0
    return Asked(
        Cards(
            np.array([signals[:-1] for _, _, signals in candidates]),
            np.array([card_id in right for card_id in merits], dtype=bool),
            np.zeros(len(candidates)),
            chat_share,
            len(right),
        ),
        Cards(
            np.array([signals for _, _, signals in hits]),
            np.array([card_id in right for card_id, _, _ in hits], dtype=bool),
            np.array([merits[card_id] for card_id, _, _ in hits]),
            chat_share,
            len(right),
        ),
    )
