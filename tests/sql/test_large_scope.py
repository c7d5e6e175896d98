"""Scopes with enough facts for the graphs and for pruning: recall against an exact scan, and the work that it takes."""

from datetime import UTC, datetime, timedelta
from itertools import product

import numpy as np
import psycopg
import pytest

import memdb
from tests.support import ids, texts, wait_until, work

KEYS, DIMENSIONS = 2400, 16
QUERIES = np.random.default_rng(2).normal(size=(20, DIMENSIONS))


def versions(year, spread, keys=range(KEYS)):
    centres = np.random.default_rng(1).normal(size=(KEYS, DIMENSIONS))
    noise = np.random.default_rng(year).normal(size=centres.shape)
    for key in keys:
        yield {
            "text": f"common {'often ' * (key % 4 == 0)}group{key % 100} word{key} year{year}",
            "key": f"k{key}",
            "valid_from": f"{year}-01-01",
            # Half of the facts hardly change, and the others change a lot.
            "embedding": centres[key] + noise[key] * (spread if key % 2 else 0.02),
        }


@pytest.fixture(scope="module")
def loaded(server):
    if server.workers:
        pytest.skip("it clones databases and reads their statistics: test_citus.py has a large scope")
    url = server.create_store()
    vectors = iter(np.random.default_rng(3).normal(size=(100, DIMENSIONS)))
    with memdb.connect(url, embedder=None) as db:
        db.scope("acme").remember_many(card for year in (2001, 2002, 2003) for card in versions(year, 1))
        db.scope("acme").remember_many(
            {"text": "rare", "tags": ["rare"], "embedding": next(vectors)} for _ in range(12)
        )
        db.scope("small").remember_many({"text": "few common", "embedding": next(vectors)} for _ in range(20))
    server.admin("vacuum analyze", url)
    return server.databases[-1]


@pytest.fixture
def url(server, loaded):
    return server.create_database(loaded, extensions=None)


@pytest.fixture
def connection(url):
    with psycopg.connect(url) as connection:
        yield connection


@pytest.fixture
def mem(connection):
    return memdb.connect(connection, embedder=None).scope("acme")


def recall(mem, **options):
    found = 0
    for query in QUERIES:
        hits = mem.search("", embedding=query, **options)
        assert len(set(hits)) == 10
        found += len(set(hits) & set(mem.search("", embedding=query, exact_scan=True, **options)))
    return found / (10 * len(QUERIES))


def places(connection, scope="acme"):
    query = "select is_live, place, count(*) from memdb.vectors where scope = %s group by 1, 2"
    return {(is_live, place): count for is_live, place, count in connection.execute(query, [scope])}


@pytest.mark.parametrize("as_of", [None, "2001-06-01", "2002-06-01"])
def test_the_graphs_agree_with_an_exact_scan(mem, as_of):
    assert recall(mem, as_of=as_of) >= 0.99
    assert set(mem.search("", embedding=QUERIES[0], as_of=as_of, k=200)) <= set(mem.effective(as_of=as_of))


def test_live_and_old_versions_have_a_graph_each_and_close_old_ones_share_a_node(connection):
    found = places(connection)
    assert found.keys() == {(True, "graph"), (False, "graph"), (False, "near")}
    assert found[True, "graph"] == KEYS + 12
    assert found[False, "near"] >= KEYS / 2
    assert places(connection, "small") == {(True, "waiting"): 20}


@pytest.mark.parametrize(
    ("query", "options", "graphs", "most_pages"),
    [
        ("", {}, {"live_graph"}, 1500),
        ("common often group7 word107", {}, {"live_graph"}, 2500),
        ("", {"as_of": "2002-06-01"}, {"live_graph", "past_graph"}, 5000),
    ],
)
def test_plans_keep_their_indexes_call_after_call(connection, mem, query, options, graphs, most_pages):
    for vector in QUERIES[:12]:  # Past the fifth call, drivers prepare and plans turn generic.
        pages, _, scanned = work(connection, lambda vector=vector: mem.search(query, embedding=vector, **options))
        assert {name for name in scanned if name.endswith("_graph")} == graphs
        assert not scanned & {"cards", "events", "spans", "postings", "texts", "vectors"}
        assert pages < most_pages
    assert connection.execute("show hnsw.iterative_scan").fetchone() == ("off",)


def test_a_tenant_gets_the_indexes_that_the_owner_does(url, guest, sql):
    sql.execute("select memdb.grant_access(%s, 'acme', 'write')", [guest.role])
    with psycopg.connect(guest.url) as connection:
        mem = memdb.connect(connection, embedder=None).scope("acme")
        for vector in QUERIES[:8]:
            pages, _, scanned = work(connection, lambda vector=vector: mem.search('"word107"', embedding=vector))
            assert scanned >= {"live_graph", "postings_pkey", "texts_by_trigram"}
            assert not scanned & {"cards", "events", "spans", "postings", "texts", "vectors"}
            assert pages < 2500
        assert work(connection, lambda: mem.remember("new", key="k7", embedding=QUERIES[0])).rows < 1000


def test_a_small_scope_pays_nothing_for_a_large_neighbour(connection):
    small = memdb.connect(connection, embedder=None).scope("small")
    pages, _, scanned = work(connection, lambda: small.search("few common", embedding=QUERIES[0]))
    assert pages < 400
    assert "live_graph" not in scanned


def test_k_hits_come_back_whenever_there_are_k(mem):
    assert len(mem.search("", embedding=QUERIES[0], k=1000)) == 1000
    assert len(mem.search("", embedding=QUERIES[0], k=1000, as_of="2001-06-01")) == 1000
    assert texts(mem.search("", embedding=QUERIES[0], tags=["rare"])) == ["rare"] * 10
    assert texts(mem.search("common rare often", tags=["rare"])) == ["rare"] * 10


@pytest.mark.parametrize("query", ["common often year2003 group8", "common often year2003", "word8 common year2003"])
def test_pruning_common_terms_keeps_the_best_hits(mem, query):
    assert [vars(hit) for hit in mem.search(query)] == [vars(hit) for hit in mem.search(query, exact_scan=True)]


@pytest.mark.parametrize("as_of", [None, "2001-06-01"])
@pytest.mark.parametrize("query", ["common", '"common"', "o", '"often group8"'])
def test_a_substring_in_most_cards_keeps_its_best_hits(mem, query, as_of):
    hits = mem.search(query, as_of=as_of)
    assert len(hits) == 10
    assert ids(hits) == ids(mem.search(query, as_of=as_of, exact_scan=True))


def test_a_substring_in_every_card_is_not_read_from_them_all(connection, mem):
    mem.search("o")
    assert work(connection, lambda: mem.search("o")).rows < 2 * KEYS  # of 3 * KEYS cards


def test_an_old_identifier_is_found_behind_many_that_start_with_it(mem):
    wanted = mem.remember("Closed #5")
    mem.remember_many({"text": f"Closed #5{number}"} for number in range(300))
    hit = mem.search("#5")[0]
    assert (hit.id, hit.substring_rank) == (wanted.id, 1)


def test_a_pinned_search_is_unmoved_by_later_writes(mem):
    pinned = mem.pinned()
    before = [vars(hit) for hit in pinned.search("common often year2003 group8", embedding=QUERIES[0])]
    mem.remember_many(versions(2004, 1, range(0, KEYS, 4)))
    assert [vars(hit) for hit in pinned.search("common often year2003 group8", embedding=QUERIES[0])] == before


def test_rows_that_await_vacuum_cost_no_recall(mem):
    for year in (2004, 2005):
        mem.remember_many(versions(year, 0.05, range(0, KEYS, 2)))
    assert recall(mem) >= 0.99


def test_many_equal_vectors_trap_no_search(connection, mem):
    copies = mem.remember_many({"text": "ok", "embedding": QUERIES[0]} for _ in range(400))
    assert places(connection)[True, "copy"] == 390
    hits = mem.search("", embedding=QUERIES[0], k=410)
    assert set(hits[:400]) == set(copies)
    assert ids(hits[400:]) == ids(mem.search("", embedding=QUERIES[0], k=410, exact_scan=True)[400:])


def test_an_old_version_is_found_after_the_others_are_erased(mem):
    first, second, third = mem.history("k2")
    mem.erase_card(first.id)
    mem.erase_card(third.id)
    [card] = versions(2002, 1, [2])
    assert mem.search("", embedding=card["embedding"], as_of="2002-06-01")[0].id == second.id


def test_a_write_to_a_long_history_costs_no_more_than_another(connection, mem):
    mem.remember_many({"text": f"reading {n}", "key": "hot", "embedding": QUERIES[n % 20]} for n in range(1000))
    connection.commit()
    mem.remember("reading", key="hot")
    hot, ordinary = (
        work(connection, lambda key=key: mem.remember("new reading", key=key)).pages for key in ("hot", "k1")
    )
    assert hot < 2 * ordinary


def test_maintain_retires_what_has_expired_and_rebuilds_a_worn_graph(url, sql):
    sql.execute("alter table memdb.vectors set (autovacuum_enabled = off)")  # It could get there first.
    with memdb.connect(url, embedder=None) as db:
        mem = db.scope("acme")
        soon = datetime.now(UTC) + timedelta(seconds=0.5)
        mem.remember("brief", valid_from="2020-01-01", valid_until=soon, embedding=QUERIES[0])
        wait_until(lambda: datetime.now(UTC) > soon)
        mem.remember_many(versions(2004, 0.05))
        mem.remember_many(versions(2005, 0.05))
        before, head = [mem.search("", embedding=query, exact_scan=True) for query in QUERIES], mem.head()
        sql.execute("analyze memdb.vectors")
        graph = sql.execute("select pg_relation_filenode('memdb.live_graph')").fetchone()
        db.maintain()
        assert sql.execute("select pg_relation_filenode('memdb.live_graph')").fetchone() != graph
        assert places(sql)[True, "graph"] == KEYS + 12
        assert [mem.search("", embedding=query, exact_scan=True) for query in QUERIES] == before
        assert (db.maintain(), mem.head()) == (0, head)
        assert recall(mem) >= 0.99


@pytest.mark.usefixtures("one_server")
def test_quantized_graphs_are_used_and_their_candidates_scored_exactly(server, cli):
    url, random = server.create_store(), np.random.default_rng(4)
    vectors = random.normal(size=(2000, 12)) @ random.normal(size=(12, 256))
    with psycopg.connect(url) as connection:
        db = memdb.connect(connection, embedder=None)
        mem = db.scope("wide")
        with pytest.raises(memdb.InvalidInputError, match="no vectors"):
            db.maintain(quantize=True)
        mem.remember_many({"text": "wide", "embedding": vector} for vector in vectors)
        connection.commit()
        cli("maintain", "--quantize", MEMDB_URL=url)
        assert (
            "bit_hamming_ops"
            in connection.execute("select pg_get_indexdef('memdb.live_graph'::regclass)").fetchone()[0]
        )
        assert "live_graph" in work(connection, lambda: mem.search("", embedding=vectors[0])).scanned
        found = [
            set(mem.search("", embedding=v)) & set(mem.search("", embedding=v, exact_scan=True)) for v in vectors[:20]
        ]
        assert sum(map(len, found)) >= 190


def test_the_graphs_follow_tangled_histories_under_pins(connection, mem):
    connection.execute(
        "create or replace function memdb._hnsw_is_quicker(visibility memdb._visibility) returns boolean return true"
    )
    pin = mem.head()
    latest = list(mem.effective())[:900]
    for card in latest[:300]:
        mem.retract(card.id, at="2003-03-01")
    for card in latest[300:600]:
        mem.forget(card.key, at="2002-03-01")
    mem.remember_many({**card, "valid_from": "2002-05-01"} for card in versions(2009, 1, range(600, 900)))
    for as_of, max_event_id in product([None, "2002-06-01"], [None, pin, pin // 2]):
        clocks = {"as_of": as_of, "max_event_id": max_event_id}
        assert recall(mem, **clocks) >= 0.98, clocks
        visible = set(mem.effective(**clocks))
        assert set(mem.search("common often", embedding=QUERIES[0], k=100, **clocks)) <= visible


@pytest.mark.usefixtures("one_server")
def test_old_versions_are_found_among_facts_that_are_all_alike(server):
    vectors = 4 + np.random.default_rng(5).normal(size=(3, 700, DIMENSIONS))  # every two at a cosine of about 0.94
    with psycopg.connect(server.create_store()) as connection:
        connection.execute("create or replace function memdb._is_large(facts bigint) returns boolean return true")
        mem = memdb.connect(connection, embedder=None).scope("acme")
        mem.remember_many(
            {"text": f"shelf {year}", "key": f"order {key}", "valid_from": f"200{year}-01-01", "embedding": vector}
            for year, round_ in enumerate(vectors)
            for key, vector in enumerate(round_)
        )
        connection.execute(
            "create or replace function memdb._hnsw_is_quicker(visibility memdb._visibility) returns bool return true"
        )
        found = [mem.search("", embedding=vector, as_of="2001-06-01")[0].key for vector in vectors[1, :30]]
        assert found == [f"order {key}" for key in range(30)]


def test_a_rebuild_gives_up_rather_than_hold_up_readers(url, mem):
    mem.search("", embedding=QUERIES[0])  # This leaves a transaction open.
    with psycopg.connect(url, options="-c lock_timeout=50ms") as other:
        db = memdb.connect(other, embedder=None)
        with pytest.raises(memdb.LockTimeoutError, match="without a pause"):
            db.maintain(quantize=True)
        assert db.maintain() == 0
        with db.transaction() as inside, pytest.raises(memdb.InvalidInputError, match="inside a transaction"):
            inside.maintain()


def test_a_large_write_leaves_nothing_deferred_and_writes_each_block_of_postings_once(connection, mem):
    head = mem.head()
    mem.remember_many(
        card | {"key": f"new/{card['key']}"} for year in (2004, 2005) for card in versions(year, 1, range(400))
    )
    updated = "select n_tup_upd from pg_stat_xact_all_tables where relid = 'memdb.postings'::regclass"
    touched = "select count(*) from memdb.postings where card_ids[1] <= %s and %s < any (card_ids)"
    assert connection.execute(updated).fetchone() == connection.execute(touched, [head, head]).fetchone()
    assert connection.execute("select count(*) from memdb.deferred_cards").fetchone() == (0,)
    assert "year2005" in mem.search("word7 year2004 year2005")[0].text


def test_a_few_cards_between_two_dates_are_found_without_the_graph(connection, mem):
    dated = mem.remember_many(
        {"text": "dated", "valid_from": "2010-05-05", "embedding": vector} for vector in QUERIES[:3]
    )
    found = []
    done = work(
        connection, lambda: found.extend(mem.search("", embedding=QUERIES[1], since="2010-01-01", before="2011-01-01"))
    )
    assert (found[0], set(found)) == (dated[1], set(dated))
    assert "live_graph" not in done.scanned


def test_a_long_document_places_only_the_vectors_that_would_slow_a_search(connection):
    connection.execute("update memdb.vectors set place = 'waiting' where not is_live or card_id % 100 = 0")
    before = places(connection)
    assert connection.execute("select memdb._place_surplus_vectors('acme')").fetchone() == (200,)
    after = places(connection)
    assert after[False, "waiting"] == before[False, "waiting"] - 200
    assert after[True, "waiting"] == before[True, "waiting"] > 0
