"""Random histories of a scope, and all that one can ask about them."""

import json
from contextlib import suppress
from datetime import UTC, datetime

import psycopg

from tests.support import WordEmbedder

YEARS = [datetime(year, 1, 1, tzinfo=UTC) for year in (2001, 2002, 2003, 2004, 2005, 2999)]
WORDS = ["tea", "coffee", "порт", "deploy", "Иван", "friday", "a\u2028b"]
CASTS = {"embedding": "::real[]", "sources": "::bigint[]", "card_ids": "::bigint[]"}
ODDS = {"remember": 14, "consolidate": 4, "retract": 3, "forget": 2, "erase_card": 1, "erase_key": 0.5, "link": 5}
ODDS |= {"unlink": 2, "reinforce": 2, "feedback": 2, "configure": 1.5, "set_threshold": 1}


def live(sql, scope, rng, steps, card_ids):
    """Random writes in SQL. `card_ids` grows with the cards, which each step picks by position."""

    def call(function, **arguments):
        named = ", ".join(f"{name} => %({name})s{CASTS.get(name, '')}" for name in arguments)
        with suppress(psycopg.Error):
            return sql.execute(f"select memdb.{function}(%(scope)s, {named})", arguments | {"scope": scope}).fetchone()[
                0
            ]
        return None

    def card():
        return rng.choice(card_ids[-8:])

    for step in range(steps):
        at, key, text = rng.choice(YEARS), rng.choice("abc"), " ".join(rng.sample(WORDS, 3))
        embedding = {"embedding": WordEmbedder().embed_query(f"{text} {step}").tolist(), "embedder": "words"}
        verb = rng.choices(list(ODDS), list(ODDS.values()))[0] if card_ids else "remember"
        made = None
        if verb == "remember":
            made = call(
                "remember",
                text=text,
                key=rng.choice([key, key, None]),
                valid_from=at,
                valid_until=rng.choice([None, None, None, YEARS[4]]),
                value=rng.choice([None, "null", "0.10000000000000000000001", '{"a": null}']),
                metadata=json.dumps({"step": step, "none": None}),
                importance=rng.random(),
                thread=rng.choice([None, "t"]),
                sources=rng.choice([[], card_ids[-1:]]),
                **embedding,
            )
        elif verb == "consolidate":
            held = {row.id for row in sql.execute("select id from memdb.effective(%s, %s)", [scope, at])}
            made = call(verb, card_ids=[card_id for card_id in card_ids if card_id in held][-2:], at=at)
        elif verb == "retract":
            call(verb, card_id=card(), at=at, reason=text)
        elif verb == "forget":
            call(verb, key=key, at=at, reason=text)
        elif verb == "erase_card":
            call(verb, card_id=card())
        elif verb == "erase_key":
            call(verb, key=key)
        elif verb == "link":
            call(verb, card_id=card(), to_id=card(), type=rng.choice("xy"), weight=rng.random(), at=at)
        elif verb == "unlink":
            call(verb, card_id=card(), to_id=card(), type=rng.choice(["x", None]), at=at)
        elif verb == "reinforce":
            call(verb, card_ids=[card(), card(), card()], at=at)
        elif verb == "feedback":
            call(
                verb, reward=rng.uniform(-1, 1), at=at, **rng.choice([{"card_id": card()}, {"text": text, **embedding}])
            )
        elif verb == "configure":
            call(
                verb,
                settings=json.dumps(
                    {rng.choice(["half_life_days", "sleep_window_days"]): (days := rng.choice([None, 900]))}
                    | {"timezone": days and "Asia/Tokyo"}
                ),
            )
        else:
            call(verb, threshold=rng.choice([None, rng.random()]), embedder=rng.choice([None, "words"]))
        if made and made not in card_ids:
            card_ids.append(made)


# Ids differ in a copy, so each card is named by its place among the scope's cards.
ANSWERS = """
    with place as (select id, row_number() over (order by id) as n from memdb.cards where scope = %(scope)s),
    held as (select c.*, as_of from unnest(%(times)s) as_of, memdb.effective(%(scope)s, as_of) c)
    select 'card', as_of, n, row(key, text, value, valid_from, valid_until, kind, tags, metadata, importance, thread,
               array(select p.n from place p where p.id = any (sources) order by 1),
               s.state, s.strength, s.uses, (select p.n from place p where p.id = s.insight_id))::text
    from held join place using (id), memdb.status(%(scope)s, id, as_of) s
    union all
    select 'link', as_of, n, row(l.type, l.weight, l.is_outgoing, (select n from place where id = (l.card).id))::text
    from held join place using (id), memdb.graph(%(scope)s, array[id], as_of => as_of) l
    union all
    select 'hit', as_of, n, row(score, similarity, coverage, evidence, strength, valence)::text
    from unnest(%(times)s) as_of,
         memdb.search(%(scope)s, 'tea порт', %(query)s::real[], as_of => as_of) join place using (id)
    union all
    select 'history', coalesce(valid_from, at), ordinality, row(h.key, type, text, reason)::text
    from unnest('{a,b,c}'::text[]) k, memdb.history(%(scope)s, k) with ordinality h
    union all
    select 'settings', null, null,
           row(memdb.settings(%(scope)s), memdb.threshold(%(scope)s), memdb.threshold(%(scope)s, 'words'))::text
    order by 1, 2, 3, 4
"""


def answers(sql, scope):
    sql.execute("set jit = off")  # Compiling the query would take far longer than running it.
    query = WordEmbedder().embed_query("tea порт").tolist()
    return sql.execute(ANSWERS, {"scope": scope, "times": YEARS, "query": query}).fetchall()


def cards_of(sql, scope):
    return [row.id for row in sql.execute("select id from memdb.cards where scope = %s order by id", [scope])]
