"""A derived card ends, or is erased, with its sources."""

from datetime import UTC, datetime, timedelta

import pytest

import memdb
from tests.support import CHANNELS, ids


@pytest.fixture
def turn(mem):
    return mem.remember("I have moved to Lisbon", key="turn", valid_from="2024-06-01")


def learn(mem, source, **fields):
    return mem.remember(**{"text": "Lives in Lisbon", "key": "learned/city", "sources": [source]} | fields)


LOSSES = {
    "retract": lambda mem, card: mem.retract(card),
    "forget": lambda mem, card: mem.forget(card.key),
    "supersede": lambda mem, card: mem.remember("Never mind", key=card.key),
    "erase": lambda mem, card: mem.erase_card(card),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_derived_cards_go_with_a_source_and_others_stay(db, mem, turn, loss):
    fact = learn(mem, turn)
    derived = [fact, learn(mem, fact, key="learned/country", text="Lisbon, so Portugal"), mem.consolidate([fact])]
    ordinary = mem.remember("A note on the move", key="note", sources=[turn])
    before = mem.pinned()
    assert db.verify().ok

    LOSSES[loss](mem, turn)
    assert [card for card in mem.effective() if card.key != "turn"] == [ordinary]
    assert not any("Lisbon" in hit.text for channel in CHANNELS for hit in mem.search("Lisbon", channels=[channel]))
    assert [card in before.effective() for card in derived] == [loss != "erase"] * 3
    assert db.verify().ok


def test_only_an_insight_consolidates_its_sources(mem, sql, turn):
    learn(mem, turn)
    assert (mem.status(turn).state, mem.status(turn).insight_id) == ("working", None)
    assert not sql.execute("select bool_or(is_tended) from memdb.events where scope = 'acme'").fetchone()[0]

    insight = mem.consolidate([turn])
    learn(mem, turn, key="learned/home")
    assert (mem.status(turn).state, mem.status(turn).insight_id) == ("consolidated", insight.id)


def test_sleep_does_not_take_another_derived_card_for_an_insight_that_was_undone(mem, turn):
    notes = mem.remember_many({"text": "The disk is full again"} for _ in range(3))
    learn(mem, turn, sources=notes)
    assert [cluster.card_ids for cluster in mem.sleep()] == [ids(notes)]


def test_only_an_insight_takes_the_versions_that_it_superseded_along(mem, turn):
    earlier = learn(mem, mem.remember("I live in Porto"), text="Lives in Porto")
    learn(mem, turn)
    mem.retract(turn)
    assert mem.get("learned/city") == earlier


def test_only_an_insight_cannot_begin_before_its_source(db, mem, turn):
    with pytest.raises(memdb.ConflictError, match="does not hold"):
        learn(mem, turn, kind="insight", valid_from="2024-03-01")
    fact = learn(mem, turn, valid_from="2024-03-01")
    mem.retract(turn)
    assert (mem.get("learned/city"), mem.get("learned/city", as_of="2024-04-01")) == (None, fact)
    mem.retract(turn, at=turn.valid_from)
    assert mem.get("learned/city", as_of="2024-04-01") is None
    assert db.verify().ok


def test_a_source_has_to_hold_and_its_end_is_the_cards(mem, turn):
    end = datetime.now(UTC) + timedelta(days=7)
    assert learn(mem, mem.remember("Away this week", valid_until=end)).valid_until == end
    mem.retract(turn)
    with pytest.raises(memdb.ConflictError, match="does not hold"):
        learn(mem, turn)
    with pytest.raises(memdb.InvalidInputError, match="its own source"):
        learn(mem, mem.get("learned/city"))


def test_repair_takes_in_cards_that_were_written_before_they_counted_as_derived(db, mem, sql):
    source = mem.remember("I have moved to Lisbon")
    fact = learn(mem, source)
    sql.execute("delete from memdb.derivations")
    repaired = sql.execute("select part, card_id, problem from memdb.repair('acme')").fetchall()
    assert (repaired, db.verify().ok) == ([("folds", fact.id, "missing")], True)
    assert mem.erase_card(source) == 2


@pytest.mark.parametrize("kind", ["insight", "goal", "outcome"])
def test_a_kind_alone_gives_a_card_no_part_in_tending(db, mem, kind):
    text = "The disk is full again"
    mine = mem.remember(text, kind=kind, tags=["memdb:sleep"], valid_from="2020-01-01", metadata={"reward": "high"})
    notes = mem.remember_many({"text": text} for _ in range(3))
    assert [cluster.card_ids for cluster in mem.sleep()] == [ids(notes)]
    assert (mem.status(mine).state, mem.valence(mine).confidence, mine in mem.search(text)) == ("working", 0, True)
    assert mem.consolidate([mine]).sources == [mine.id]
    assert mem.erase_card(mine) == 2
    assert db.verify().ok


def test_an_insight_may_name_a_source_twice(db, mem):
    first, second, third = mem.remember_many({"text": "The disk is full again"} for _ in range(3))
    mem.remember(first.text, kind="insight", tags=["memdb:sleep"], sources=[second, first, first])
    assert [cluster.card_ids for cluster in mem.sleep(dry_run=True)] == [ids([first, second, third])]
    assert db.verify().ok
