"""An export, imported, gives the same answers. The histories are random, and seeded."""

import json
import random

import psycopg
import pytest
from psycopg.rows import namedtuple_row

import memdb
from memdb.transfer.dump import dump
from memdb.transfer.records import UnreadableFileError
from tests.support import WordEmbedder, texts
from tests.transfer.histories import answers, cards_of, live

SEEDS = 4


def exported(db, scope, **options):
    return "".join(f"{line}\n" for line in dump(db, scope, **options))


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
                erased = imported(exported(db, scope), scope, into=other).outcomes["erased"]
                assert set(imported(exported(db, scope), scope, into=other).outcomes) == {"unchanged"}
            ours, theirs = answers(sql, scope), answers(other_sql, scope)
            if not seed % 2 and erased:  # which may take other tombstones and links with it than it did here
                ours, theirs = ([row for row in rows if row[0] not in ("history", "link")] for rows in (ours, theirs))
            assert theirs == ours, scope


def test_what_a_move_keeps_and_what_it_leaves(db, mem, imported):
    order = {"text": "order 17", "idempotency_key": "order-17"}
    mem.remember(**order)
    imported('{"text": "from a file"}')
    mem.remember("MARKER", key="MARKER/key", valid_from="2001-01-01")
    mem.forget("MARKER/key", at="2005-01-01", reason="MARKER")
    mem.forget("MARKER/never used", reason="MARKER")
    imported(exported(db, "acme"), "earlier copy")
    mem.erase_key("MARKER/key")
    mem.erase_key("MARKER/never used")
    file = exported(db, "acme")
    assert imported(file, "earlier copy").outcomes["erased"] == 2
    assert "MARKER" not in file + exported(db, "earlier copy")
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
