import asyncio
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import memdb
from memdb.client.tending.sync import uses
from memdb.evaluation import Question, evaluate
from tests.support import WordEmbedder, ids, wait_until

START = datetime(2020, 1, 1, tzinfo=UTC)


def day(number):
    return START + timedelta(days=number)


def test_strength_halves_since_the_last_use_down_to_a_floor(mem):
    card = mem.remember("note", valid_from=START, importance=0.8)
    assert [mem.status(card, as_of=day(n)).strength for n in (0, 90, 180, 3000)] == [0.8, 0.4, 0.2, 0.05]
    assert mem.search("note", as_of="9999-01-01")[0].strength == 0.05

    before = mem.head()
    mem.reinforce([card], at=day(180))
    assert [mem.status(card, as_of=day(n)).strength for n in (90, 180, 270)] == pytest.approx([0.4, 1.2, 0.6])
    assert mem.status(card, as_of=day(180), max_event_id=before).strength == 0.2

    mem.reinforce([card] * 5000, at=day(180))
    used = mem.status(card, as_of=day(180))
    assert (used.uses, used.last_used_at) == (5001, day(180))
    assert 1.2 < used.strength < 3 * 0.8


def test_the_half_life_is_the_scopes_and_the_rate_the_cards(db, mem):
    mem.configure(half_life_days=10)
    cards = mem.remember_many({"text": "x", "valid_from": START, "metadata": {"decay_rate": r}} for r in (0, 1, 2))
    assert [mem.status(card, as_of=day(10)).strength for card in cards] == [0.5, 0.25, 0.125]
    assert db.scope("other").settings()["half_life_days"] == 90

    pinned = mem.pinned()
    mem.configure(half_life_days=None, decay=False)
    assert (mem.settings()["half_life_days"], pinned.settings()["half_life_days"]) == (90, 10)


def test_bad_settings_are_named(mem):
    for settings, cause in [
        ({"half_life": 1}, "no setting 'half_life'"),
        ({"half_life_days": 0}, "half_life_days is 0"),
        ({"half_life_days": "90"}, 'half_life_days is "90"'),
        ({"sleep_min_cards": 3, "decay": 1}, "decay is 1"),
    ]:
        with pytest.raises(memdb.InvalidInputError, match=cause):
            mem.configure(**settings)
    for rate in (-1, "fast", True):
        with pytest.raises(memdb.InvalidInputError, match="decay_rate"):
            mem.remember("x", metadata={"decay_rate": rate})
    assert mem.head() == 0


def test_of_equal_answers_the_stronger_comes_first(mem):
    fresh = mem.remember("the standup is at nine", valid_from=day(400))
    old = mem.remember("the standup is at nine", valid_from=day(380))
    assert ids(mem.search("standup time", as_of=day(401))) == [fresh.id, old.id]
    mem.reinforce([old] * 3, at=day(401))
    assert ids(mem.search("standup time", as_of=day(401))) == [old.id, fresh.id]

    mem.reinforce([fresh] * 4, at=day(401))
    assert ids(mem.search("standup time", as_of=day(401))) == [fresh.id, old.id]
    mem.configure(decay=False)
    assert ids(mem.search("standup time", as_of=day(401))) == [old.id, fresh.id]


def test_an_old_card_that_is_the_only_answer_beats_popular_ones(mem):
    answer = mem.remember("the vault password hint is walrus", valid_from="2001-01-01", importance=0)
    popular = mem.remember_many({"text": f"the vault door number {n}", "importance": 1} for n in range(12))
    mem.reinforce(popular * 50)
    hits = mem.recall("vault password hint").hits
    assert hits[0].id == answer.id
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_use_carries_over_to_the_next_version(mem):
    mem.reinforce([mem.remember("old", key="k")] * 2)
    assert mem.status(mem.remember("new", key="k")).uses == 2


def test_only_the_answers_of_an_unpinned_recall_count(db, mem):
    card, bystander = mem.remember_many([{"text": "Anna keeps bees"}, {"text": "quarterly report"}])
    head = mem.head()
    mem.search("Anna keeps bees")
    mem.pinned().recall("Anna keeps bees")
    mem.recall("Anna keeps bees", max_event_id=head)
    mem.why_not(card, "Anna keeps bees")
    evaluate(mem, [Question(text="Anna keeps bees", ids=[card.id])])
    assert mem.recall("weather on Mars").abstained
    db.flush()
    assert mem.head() == head

    for _ in range(3):
        assert len(mem.recall("Anna keeps bees").hits) == 2
    db.flush()
    assert (mem.status(card).uses, mem.status(bystander).uses) == (3, 0)
    assert [(event.type, event.details) for event in mem.changes(head)] == [("use", {"card_ids": [card.id] * 3})]


def test_use_is_recorded_in_the_background_once_a_writer_lets_go(mem, url, monkeypatch):
    monkeypatch.setattr(uses, "GATHER_SECONDS", 0.01)
    card = mem.remember("bees")
    with psycopg.connect(url) as writer:
        writer.execute("select memdb.remember('acme', 'holds the lock')")
        assert mem.recall("bees")
        with pytest.raises(memdb.LockTimeoutError):
            mem._background.flush()
    wait_until(lambda: mem.status(card).uses == 1)


def test_use_survives_the_end_of_the_process(plain, url):
    card = plain.remember("bees")
    never_closes = f"import memdb; db = memdb.connect({url!r}, embedder=None); db.scope('acme').recall('bees')"
    subprocess.run([sys.executable, "-c", never_closes], check=True)

    async def closes():
        async with memdb.connect_async(url, embedder=None) as db:
            await db.scope("acme").recall("bees")

    asyncio.run(closes())
    assert plain.status(card).uses == 2


def test_some_readers_record_nothing(mem, url):
    card = mem.remember("bees")
    read_only = make_conninfo(url, options="-c default_transaction_read_only=on")
    with memdb.connect(read_only, embedder=WordEmbedder(), sleep=True) as db:
        assert db.scope("acme").recall("bees")
        db.flush()
    with memdb.connect(url, embedder=None, reinforce=False) as db:
        assert db.scope("acme").recall("bees")
    with psycopg.connect(url) as lent:
        with memdb.connect(lent, embedder=None) as db:
            assert db.scope("acme").recall("bees")
        assert mem.status(card).uses == 0
        db.flush()
    assert mem.status(card).uses == 1


def test_a_reader_that_may_write_again_records_again(mem, url, monkeypatch):
    monkeypatch.setattr(uses, "RETRY_SECONDS", 0)
    card = mem.remember("bees")
    with psycopg.connect(url) as lent, memdb.connect(lent, embedder=None) as db:
        for read_only in (True, False):
            lent.read_only = read_only
            db.scope("acme").recall("bees")
            db.flush()
            lent.commit()
    assert mem.status(card).uses == 1


def test_the_use_of_a_card_that_has_gone_is_dropped(db, mem):
    card = mem.remember("bees")
    mem.recall("bees")
    mem.erase_card(card)
    head = mem.head()
    db.flush()
    assert mem.head() == head


def test_a_number_next_to_zero_does_not_break_search(mem):
    tiny = 5e-324
    mem.remember("a tiny thing", importance=tiny, valid_from="2020-01-01")
    mem.remember("a tiny rate", metadata={"decay_rate": tiny})
    mem.feedback("a tiny thing there", tiny)
    assert sorted((hit.strength, hit.valence) for hit in mem.search("tiny")) == [(0.05, 0), (0.5, 0)]
