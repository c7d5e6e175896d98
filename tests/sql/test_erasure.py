import subprocess

import pytest

from memdb.server import EmbeddedServer
from tests.support import CHANNELS, ids, texts


def dump(url):
    return subprocess.check_output([EmbeddedServer().program("pg_dump"), "--data-only", url], encoding="utf-8")


@pytest.mark.parametrize("verb", ["erase_card", "erase_cards", "erase_key", "erase_thread", "erase_scope"])
def test_no_trace_is_left(mem, url, sql, verb):
    marker = "zqxwombats"
    fields = dict.fromkeys(("key", "value", "kind", "thread", "idempotency_key"), marker)
    card = mem.remember(f"secret {marker}", tags=[marker], metadata={marker: 1}, valid_from="2020-01-01", **fields)
    before = mem.pinned()
    mem.retract(card.id, reason=marker)
    mem.forget(marker, reason=marker)
    assert "zqxwombat" in dump(url)

    arguments = {"erase_card": [card.id], "erase_cards": [[card.id]], "erase_scope": []}.get(verb, [marker])
    assert getattr(mem, verb)(*arguments) == 1

    assert "zqxwombat" not in dump(url)
    assert before.search(marker) == list(before.effective()) == mem.history(marker) == []
    assert sql.execute("select from memdb.vectors").rowcount == 0
    assert mem.changes()[-1].erased_ids == [card.id]


def test_an_erased_version_goes_on_hiding_the_one_before(mem):
    mem.remember("old", key="k", valid_from="2020-01-01")
    mem.erase_card(mem.remember("secret", key="k", valid_from="2022-01-01").id)
    mem.remember("backdated", key="k", valid_from="2021-01-01")
    assert mem.get("k") is None
    assert texts(mem.history("k")) == ["old", "backdated"]


def test_a_retry_does_not_bring_erased_text_back(mem):
    card = mem.remember("secret", idempotency_key="once")
    mem.erase_card(card.id)
    retry = mem.remember("secret", idempotency_key="once")
    assert (retry.id, retry.text, retry.outcome) == (card.id, "", "unchanged")
    assert list(mem.effective()) == []


def test_erasing_a_scope_takes_all_of_it_and_nothing_else(db, mem):
    mem.remember_many({"text": f"note {n}", "key": f"k{n}"} for n in range(250))
    kept = db.scope("other").remember("note 1", key="k1")
    assert (mem.erase_scope(), mem.erase_scope()) == (250, 0)
    assert mem.recall("note").reason == "empty_scope"
    for channel in CHANNELS:
        assert ids(db.scope("other").search("note", channels=[channel])) == [kept.id]


def test_erasure_reaches_insights_links_uses_and_outcomes(mem, url, sql):
    card, other = mem.remember("secret zqxwombats", key="k"), mem.remember("other")
    mem.link(other, card, type="zqxwombats"), mem.reinforce([card, other]), mem.feedback(card, -1)
    insight = mem.consolidate([card, other])
    mem.retract(mem.consolidate([insight], summary="reworded zqxwombats"), reason="zqxwombats")
    before = mem.pinned()

    assert mem.erase_key("k") == 3
    assert "zqxwombat" not in dump(url)
    assert (ids(before.effective()), before.graph(other)) == ([other.id], [])
    left = (
        "select card_id from memdb.uses union select card_id from memdb.outcomes union select 0 from memdb.derivations"
    )
    assert sql.execute(left).fetchall() == sql.execute("select card_id from memdb.vectors").fetchall() == [(other.id,)]


def test_a_version_that_was_found_through_an_erased_insight_is_scanned_again(mem, sql):
    old = mem.remember("Ivan is an engineer", key="job")
    mem.remember("Ivan is a director", key="job", kind="insight", sources=[mem.remember("A promotion", key="news")])
    sql.execute("update memdb.vectors set place = 'near' where scope = 'acme' and card_id = %s", [old.id])
    mem.erase_key("news")
    assert sql.execute("select card_id, place from memdb.vectors").fetchall() == [(old.id, "waiting")]
