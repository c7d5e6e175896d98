"""MemdbStore against LangGraph's own InMemoryStore, and in a graph."""

import asyncio
import random
from datetime import timedelta
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import GetOp, InvalidNamespaceError, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

import memdb
from memdb.langgraph import MemdbStore
from tests.support import WordEmbedder

# Labels that a LIKE pattern or a loose prefix would confuse, and one that sorts differently once joined with a dot.
LABELS = ["a", "ab", "a_b", "a-b", "%", "я"]
NAMESPACES = [(label,) for label in LABELS] + [("a", "b"), ("a", "ab"), ("a", "b", "%"), ("ab", "b")]
WORDS = ["tea", "coffee", "Москва", "50%", ""]
ANNA = ("users", "anna")


@pytest.fixture
def store(db):
    return MemdbStore(db)


def keys(items):
    return [item.key for item in items]


def embed(texts):
    return [vector.tolist() for vector in WordEmbedder().embed_documents(texts)]


def random_op(rng):
    namespace, key, word, n = rng.choice(NAMESPACES), rng.choice("kлm"), rng.choice(WORDS), rng.randrange(4)
    value = {"word": word, "n": n, "inner": {"odd": n % 2 == 1, "list": [word, n]}, "maybe": rng.choice([None, 1.5])}
    operator = rng.choice(["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"])
    filters = [None, {"word": word}, {"n": {operator: n}}, {"word": {"$ne": word}, "n": {"$gte": 1, "$lt": "3"}}]
    filters += [{"inner": {"odd": True}}, {"inner": {"list": [word, {operator: n}]}}, {"maybe": None}, {"absent": 1}]
    conditions = tuple(
        MatchCondition(side, tuple(rng.choice([label, label, "*"]) for label in rng.choice(NAMESPACES)))
        for side in ("prefix", "suffix")
        if rng.random() < 0.4
    )
    return rng.choice(
        [
            *[PutOp(namespace, key, value, index=rng.choice([None, False, ["word"], ["absent"]]))] * 3,
            PutOp(namespace, key, None),
            GetOp(namespace, key),
            *[SearchOp(namespace[: rng.randrange(4)], rng.choice(filters), 100, 0, rng.choice([None, word]))] * 2,
            ListNamespacesOp(conditions, rng.choice([None, 1, 2]), rng.choice([2, 100]), rng.choice([0, 0, 1])),
        ]
    )


def comparable(op, result):
    if isinstance(op, GetOp):
        return result and (result.namespace, result.key, result.value)
    if isinstance(op, SearchOp):
        return sorted((item.namespace, item.key, sorted(item.value.items())) for item in result)
    return result


def test_random_batches_give_what_the_in_memory_store_gives(store):
    rng, reference, answered = random.Random(1), InMemoryStore(), 0
    for step in range(120):
        ops = [random_op(rng) for _ in range(rng.choice([1, 1, 5]))]
        # InMemoryStore also lists namespaces that are empty, or that were only read: a copy of its items has none.
        current = InMemoryStore()
        for item in reference.search((), limit=1000):
            current.put(item.namespace, item.key, item.value)
        expected = [(current if isinstance(op, ListNamespacesOp) else reference).batch([op])[0] for op in reads(ops)]
        reference.batch(ops)

        results = asyncio.run(store.abatch(ops)) if step % 4 == 0 else store.batch(ops)
        got = [result for op, result in zip(ops, results, strict=True) if not isinstance(op, PutOp)]
        for op, ours, theirs in zip(reads(ops), got, expected, strict=True):
            assert comparable(op, ours) == comparable(op, theirs), (step, op)
            answered += bool(ours)
    assert answered > 50


def reads(ops):
    return [op for op in ops if not isinstance(op, PutOp)]


def test_a_query_ranks_the_indexed_fields_and_pages_do_not_overlap(db):
    store = MemdbStore(db, index={"fields": ["text"]})
    store.put(ANNA, "hidden", {"text": "green tea"}, index=False)
    store.put(ANNA, "drink", {"text": "Anna drinks green tea"})
    store.put(ANNA, "aside", {"text": "a cat", "note": "green tea"})
    store.put((*ANNA, "work"), "bug", {"text": "green tea", "notes": ["Ошибки в ct_eq"]}, index=["notes[*]"])
    store.put(("users", "annabel"), "other", {"text": "green tea"})

    found = store.search(ANNA, query="green tea")
    assert (found[0].key, found[-1].key, len(found)) == ("drink", "hidden", 4)
    assert found[0].score > 1 > found[1].score
    assert found[-1].score is None
    assert keys(store.search(ANNA, query="ошибка", limit=1)) == ["bug"]
    assert keys(store.search(ANNA)) == ["bug", "aside", "drink", "hidden"]
    for query in ("green tea", None):
        pages = [item for offset in (0, 3, 6) for item in store.search(ANNA, query=query, limit=3, offset=offset)]
        assert pages == store.search(ANNA, query=query)


def test_a_filter_reaches_past_the_best_hits(store):
    store.batch(PutOp(ANNA, f"k{n}", {"text": "green tea", "n": n, "day": "2024-01-01"}) for n in range(70))
    store.put(ANNA, "wanted", {"text": "some other\ntea with a long story", "n": -1, "day": "2025-06-01"})
    for condition in ({"n": {"$lt": 0}}, {"day": "2025-06-01"}, {"day": {"$gt": "2025-01-01"}}):
        [item] = store.search(ANNA, query="green tea", filter=condition, limit=1)
        assert (item.key, item.score is None) == ("wanted", False)
    assert store.search(ANNA, filter={"absent": {"$gt": 0}}) == []


def test_history_and_the_past(store):
    def put(city):
        store.put(ANNA, "city", {"city": city})
        return store.get(ANNA, "city")

    porto, again, lisbon = put("Porto"), put("Porto"), put("Lisbon")
    assert porto == again
    assert porto.created_at == porto.updated_at == lisbon.created_at < lisbon.updated_at
    store.delete(ANNA, "city")
    assert store.list_namespaces() == []
    history = asyncio.run(store.ahistory(ANNA, "city"))
    assert [version.value for version in history] == [porto.value, lisbon.value, None]

    past = store.as_of(porto.updated_at)
    assert [past.get(ANNA, "city")] == past.search(("users",), query="city") == past.search(()) == [porto]
    assert (past.list_namespaces(), past.history(ANNA, "city")) == ([ANNA], history[:1])
    with pytest.raises(memdb.ReadOnlyError):
        past.delete(ANNA, "city")
    assert put("Faro").created_at > lisbon.updated_at
    store.scope(ANNA).erase_key("city")
    assert (past.get(ANNA, "city"), store.history(ANNA, "city")) == (None, [])


def test_an_item_lasts_its_ttl_from_the_last_read(db):
    store = MemdbStore(db, ttl={"default_ttl": 600})
    store.put(ANNA, "gone", {}, ttl=0)
    store.put(ANNA, "kept", {}, ttl=None)
    store.put(ANNA, "read", {})
    item = store.get(ANNA, "read", refresh_ttl=False)

    def after(minutes):
        return keys(store.as_of(item.updated_at + timedelta(minutes=minutes)).search(ANNA))

    assert (after(599), after(600)) == (["read", "kept"], ["kept"])
    assert store.get(ANNA, "read") == store.search(ANNA)[0] == item
    assert (after(600), after(700)) == (["read", "kept"], ["kept"])
    assert (len(store.scope(ANNA).history("read")), len(store.history(ANNA, "read"))) == (2, 1)


def test_a_refresh_does_not_hide_a_put_that_is_under_way(db, store, monkeypatch):
    store.put(ANNA, "k", {"text": "old"}, ttl=60)

    def read_meanwhile(texts):
        monkeypatch.undo()
        assert store.get(ANNA, "k").value == {"text": "old"}
        return embed(texts)

    monkeypatch.setattr(db.embedder, "embed_documents", read_meanwhile)
    store.put(ANNA, "k", {"text": "new"}, ttl=60)
    assert store.get(ANNA, "k").value == {"text": "new"}


def test_bad_input_is_named_and_nothing_is_written(db, store):
    for op, message in [
        (PutOp(("b",), "k", {"x": object()}), "not JSON"),
        (PutOp(("b",), "k", ["x"]), "must be a dict"),
        (PutOp(("b",), "k", {}, ttl=-1), "ttl is -1"),
        (PutOp(("b",), "k", {}, index="text"), "fields to index"),
        (PutOp(("b",), "", {}), "key is empty"),
        (PutOp(("b" * 2000,), "k", {}), "scope has"),
        (SearchOp(("b",), {"n": {"$in": [1]}}), r"no operator '\$in'"),
        (SearchOp(("b",), offset=-1), "offset is -1"),
    ]:
        with pytest.raises(memdb.InvalidInputError, match=message):
            store.batch([PutOp(("a",), "k", {}), op])
    with pytest.raises(InvalidNamespaceError):
        store.batch([PutOp(("a.b",), "k", {})])
    with pytest.raises(memdb.InvalidInputError, match="given twice"):
        MemdbStore(db, index={"embed": embed})
    assert db.scopes() == []


def test_a_batch_commits_as_one(db, store, monkeypatch):
    monkeypatch.setattr(db.embedder, "embed_query", lambda text: [float("good" in text)] * 64)
    with pytest.raises(memdb.InvalidVectorError):
        store.batch([PutOp(("a",), "k", {"x": "good"}), PutOp(("b",), "k", {"x": "all zeros"})])
    assert db.scopes() == []


def test_it_keeps_to_its_root(db, store):
    for other in ("langgraph2", "lang"):
        MemdbStore(db, root=other).put(ANNA, "k", {"text": "another application's"})
    store.scope(ANNA).remember("no key, so no item")
    store.scope(ANNA).remember("written past the store", key="k")
    assert [item.value for item in store.search((), query="item")] == [{"text": "written past the store"}]


class Chat(TypedDict, total=False):
    said: str
    recalled: list


def test_in_a_compiled_graph_with_its_own_embeddings(url):
    def listen(state, *, store):
        store.put(ANNA, state["said"].split()[-1], {"text": state["said"]})

    async def recall(state, *, store):
        return {"recalled": [item.value["text"] for item in await store.asearch(ANNA, query="tea", limit=1)]}

    builder = StateGraph(Chat).add_node(listen).add_edge(START, "listen")
    with MemdbStore(url, index={"embed": embed, "dims": 64}) as store:
        builder.compile(store=store).invoke({"said": "I like tea"})
        assert store.db.embedder.name == "embed"
    with MemdbStore(url, index={"embed": embed}) as store:
        graph = StateGraph(Chat).add_sequence([listen, recall]).add_edge(START, "listen").compile(store=store)
        assert asyncio.run(graph.ainvoke({"said": "I have a cat"}))["recalled"] == ["I like tea"]
