"""A distributed store. All but the first need $MEMDB_TEST_URL to name a Citus coordinator with three workers."""

import re
from contextlib import ExitStack

import numpy as np
import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import memdb
from memdb.transfer.dump import dump
from memdb.transfer.load import load
from memdb.transfer.records import Settings, Summary
from memdb.transfer.source import sources_at
from tests.support import WordEmbedder, texts, wait_until


@pytest.fixture
def cluster(server):
    if len(server.workers) < 3:
        pytest.skip("needs a Citus cluster")
    return server


def answers(db):
    return [
        (mem.name, [vars(hit) for hit in mem.search("Anna lives in ct_eq", as_of=as_of)], mem.history("city"))
        for mem in (db.scope(summary.scope) for summary in db.scopes())
        for as_of in (None, "2021-01-01")
    ]


def fill(db):
    for number in range(12):
        mem = db.scope(f"user {number}")
        mem.remember(f"Anna lives in Porto {number}", key="city", valid_from="2020-01-01")
        mem.remember(f"Anna lives in Lisbon {number}", key="city", valid_from="2023-01-01")


@pytest.mark.usefixtures("one_server")
def test_without_citus_nothing_is_distributed(db, mem):
    with pytest.raises(memdb.SchemaError, match="has no Citus"):
        db.migrate(distribute=True)
    assert mem.remember("still here").outcome == "created"


def test_answers_survive_distributing_upgrading_and_rebalancing(cluster):
    url = cluster.create_store(distribute=False)
    with memdb.connect(url, embedder=WordEmbedder()) as db, psycopg.connect(url, autocommit=True) as sql:
        fill(db)
        before = answers(db)
        sql.execute("select memdb._begin_reembedding('another', 3)")
        with pytest.raises(memdb.SchemaError, match="a change is under way"):
            db.migrate(distribute=True)
        db.cancel_reembed()
        db.migrate(distribute=True)
        assert answers(db) == before
        assert sql.execute("select pg_relation_size('memdb.cards')").fetchone() == (0,)  # Erasure could not reach it.

        db.migrate()
        cluster.admin("select citus_add_node('{host}', {port})".format(**cluster.workers[-1]), url)
        cluster.admin("select rebalance_table_shards(rebalance_strategy => 'by_shard_count')", url)
        assert sql.execute("select distinct groupid from pg_dist_placement where groupid > 0").rowcount == 3
        assert answers(db) == before
        for summary in db.scopes():
            mem = db.scope(summary.scope)
            assert mem.remember("Anna lives in Faro", key="city").id == summary.head + 1
            assert texts(mem.search("Anna")) == ["Anna lives in Faro"]
            assert mem.erase_key("city") == 3
        assert db.preflight().ok


@pytest.mark.parametrize("autocommit", [True, False])
def test_a_call_is_one_statement_on_one_worker(cluster, url, autocommit):
    with psycopg.connect(url, autocommit=autocommit) as connection:
        mem = memdb.connect(connection, embedder=WordEmbedder()).scope("acme")
        mem.remember("Anna lives in Porto", key="city")
        connection.commit()
        notices = []
        connection.add_notice_handler(lambda notice: notices.append((notice.message_primary, notice.message_detail)))
        connection.execute("set citus.log_remote_commands = on")
        mem.remember("Anna lives in Lisbon", key="city")
        for _ in range(12):  # Past the fifth call, drivers prepare and plans turn generic.
            assert texts(mem.recall("Anna lives where?").hits) == ["Anna lives in Lisbon"]
    sent = [re.search(r"@(\S+)", server)[1] for command, server in notices if "memdb" in command]
    assert len(sent) == 13
    assert len(set(sent)) == 1


def test_tended_scopes_move_into_a_cluster_and_are_kept_there(cluster, db, tmp_path):
    with memdb.connect(cluster.create_store(distribute=False), embedder=WordEmbedder()) as source:
        fill(source)  # Scopes on both workers, which get the store's first vectors in one transaction.
        mem = source.scope("user 0")
        notes = [mem.remember(f"Anna keeps {what}") for what in ("bees", "goats")]
        mem.link(*notes), mem.reinforce(notes), mem.feedback(notes[0], 1), mem.consolidate(notes)
        mem.documents.index_text("hives.md", "Hives face south.")
        (tmp_path / "all.jsonl").write_text("".join(f"{line}\n" for line in dump(source, None)), encoding="utf-8")
    with ExitStack() as stack:
        sources = sources_at(tmp_path / "all.jsonl", stack, Summary())
        assert len(load(db, "default", sources, Settings(all_scopes=True), Summary())) == 12

    mem = db.scope("user 0")
    [bees] = [card for card in mem.effective() if card.text == "Anna keeps bees"]
    assert (mem.status(bees).state, mem.status(bees).uses) == ("consolidated", 1)
    assert mem.valence(bees).valence > 0
    assert {link.type for link in mem.graph(bees)} == {"related_to", "derived_from"}
    assert mem.documents.read("hives.md").text == "Hives face south."
    assert (mem.erase_card(bees), mem.documents.erase("hives.md")) == (2, 1)
    assert "bees" not in "".join(dump(db, None))
    assert db.stats("user 0")[0].erased == 3
    assert db.verify() == memdb.Verification(scopes=12, faults=[], repaired=[], unembedded=0)


def test_what_a_cluster_refuses(cluster, db, mem, url, sql, guest):
    mem.remember("Anna lives in Porto")
    with pytest.raises(memdb.SchemaError, match="cannot tell roles apart"):
        db.grant_access(guest.role, "acme")
    with pytest.raises(memdb.SchemaError, match="cannot change its model"):
        db.reembed(WordEmbedder())
    assert db.cancel_reembed() is None
    with pytest.raises(psycopg.Error, match="cannot notify"):
        sql.execute("select memdb.set_notify('acme', true)")

    read_only = make_conninfo(url, options="-c default_transaction_read_only=on")
    with memdb.connect(read_only, embedder=None) as reader, pytest.raises(memdb.ReadOnlyError):
        reader.scope("acme").erase_scope()
    for privilege in ("usage on schema memdb", "execute on function memdb.erase_scope"):
        sql.execute(f'grant {privilege} to "{guest.role}"')
    with psycopg.connect(guest.url) as stranger, pytest.raises(psycopg.Error, match="has no write access"):
        stranger.execute("select memdb.erase_scope('acme')")
    assert texts(mem.effective()) == ["Anna lives in Porto"]


def test_a_large_scope_is_searched_through_its_shard_of_the_graph(cluster, url):
    vectors = np.random.default_rng(1).normal(size=(2100, 16))
    with memdb.connect(url, embedder=None) as db:
        mem = db.scope("acme")
        mem.remember_many({"text": f"card {n}", "embedding": vector} for n, vector in enumerate(vectors))
        exact = [mem.search("", embedding=vector) for vector in vectors[:10]]
        db.maintain()
        db.maintain(quantize=True), db.maintain(quantize=False)
        assert [mem.search("", embedding=vector) for vector in vectors[:10]] == exact

    scans = """
        select sum(result::integer) from run_command_on_workers($$
            select coalesce(sum(idx_scan), 0) from pg_stat_all_indexes where indexrelname like 'live_graph%'
        $$)
    """
    with psycopg.connect(url, autocommit=True) as sql:
        wait_until(lambda: sql.execute(scans).fetchone()[0] >= 10)
