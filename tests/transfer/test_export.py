"""An export, imported, gives the same answers. The histories are random, and seeded."""

import json
import random
from contextlib import suppress
from datetime import UTC, datetime

import psycopg
import pytest
from psycopg.rows import namedtuple_row

import memdb
from memdb.transfer.dump import dump
from memdb.transfer.records import UnreadableFileError
from tests.support import WordEmbedder, texts

YEARS = [datetime(year, 1, 1, tzinfo=UTC) for year in (2001, 2002, 2003, 2004, 2005, 2999)]
WORDS = ["tea", "coffee", "порт", "deploy", "Иван", "friday", "a\u2028b"]


def exported(db, scope, **options):
    return "".join(f"{line}\n" for line in dump(db, scope, **options))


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
                settings=json.dumps({rng.choice(["half_life_days", "sleep_window_days"]): rng.choice([None, 900])}),
            )
        else:
            call(verb, threshold=rng.choice([None, rng.random()]), embedder=rng.choice([None, "words"]))
        if made and made not in card_ids:
            card_ids.append(made)


CASTS = {"embedding": "::real[]", "sources": "::bigint[]", "card_ids": "::bigint[]"}
ODDS = {"remember": 14, "consolidate": 4, "retract": 3, "forget": 2, "erase_card": 1, "erase_key": 0.5, "link": 5}
ODDS |= {"unlink": 2, "reinforce": 2, "feedback": 2, "configure": 1.5, "set_threshold": 1}

# Ids differ in a copy, so each card is named by its place among the scope's cards.
ANSWERS = """
    with place as (select id, row_number() over (order by id) as n from memdb.cards where scope = %(scope)s),
    held as (select c.*, as_of from unnest(%(times)s) as_of, memdb.effective(%(scope)s, as_of) c)
    select 'card', as_of, n, row(key, text, value, valid_from, valid_until, kind, tags, metadata, importance, thread,
               array(select p.n from place p where p.id = any (sources) order by 1),
               s.state, s.strength, s.uses, (select p.n from place p where p.id = s.insight_id))::text
    from held join place using (id), memdb.status(%(scope)s, id, as_of) s
    union all
    select 'link', as_of, n, row(l.type, l.weight, l.is_outgoing, (select p.n from place p where p.id = (l.card).id))::text
    from held join place using (id), memdb.graph(%(scope)s, array[id], as_of => as_of) l
    union all
    select 'hit', as_of, n, row(score, similarity, coverage, evidence, strength, valence)::text
    from unnest(%(times)s) as_of, memdb.search(%(scope)s, 'tea порт', %(query)s::real[], as_of => as_of) join place using (id)
    union all
    select 'history', coalesce(valid_from, at), ordinality, row(h.key, type, text, reason)::text
    from unnest('{a,b,c}'::text[]) k, memdb.history(%(scope)s, k) with ordinality h
    union all
    select 'settings', null, null,
           row(memdb.settings(%(scope)s), memdb.threshold(%(scope)s), memdb.threshold(%(scope)s, 'words'))::text
    order by 1, 2, 3, 4
"""


def answers(sql, scope):
    query = WordEmbedder().embed_query("tea порт").tolist()
    return sql.execute(ANSWERS, {"scope": scope, "times": YEARS, "query": query}).fetchall()


def cards_of(sql, scope):
    return [row.id for row in sql.execute("select id from memdb.cards where scope = %s order by id", [scope])]


def test_random_histories_move_to_an_empty_store_and_go_on_there(server, db, sql, imported):
    scopes = [f"scope {seed}" for seed in range(SEEDS)]
    for seed, scope in enumerate(scopes):
        live(sql, scope, random.Random(seed), 60, [])
    first = exported(db, None)
    events = [json.loads(line) for line in first.split("\n")[1:-1]]
    assert {event["event"] for event in events} == {
        *("scope", "card", "erased", "retract", "forget", "link", "unlink", "use", "feedback", "configure"),
        *("calibrate", "end"),
    }
    assert {"insight", "outcome"} <= {event.get("kind") for event in events}
    assert any(event.get("reason") == "a source no longer holds" for event in events)

    url = server.create_store()
    with (
        memdb.connect(url, embedder=WordEmbedder()) as other,
        psycopg.connect(url, autocommit=True, row_factory=namedtuple_row) as other_sql,
    ):
        imported(first, into=other, all_scopes=True)
        for scope in scopes:
            assert answers(other_sql, scope) == answers(sql, scope), scope
        for store in (db, other):
            heads = store.scopes()
            assert set(imported(first, into=store, all_scopes=True).outcomes) == {"unchanged"}
            assert store.scopes() == heads

        for seed, scope in enumerate(scopes):
            live(sql, scope, random.Random(-seed - 1), 20, cards_of(sql, scope))
            if seed % 2:  # The same writes, in the copy.
                live(other_sql, scope, random.Random(-seed - 1), 20, cards_of(other_sql, scope))
            else:  # A later export, erasures and all, on top of the first.
                imported(exported(db, scope), scope, into=other)
            assert answers(other_sql, scope) == answers(sql, scope), scope


SEEDS = int(__import__("os").environ.get("SEEDS", 6))


def test_what_a_move_keeps_and_what_it_leaves(db, mem, imported):
    order = {"text": "order 17", "idempotency_key": "order-17"}
    mem.remember(**order)
    imported('{"text": "from a file"}')
    mem.remember("MARKER", key="MARKER/key", valid_from="2001-01-01")
    mem.forget("MARKER/key", at="2005-01-01", reason="MARKER")
    mem.erase_key("MARKER/key")
    file = exported(db, "acme")
    assert "MARKER" not in file
    assert "embedding" not in exported(db, "acme", vectors=False)

    imported(file, "copy")
    copy = db.scope("copy")
    assert copy.remember(**order).outcome == "unchanged"
    assert imported('{"text": "from a file"}', "copy").outcomes == {"unchanged": 1}
    copy.remember("backdated to before it was forgotten", key="MARKER/key", valid_from="2002-01-01")
    assert texts(copy.effective()) == ["order 17", "from a file"]

    summary = imported(file.replace('"words"', '"another"'), "other model")
    assert (summary.changed.total(), db.scope("other model").embed()) == (1, 2)


def test_a_damaged_export_is_refused_even_when_skipping(db, mem, imported):
    mem.retract(mem.remember("one").id)
    mem.remember("two")
    file = exported(db, "acme", vectors=False)
    lines = file.splitlines(keepends=True)
    damaged = [
        *(("".join(lines[:count]), "cut short") for count in range(1, len(lines))),
        (file[:-60], "cut short"),
        ("".join(lines[:3] + lines[4:]), "written with 3 events, and has 2"),
        ("".join(lines[2:]), "no header"),
        ([json.loads(line) for line in lines], "no header"),
        (file.replace('"memdb_export": 1', '"memdb_export": 2'), "format 2, and this memdb reads format 1"),
        (exported(db, None), "--all-scopes"),
    ]
    for content, cause in damaged:
        with pytest.raises(UnreadableFileError, match=cause):
            imported(content, "copy", skip=print)
    edited = file.replace('"importance": 0.5', '"importance": 7', 1)
    with pytest.raises(memdb.InvalidInputError, match="line 3: importance is 7"):
        imported(edited, "copy")
    assert db.scope("copy").head() == 0
    assert imported(edited, "copy", skip=print).outcomes == {"skipped": 2, "created": 1}
