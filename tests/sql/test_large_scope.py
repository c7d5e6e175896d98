"""A scope with enough facts for the HNSW index."""

import numpy as np
import psycopg
import pytest

import memdb
from tests.support import texts


@pytest.fixture(scope="module")
def url(server):
    url = server.create_database(f"template {server.databases[0]}", extensions=None)
    vectors = iter(np.random.default_rng(1).normal(size=(5000, 16)))
    with memdb.connect(url, embedder=None) as db:
        keys = [*range(3100), *range(500)]
        db.scope("acme").remember_many(
            {"text": f"v{n}", "key": f"k{k}", "embedding": next(vectors)} for n, k in enumerate(keys)
        )
        db.scope("acme").remember_many(
            {"text": "rare", "tags": ["rare"], "embedding": next(vectors)} for _ in range(12)
        )
        db.scope("small").remember_many({"text": "few", "embedding": next(vectors)} for _ in range(20))
    return url


def test_the_index_is_used_and_agrees_with_an_exact_scan(url):
    with psycopg.connect(url) as connection:
        mem = memdb.connect(connection, embedder=None).scope("acme")
        live, found = set(mem.effective()), 0
        for query in np.random.default_rng(2).normal(size=(20, 16)):
            hits = set(mem.search("", embedding=query))
            assert hits <= live
            found += len(hits & set(mem.search("", embedding=query, exact_scan=True)))
        assert found >= 198
        assert (
            connection.execute("select pg_stat_get_xact_numscans('memdb.vectors_graph'::regclass)").fetchone()[0] >= 20
        )
        assert connection.execute("show hnsw.iterative_scan").fetchone() == ("off",)


def test_k_hits_come_back_whenever_there_are_k(url):
    with memdb.connect(url, embedder=None) as db:
        query = [1.0] * 16
        assert len(db.scope("acme").search("", embedding=query, k=1000)) == 1000
        assert texts(db.scope("acme").search("", embedding=query, tags=["rare"])) == ["rare"] * 10
        assert texts(db.scope("small").search("", embedding=query)) == ["few"] * 10


def test_only_live_cards_of_large_scopes_are_in_the_graph(sql):
    tiers = sql.execute("select scope, tier, count(*) from memdb.vectors group by 1, 2 order by 1, 2").fetchall()
    assert tiers == [("acme", "graph", 3112), ("acme", "past", 500), ("small", "flat", 20)]
