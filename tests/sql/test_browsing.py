import json
import random

import pytest

import memdb
from tests.support import ids, texts, work


def all_pages(listing, between=lambda: None, **options):
    items, cursor = [], None
    while True:
        page = listing(cursor=cursor, **options)
        assert page.items or cursor is None
        items, cursor = [*items, *page.items], page.cursor
        if cursor is None:
            return items
        between()


def test_listings_agree_with_the_rule_at_any_clocks_and_ignore_later_writes(plain):
    chance, pins = random.Random(14), []

    def day():
        return f"2024-01-0{chance.randint(1, 9)}T00:00:00.000001"

    def write():
        key, thread = chance.choice([None, None, "a", "b", "c"]), chance.choice([None, "x", "y", "z"])
        card = plain.remember(str(chance.random()), key=key, thread=thread, valid_from=day())
        if chance.random() < 0.2:
            plain.forget(key, at=day()) if key else plain.retract(card, at=card.valid_from)

    for _ in range(5):
        for _ in range(6):
            write()
        pins.append(plain.head())
    for clocks in [{}, *({"as_of": day(), "max_event_id": pin} for pin in pins)]:
        holding = list(plain.effective(**clocks))[::-1]
        assert all_pages(plain.list_cards, write, k=7, **clocks) == holding

        holding = list(plain.effective(**clocks))[::-1]
        keys = all_pages(plain.list_keys, k=1, **clocks)
        assert len({key.key for key in keys}) == len(keys)
        assert {key.card_id for key in keys if key.is_current} == {card.id for card in holding if card.key}
        threads = {card.thread: [other for other in holding if other.thread == card.thread] for card in holding}
        assert [(t.thread, t.card_id, t.cards) for t in all_pages(plain.list_threads, write, k=2, **clocks)] == [
            (thread, cards[0].id, len(cards)) for thread, cards in threads.items() if thread
        ]


def test_filters_are_literal_and_keep_to_the_scope(db, mem):
    db.scope("rival").remember("100% Ёлка", key="a_b", thread="chat")
    tree = mem.remember("100% Ёлка", key="a_b", kind="note", tags=["x"], metadata={"n": 1}, valid_from="2020-01-01")
    other = mem.remember("100 trees", key="aXb", thread="chat", valid_from="2021-01-01")
    for filters in (
        *({"kinds": ["note"]}, {"tags": ["x"]}, {"metadata": {"n": 1}}, {"key_prefix": "a_"}),
        *({"contains": "0% елка"}, {"contains": "%"}, {"before": "2021-01-01"}),
    ):
        assert mem.list_cards(**filters).items == [tree], filters
    assert mem.list_cards(thread="chat").items == mem.list_cards(since="2021-01-01").items == [other]

    mem.forget("a_b")
    assert [(key.key, key.is_current, key.versions) for key in mem.list_keys(prefix="a_").items] == [("a_b", False, 1)]
    mem.documents.index_text("guide", "Some text.")
    assert [thread.thread for thread in mem.list_threads().items] == ["chat"]
    assert db.scope("empty").list_cards() == memdb.Page(items=[], cursor=None)
    for wrong in ({"k": 0}, {"k": 1001}, {"cursor": "x"}, {"cursor": f"1_-{'9' * 18}_1_1"}):
        with pytest.raises(memdb.InvalidInputError):
            mem.list_cards(**wrong)


def test_a_cursor_does_not_see_past_a_pin(plain):
    first = plain.remember("first")
    pinned = plain.pinned()
    later = plain.remember_many([{"text": "later"}] * 2)
    assert pinned.list_cards(cursor=plain.list_cards(k=1).cursor).items == [first]
    assert pinned.find_text("later") == []
    with pytest.raises(memdb.NotFoundError):
        pinned.get_cards(later)


def test_a_deep_page_reads_no_more_than_the_first(one_server, plain, sql):
    plain.remember_many({"text": "x", "key": f"k{number}"} for number in range(1200))
    for listing in ("list_cards", "list_keys"):
        for cursor in (None, getattr(plain, listing)(k=1000).cursor):
            query = f"select from memdb.{listing}('acme', cursor => %s, k => 10)"
            with sql.transaction():
                assert work(sql, lambda: sql.execute(query, [cursor])).rows < 200  # noqa: B023


def foreign_card(db, text):
    """With an id that the tests' own scope lacks even on Citus, where each scope counts by itself."""
    return db.scope("rival").remember_many([{"text": text}] * 30)[-1]


def test_cards_by_id(db, mem):
    old, new, gone = mem.remember_many([{"text": "old", "key": "k"}, {"text": "new", "key": "k"}, {"text": "gone"}])
    mem.erase_card(gone)
    assert texts(mem.get_cards([new, gone.id, old.id])) == ["new", "old"]
    assert mem.get_cards([]) == []
    with pytest.raises(memdb.NotFoundError):
        mem.get_cards([new, foreign_card(db, "theirs")])


def test_erasing_by_text_takes_every_holder_of_any_time_and_nothing_else(db, mem):
    words = 'Call "5_5%" \\ now'
    theirs, near_miss = foreign_card(db, words), mem.remember('Call "5x5 y" \\ now')
    holders = mem.remember_many(
        [
            {"text": f"old: {words.upper()}", "key": "phone"},
            {"text": "in the key", "key": words},
            {"text": "in the value", "value": {"deep": [words]}},
            {"text": "in metadata", "metadata": {"quote": words}},
            {"text": words, "valid_from": "2999-01-01"},
        ]
    )
    kept = mem.remember("new", key="phone")
    mem.retract(holders[1], reason=words)
    insight = mem.consolidate([holders[2], near_miss], summary="derived")
    shown = mem.find_text(words)
    assert sorted(ids(shown)) == ids(holders)

    late = mem.remember(words)
    for wrong in ([*shown, theirs], [*shown, None]):
        with pytest.raises(memdb.NotFoundError):
            mem.erase_cards(wrong)
    assert mem.erase_cards([*shown, *shown]) == len(shown) + 1
    assert mem.erase_cards(shown) == mem.erase_cards([]) == 0
    assert mem.find_text(words) == [late]
    assert mem.get_cards([insight, kept, near_miss]) == [kept, near_miss]
    assert [event.reason for event in mem.changes() if event.reason] == []
    assert db.verify().ok
    with pytest.raises(memdb.InvalidInputError):
        mem.find_text(" \u200b")


def test_erasing_a_thread_takes_its_facts(db, mem):
    db.scope("rival").add_messages("chat", [("user", "theirs")])
    lesson = mem.lesson([("user", "I cycle to work"), ("assistant", "Good")], thread="chat")
    mem.submit(lesson, [{"source": lesson.turns[0].id, "quote": "I cycle", "key": "commute", "text": "Cycles"}])
    other = mem.add_messages("other", [("user", "hello")])
    assert mem.erase_thread("chat") == 3
    assert list(mem.effective()) == other
    assert len(db.scope("rival").list_cards().items) == 1


def test_a_role_that_may_write_may_not_erase(one_server, db, mem, guest):
    [card] = mem.add_messages("chat", [("user", "hello")])
    db.grant_access(guest.role, "acme", "write")
    with memdb.connect(guest.url, embedder=None) as theirs:
        assert theirs.scope("acme").list_cards().items == [card]
        for erase in (lambda scope: scope.erase_thread("chat"), lambda scope: scope.erase_cards([card])):
            with pytest.raises(memdb.AccessDeniedError):
                erase(theirs.scope("acme"))


def test_the_commands(cli, plain):
    said = plain.add_messages("chat", [("user", "It is 555-0100"), ("assistant", "Noted: 555-0100"), ("user", "bye")])
    page = json.loads(cli("list-cards", "-k", 2, "-s", "acme", "--json").stdout)
    assert "It is" in cli("list-cards", "--cursor", page["cursor"], "-s", "acme").stdout
    assert "Noted: 555-0100" in cli("erase", "--text", "555-0100", "-s", "acme", stdin="n\n", status=1).stderr
    assert plain.get_cards(said) == said
    assert "erased: 2" in cli("erase", "--text", "555-0100", "-s", "acme", stdin="y\n").stdout
    assert "erased: 1" in cli("erase", "--thread", "chat", "-s", "acme", "--yes").stdout
