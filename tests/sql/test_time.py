from datetime import UTC, date, datetime, timedelta

import pytest

import memdb
from tests.support import CHANNELS, ids, texts


def test_a_superseded_value_is_found_only_in_the_past(mem):
    mem.remember("Her name is Anna", key="name", valid_from="2020-01-01")
    mem.remember("Her name is Maria", key="name", valid_from="2022-01-01")
    for channel in CHANNELS:
        assert "Her name is Anna" not in texts(mem.search("Anna", channels=[channel]))
        assert texts(mem.search("Anna", channels=[channel], as_of="2021-01-01")) == ["Her name is Anna"]


def test_a_failed_write_leaves_the_current_version(mem):
    mem.remember("likes tea", key="tea")
    with pytest.raises(memdb.InvalidInputError):
        mem.remember("hates tea", key="tea", valid_until="2000-01-01")
    assert mem.get("tea").text == "likes tea"
    mem.remember("hates tea", key="tea")
    assert texts(mem.history("tea")) == ["likes tea", "hates tea"]
    assert texts(mem.effective()) == ["hates tea"]


def test_a_new_version_leaves_other_facts_alone(mem):
    mem.remember_many({"text": "old", "key": key} for key in ["alice/employer", "alice/city", "bob/employer"])
    mem.remember("new", key="alice/employer")
    assert {c.key: c.text for c in mem.effective()} == {
        "alice/employer": "new",
        "alice/city": "old",
        "bob/employer": "old",
    }


def test_a_card_is_invisible_a_microsecond_before_it_begins(mem):
    start = datetime(2024, 3, 31, 1, tzinfo=UTC)
    first = mem.remember("deploy begins", thread="t", valid_from=start - timedelta(hours=1))
    second = mem.remember("deploy ends", thread="t", valid_from=start)
    for channel in CHANNELS:
        assert ids(mem.search("deploy", channels=[channel], as_of=start - timedelta(microseconds=1))) == [first.id]
        assert second.id in ids(mem.search("deploy", channels=[channel], as_of=start))


def test_a_backfilled_fact_does_not_displace_a_newer_one(mem):
    mem.remember("2024", key="k", valid_from=date(2024, 1, 1))
    mem.remember("2021", key="k", valid_from=date(2021, 1, 1))
    assert (mem.get("k").text, mem.get("k", as_of="2022-01-01").text) == ("2024", "2021")
    assert texts(mem.history("k")) == ["2021", "2024"]


@pytest.mark.parametrize("zone", ["UTC", "Europe/Moscow", "America/Los_Angeles"])
def test_the_connections_zone_and_date_style_never_matter(mem, sql, zone):
    first = mem.remember("winter", key="k", valid_from="2024-03-10", idempotency_key="once")
    mem.remember("summer", key="k", valid_from="2024-03-10T10:00")
    sql.execute(f"set timezone = '{zone}'; set datestyle = 'German'")
    there = memdb.connect(sql, embedder=None).scope("acme")
    assert there.remember("winter", key="k", valid_from="2024-03-10", idempotency_key="once") == first
    assert there.get("k", as_of="2024-03-10T01:59:59-08:00").text == "winter"
    assert there.get("k", as_of="2024-03-10T03:00-07:00").valid_from.isoformat() == "2024-03-10T10:00:00+00:00"
    first, last = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
    always = there.remember("always", valid_from=first, valid_until=last)
    assert (always.valid_from, always.valid_until) == (first, last)


def test_a_write_is_seen_by_the_next_read_inside_one_block(sql):
    sql.execute("""
        do $$ begin
            perform memdb.remember('s', 'one', key => 'k');
            perform memdb.remember('s', 'two', key => 'k');
            assert (select text from memdb.get('s', 'k')) = 'two';
            assert (select text from memdb.search('s', 'two')) = 'two';
        end $$
    """)
    assert sql.execute("select scope, text from memdb.current_cards").fetchall() == [("s", "two")]


def test_a_retraction_lets_one_card_hold_in_two_spans(mem):
    mem.remember("old", key="k", valid_from="2020-01-01")
    mem.retract(mem.remember("wrong", key="k", valid_from="2021-01-01").id, at="2022-01-01")
    assert [mem.get("k", as_of=f"{year}-06-01").text for year in (2020, 2021, 2022)] == ["old", "wrong", "old"]


def test_a_forgotten_fact_stays_ended_until_a_later_card(mem):
    mem.remember("scheduled", key="k", valid_from="2999-01-01")
    mem.forget("k")
    mem.remember("backdated", key="k", valid_from="2020-01-01")
    assert mem.get("k") is mem.get("k", as_of="3000-01-01") is None
    assert mem.get("k", as_of="2021-01-01").text == "backdated"
    mem.remember("anew", key="k")
    assert mem.get("k").text == "anew"


def test_infinity_is_a_time_to_read_at(mem, sql):
    mem.remember("for good", key="k")
    for read in ("effective('acme'", "get('acme', 'k'", "search('acme', 'good'"):
        assert sql.execute(f"select text from memdb.{read}, as_of => 'infinity')").fetchall() == [("for good",)]


@pytest.mark.usefixtures("one_server")
def test_effective_is_inlined(sql):
    plan = "".join(row[0] for row in sql.execute("explain select * from memdb.effective('acme')"))
    assert "WindowAgg" in plan


def test_head_and_changes_follow_the_journal(mem):
    assert mem.head() == 0
    card = mem.remember("x", key="k")
    mem.retract(card.id, reason="oops")
    mem.forget("k")
    mem.erase_card(mem.remember("y").id)
    events = mem.changes()
    assert [event.type for event in events] == ["card", "retract", "forget", "erase"]
    assert mem.changes(events[1].id, max_events=1) == [events[2]]
    assert (mem.head(), mem.head(card.recorded_at), mem.head("2000-01-01")) == (events[-1].id, card.id, 0)
