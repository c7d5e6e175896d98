import pytest

import memdb
from tests.support import WordEmbedder, ids, texts


def test_an_evaluation_cannot_find_its_own_report(mem):
    mem.remember_many({"text": text, "thread": "notes"} for text in ["The deploy failed on Friday", "Lunch was late"])
    question = "Why did the deploy fail?"
    frozen, before = mem.pinned(), mem.search(question)

    report = mem.remember(f"Evaluation report. {question} Not answered.", thread="notes", valid_from="2000-01-01")

    assert report.id in ids(mem.search(question))
    assert [vars(hit) for hit in frozen.search(question)] == [vars(hit) for hit in before]


@pytest.mark.usefixtures("one_server")
def test_the_environment_pins_every_read(db, mem, url, monkeypatch):
    old = mem.remember("old wombat", key="k")
    new = mem.remember("new wombat", key="k")
    db.scope("later").remember("wombat")
    monkeypatch.setenv("MEMDB_MAX_EVENT_ID", str(old.id))
    with memdb.connect(url, embedder=WordEmbedder()) as held:
        scope = held.scope("acme")
        reads = [
            scope.search("wombat"),
            scope.search("wombat", max_event_id=new.id),
            scope.recall("old wombat").hits,
            scope.effective(),
            [scope.get("k")],
            scope.history("k"),
            scope.changes(),
            scope.pinned().effective(),
            held.search_scopes(["acme", "later"], "wombat"),
        ]
        assert [ids(read) for read in reads] == [[old.id]] * len(reads)
        assert (
            [(summary.scope, summary.head) for summary in held.scopes()]
            == [("acme", scope.head())]
            == [("acme", old.id)]
        )


def test_a_pin_beyond_the_newest_event_is_refused(db, mem):
    mem.remember("x", key="k")
    newest = db.scope("other").remember("y").id
    assert texts(mem.search("x", max_event_id=newest)) == ["x"]
    for read in (mem.pinned, lambda **pin: list(mem.effective(**pin)), lambda **pin: mem.search("x", **pin)):
        with pytest.raises(memdb.InvalidPinError, match=f"max_event_id {newest + 1} names no event"):
            read(max_event_id=newest + 1)


def test_a_pinned_scope_is_read_only(mem):
    frozen = mem.pinned()
    mem.remember("after")
    assert frozen.recall("after").reason == "empty_scope"
    for write in (lambda: frozen.remember("x"), lambda: frozen.forget("k"), frozen.erase_scope, frozen.embed):
        with pytest.raises(memdb.ReadOnlyError):
            write()


def test_a_pin_stops_the_clock(mem, sql):
    soon = sql.execute("select clock_timestamp() + interval '300 ms'").fetchone()[0]
    pin = mem.remember("scheduled", key="k", valid_from=soon)
    sql.execute("select pg_sleep_until(%s)", [soon])
    assert mem.get("k") == mem.pinned().get("k") == pin
    assert (mem.get("k", max_event_id=pin.id) is None) == (pin.recorded_at < soon)


def test_vectors_filled_in_later_stay_out_of_a_pinned_read(mem, plain):
    plain.remember("written without a vector")
    frozen = mem.pinned()
    assert (mem.embed(), mem.embed()) == (1, 0)
    assert mem.search("vector")[0].similarity > 0
    assert frozen.search("vector")[0].similarity is None
