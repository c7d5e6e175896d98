import pytest

import memdb


def around(mem, card, **options):
    return [(link.type, link.is_outgoing, link.card.text) for link in mem.graph(card, **options)]


def test_a_link_follows_both_facts_to_their_versions(mem):
    mem.remember("database is PostgreSQL 17", key="db", valid_from="2020-01-01")
    first = mem.remember(
        "billing runs nightly", key="billing", valid_from="2020-06-01", links=[{"to": "db", "type": "depends_on"}]
    )
    database = mem.remember("database is PostgreSQL 18", key="db", valid_from="2022-01-01")
    mem.remember("billing runs hourly", key="billing", valid_from="2023-01-01")

    assert around(mem, first) == [("depends_on", True, "database is PostgreSQL 18")]
    assert around(mem, database) == [("depends_on", False, "billing runs hourly")]
    assert around(mem, first, as_of="2021-01-01") == [("depends_on", True, "database is PostgreSQL 17")]
    assert around(mem, first, as_of="2020-02-01") == []


def test_links_change_go_and_replay(mem):
    a, b = mem.remember_many([{"text": "apples"}, {"text": "boats"}])
    assert mem.link(a, b, type="мой тип", weight=0.5) == mem.link(a, b, type="мой тип", weight=0.5)
    mem.link(a, b, type="мой тип", weight=0.9)
    mem.link(b, a, type="conflicts")
    both = mem.pinned()
    assert [(link.type, link.weight) for link in mem.graph(a)] == [("conflicts", 1), ("мой тип", 0.9)]
    assert around(mem, a, types=["conflicts"]) == [("conflicts", False, "boats")]

    mem.unlink(a, b, type="conflicts")
    assert around(mem, a) == [("мой тип", True, "boats")]
    mem.unlink(b, a)
    assert (mem.graph(a), len(both.graph(a))) == ([], 2)
    mem.link(a, b)
    assert around(mem, b) == [("related_to", False, "apples")]


def test_a_lost_fact_is_no_ones_neighbour_nor_a_way_through(mem):
    a, b, c = mem.remember_many({"text": text, "key": text} for text in ("apples", "boats", "cows"))
    mem.link(a, b), mem.link(b, c)
    assert [(link.depth, link.from_id, link.card) for link in mem.graph(a, depth=3)] == [(1, a.id, b), (2, b.id, c)]
    mem.forget("boats")
    assert mem.graph(a, depth=3) == mem.graph(b) == mem.recall("apples", links=True).links == []
    mem.remember("a new fact under an old key", key="boats")
    assert mem.graph(a) == []


def test_a_cycle_lists_each_link_once(mem):
    a, b, c = mem.remember_many({"text": text} for text in ("apples", "boats", "cows"))
    mem.link(a, b), mem.link(b, c), mem.link(c, a)
    assert (len(mem.graph(a, depth=10)), len(mem.graph(a, depth=10, k=2))) == (3, 2)


def test_close_cards_are_linked_by_themselves_within_their_scope(db, mem):
    text = "the deploy failed because the disk was full"
    a, b, _ = mem.remember_many([{"text": text}, {"text": f"{text} again"}, {"text": "lunch"}])
    db.scope("other").remember(text)
    [link] = mem.graph(a)
    assert (link.card, link.type, link.is_automatic, link.weight > 0.8) == (b, "related_to", True, True)
    assert mem.graph(a, max_event_id=a.id) == []

    mem.configure(link_similarity=1)
    assert mem.graph(a) == []
    mem.configure(link_similarity=None)
    mem.unlink(a, b)
    assert mem.graph(a) == mem.graph(b) == []


def test_recall_adds_neighbours_that_pass_its_filters(mem):
    cause = mem.remember("the disk <filled> up", kind="incident")
    card = mem.remember("deploy failed", links=[{"to": cause, "type": 'caused "by"'}])
    assert mem.recall("deploy failed", k=1).links == []
    result = mem.recall("deploy failed", k=1, links=True)
    assert f'links="{card.id} caused &quot;by&quot; {cause.id}">the disk &lt;filled&gt; up' in result.context(300)
    assert mem.recall("deploy failed", links=True, kinds=["fact"]).links == []


def test_a_retry_does_not_bring_a_removed_link_back(mem):
    a = mem.remember("apples")
    b = mem.remember("boats", links=[a], idempotency_key="once")
    mem.unlink(a, b)
    assert mem.remember("boats", links=[a], idempotency_key="once") == b
    assert mem.graph(a) == []


def test_a_bad_link_leaves_no_card(db, mem):
    card, foreign = mem.remember("apples", key="a"), db.scope("other").remember("x", key="x")
    for links, cause in [
        ([foreign.id + 1000], "has no card"),
        (["x"], "no card holds under the key 'x'"),
        ([{"to": card, "weight": 2}], "weight is 2"),
        ([{"to": card, "type": ""}], "type is empty"),
        ([{"to": card, "kind": "x"}], "malformed"),
        ([{"type": "x"}], "malformed"),
        ([1.5], "malformed"),
        ([[card.id]], "malformed"),
        ("a", "must be a list"),
    ]:
        with pytest.raises(memdb.MemdbError, match=cause):
            mem.remember("boats", links=links)
    with pytest.raises(memdb.InvalidInputError, match="are one fact"):
        mem.remember("pears", key="a", links=[card])
    assert mem.head() == card.id


def test_odd_arguments_are_refused_by_name(mem):
    with pytest.raises(memdb.InvalidInputError, match="to_id is out of range"):
        mem.link(1, 2**70)
    with pytest.raises(memdb.InvalidInputError, match="types holds a null"):
        mem.graph(mem.remember("a card"), types=[None])
    with pytest.raises(memdb.InvalidInputError, match="no setting 'self'"):
        mem.configure(self=1)
