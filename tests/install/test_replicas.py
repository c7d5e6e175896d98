"""Reads on a real hot standby: one that keeps up, one that lags and one that fails."""

import asyncio
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo
from psycopg_pool import ConnectionPool

import memdb
from memdb.client.connections import replica_backlog as backlog
from memdb.client.connections.sync import replica
from memdb.server import EmbeddedServer
from memdb.server.account import Account
from tests.support import WordEmbedder, ids, texts, wait_until

pytestmark = pytest.mark.skipif(bool(os.environ.get("MEMDB_TEST_URL")), reason="it copies the embedded server")


class Cluster:
    """A server beside the tests' own, with its socket in its data folder."""

    def __init__(self, folder):
        self.data = folder / "data"
        self.log = folder / "server.log"

    def run(self, program, *arguments):
        command = [EmbeddedServer().program(program), "-D", self.data, *arguments]
        subprocess.run(command, check=True, cwd="/", **Account.for_server().process_options())

    def start(self):
        settings = f"-k {self.data} -h '' -c log_statement=all -c max_standby_streaming_delay=0 -c fsync=off"
        self.run("pg_ctl", "start", "--silent", "--log", self.log, "-o", settings)

    def stop(self):
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--silent", "--mode=immediate")

    def address(self, url):
        return make_conninfo(url, host=str(self.data))


class Standby(Cluster):
    def follow(self, primary_url):
        self.primary_url = primary_url
        self.run("pg_basebackup", "--dbname", primary_url, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
        self.start()

    def ask(self, query, *parameters):
        return ask(self.address(self.primary_url), query, *parameters)

    def catch_up(self):
        # A commit sends all that is before it in the log.
        position = ask(self.primary_url, "select pg_logical_emit_message(true, 'test', '')")
        wait_until(lambda: self.ask("select pg_last_wal_replay_lsn() >= %s::pg_lsn", position))

    @contextmanager
    def lagging(self):
        self.catch_up()
        self.ask("select pg_wal_replay_pause()")
        wait_until(lambda: self.ask("select pg_get_wal_replay_pause_state()") == "paused")
        try:
            yield
        finally:
            self.ask("select pg_wal_replay_resume()")
        self.catch_up()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()
        self.catch_up()

    def statements_for(self, read):
        """The calls of memdb that arrive here during a read."""
        start = self.log.stat().st_size
        read()
        return [entry for entry in self.log.read_bytes()[start:].decode().split("LOG: ") if "memdb." in entry]

    def serves(self, mem):
        return any("memdb.get(" in statement for statement in self.statements_for(lambda: mem.get("drink")))


def ask(url, query, *parameters):
    with psycopg.connect(url, autocommit=True) as connection:
        return connection.execute(query, parameters).fetchone()[0]


@contextmanager
def scratch(kind):
    # Not under tmp_path, which is closed to the account that root's servers run as, and too long for a socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        account = Account.for_server()
        os.chown(folder, account.uid, account.gid)
        cluster = kind(Path(folder))
        try:
            yield cluster
        finally:
            cluster.stop()


@pytest.fixture(scope="module")
def standby(server):
    with scratch(Standby) as standby:
        standby.follow(server.admin_url)
        yield standby


@pytest.fixture
def read_url(url, standby):
    standby.catch_up()
    return standby.address(url)


@pytest.fixture
def db(url, read_url):
    with memdb.connect(url, embedder=WordEmbedder(), read_url=read_url) as db:
        yield db


@pytest.fixture
def other(url):
    """Another client, which knows only the primary."""
    with memdb.connect(url, embedder=None) as db:
        yield db


class Agreeable:
    """A judge and a reranker."""

    name = "agreeable"

    def select(self, task, wording, texts):
        return range(1, len(texts) + 1)

    def scores(self, query, texts):
        return [1.0] * len(texts)


def every_read(db, card):
    mem, judge = db.scope("acme"), Agreeable()
    return {
        "scopes": db.scopes(),
        "search_scopes": ids(db.search_scopes(["acme", "team"], "tea")),
        "get": mem.get("drink"),
        "effective": list(mem.effective()),
        "get_cards": mem.get_cards([card]),
        "find_text": mem.find_text("tea"),
        "list_cards": mem.list_cards().items,
        "list_keys": mem.list_keys().items,
        "list_threads": mem.list_threads().items,
        "history": mem.history("drink"),
        "changes": mem.changes(),
        "head": mem.head(),
        "search": ids(mem.search("green tea src/tea.rs", rerank=judge)),
        "recall": [mem.recall("tea", window=3, judge=judge).context(100), mem.recall("tea", kinds=["none"]).reason],
        "why_not": mem.why_not(card.id, "tea").cause,
        "sift": mem.sift("any", judge=judge).accepted,
        "threshold": mem.threshold(),
        "graph": [link.card for link in mem.graph(card)],
        "status": mem.status(card),
        "valence": mem.valence("green tea"),
        "settings": mem.settings(),
        "profile": mem.profile(),
        "context": mem.context("tea"),
        "sleep": mem.sleep(dry_run=True) == [],
        "documents": [mem.documents.read("menu").text, ids(mem.documents.search("tea"))],
        "pinned": ids(mem.pinned().search("tea")),
    }


def test_every_read_works_with_the_primary_out_of_reach(url, read_url, standby):
    with ConnectionPool(url, min_size=1) as pool, memdb.connect(pool, embedder=WordEmbedder(), read_url=read_url) as db:
        db.scope("team").remember("The team buys tea")
        turns = db.scope("acme").add_messages("chat", [{"speaker": "Anna", "text": t} for t in ("Hello", "More tea?")])
        card = db.scope("acme").remember("Anna drinks green tea", key="drink", links=turns)
        db.scope("acme").documents.index_text("menu", "Only tea")
        with memdb.connect(url, embedder=WordEmbedder(), reinforce=False) as primary:
            expected = every_read(primary, card)
        standby.catch_up()
        db.scopes()  # It asks the primary, once, how far its writes went.
        pool.close()
        assert every_read(db, card) == expected
    assert all(expected.values())
    writes = {"remember", "remember_many", "add_messages", "retract", "forget", "embed", "set_threshold"}
    writes |= {"learn", "lesson", "submit"}
    writes |= {
        "erase_card",
        "erase_cards",
        "erase_thread",
        "erase_key",
        "erase_scope",
        "link",
        "unlink",
        "reinforce",
        "consolidate",
        "feedback",
        "configure",
    }
    assert {name for name in dir(memdb.Scope) if name[0] != "_"} <= expected.keys() | writes | {"max_event_id"}


def test_every_write_is_read_back_while_the_standby_lags(db, other, standby, caplog):
    def in_a_transaction(mem, card):
        with db.transaction() as outer, outer.transaction() as inner:
            inner.scope(mem.name).remember("coffee", key="drink")
            assert inner.scope(mem.name).get("drink").text == "coffee"

    def no_op(mem, card):
        other.scope(mem.name).retract(other.scope(mem.name).remember("coffee", key="drink").id)
        assert mem.remember("tea", key="drink").id == card.id

    def conflict(mem, card):
        other.scope(mem.name).remember("coffee", key="drink")
        with pytest.raises(memdb.ConflictError):
            mem.remember("juice", key="drink", expected_id=card.id)

    writes = {
        "remember": lambda mem, card: mem.remember("coffee", key="drink"),
        "remember_many": lambda mem, card: mem.remember_many([{"text": "coffee"}, {"text": "juice"}]),
        "add_messages": lambda mem, card: mem.add_messages("chat", [{"speaker": "Anna", "text": "Hello"}]),
        "retract": lambda mem, card: mem.retract(card.id),
        "forget": lambda mem, card: mem.forget("drink"),
        "erase_card": lambda mem, card: mem.erase_card(card.id),
        "erase_key": lambda mem, card: mem.erase_key("drink"),
        "erase_scope": lambda mem, card: mem.erase_scope(),
        "embed": lambda mem, card: mem.embed(),
        "set_threshold": lambda mem, card: mem.set_threshold(0.5),
        "reinforce": lambda mem, card: mem.reinforce([card]),
        "consolidate": lambda mem, card: mem.consolidate([card]),
        "documents": lambda mem, card: mem.documents.index_text("menu", "Only tea"),
        "transaction": in_a_transaction,
        "no-op": no_op,
        "conflict": conflict,
    }
    cards = {name: other.scope(name).remember("tea", key="drink") for name in writes}
    with standby.lagging():
        for name, write in writes.items():
            mem = db.scope(name)
            assert standby.serves(mem), name
            write(mem, cards[name])
            assert mem.head() == other.scope(name).head() > cards[name].id, name
    assert all(standby.serves(db.scope(name)) for name in writes)
    assert not [record for record in caplog.records if record.name == "memdb"]


def test_only_reads_that_need_a_write_leave_the_standby(db, other, standby):
    with standby.lagging():
        card = db.scope("user/anna").remember("tea")
        other.scope("team").remember("tea")
        assert db.scope("team").search("tea") == db.search_scopes(["team"], "tea") == db.scopes("team") == []
        assert card.id in ids(db.search_scopes(["team", "user/anna"], "tea"))
        assert [len(db.scopes(prefix)) for prefix in ("user/", None)] == [1, 2]


def test_a_pin_from_the_primary_is_honoured(db, mem, other, url, read_url, standby, monkeypatch):
    other.scope("acme").remember("tea", key="drink")
    with standby.lagging():
        card = other.scope("acme").remember("coffee", key="drink")
        assert mem.get("drink").text == "tea"
        assert mem.get("drink", max_event_id=card.id).text == mem.pinned(card.id).get("drink").text == "coffee"
        assert texts(mem.effective(max_event_id=card.id)) == texts(mem.search("coffee", max_event_id=card.id))
        assert len(mem.history("drink", max_event_id=card.id)) == len(mem.changes(max_event_id=card.id)) == 2
        assert ids(db.search_scopes(["acme"], "coffee", max_event_ids=[card.id])) == [card.id]
        with pytest.raises(memdb.InvalidPinError):
            mem.get("drink", max_event_id=card.id + 1)
        monkeypatch.setenv("MEMDB_MAX_EVENT_ID", str(card.id))
        with memdb.connect(url, embedder=None, read_url=read_url) as held:
            assert held.scope("acme").head() == card.id
            assert held.scopes() == other.scopes()
    assert standby.serves(mem.pinned(card.id))


def test_a_standby_that_has_caught_up_is_asked_nothing_extra(db, mem, standby):
    frozen = mem.pinned(mem.remember("tea", key="drink").id)
    with suppress(InterruptedError), db.transaction() as rolled_back:
        rolled_back.scope("acme").remember("coffee", key="drink")
        raise InterruptedError
    standby.catch_up()
    assert [len(standby.statements_for(scope.head)) for scope in (mem, mem, frozen)] == [2, 1, 1]


def test_a_read_that_began_on_the_primary_ends_there(mem, other, standby, monkeypatch):
    monkeypatch.setattr("memdb.client.sync.scope.PAGE", 1)
    with standby.lagging():
        mem.remember("tea")
        other.scope("acme").remember("coffee")
        cards = mem.effective()
        assert next(cards).text == "tea"
    assert standby.statements_for(lambda: next(cards)) == []


def test_memory_is_bounded_and_no_write_is_missed(db, standby, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_SCOPES", 3)
    scopes = [db.scope(f"user/{number}") for number in range(10)]
    remembered = db._store.router._backlog
    with standby.lagging():
        cards = [mem.remember("tea") for mem in scopes]
        assert len(remembered._writes) <= 3
        assert [mem.head() for mem in scopes] == ids(cards)
    assert all(standby.serves(mem.pinned(card.id)) for mem, card in zip(scopes, cards, strict=True))
    assert (len(remembered._writes), len(remembered._heads)) == (0, 3)


def test_a_recovery_conflict_falls_back(mem, sql, standby, caplog):
    sql.execute("""
        drop function memdb.threshold;
        create function memdb.threshold(scope text, embedder text) returns float begin atomic
            select count(*) + 0.25 from memdb.cards having pg_sleep(60 * pg_is_in_recovery()::int) is not null;
        end
    """)
    standby.catch_up()
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(mem.threshold)
        wait_until(lambda: standby.ask("select count(*) from pg_stat_activity where wait_event = 'PgSleep'"))
        sql.execute("begin; lock memdb.cards; commit")
        standby.catch_up()
        assert reading.result() == 0.25
    assert "conflict with recovery" in caplog.text


def test_a_standby_that_is_down_is_left_alone_and_then_tried_again(mem, url, read_url, standby, caplog, monkeypatch):
    mem.remember("tea", key="drink")
    with standby.down():
        with memdb.connect(url, embedder=None, read_url=read_url) as late:
            assert late.scope("acme").get("drink").text == late.scope("acme").get("drink").text == "tea"
        assert [record.levelname for record in caplog.records if record.name == "memdb"] == ["WARNING"]
        monkeypatch.setattr(replica, "RECONNECT_SECONDS", 0)
        assert mem.get("drink").text == mem.get("drink").text == "tea"
    wait_until(lambda: standby.catch_up() or standby.serves(mem))


def test_a_read_url_that_is_no_standby_of_this_database_is_refused(server, url, read_url, sql):
    def refuse(read_url, reason, target=url):
        with pytest.raises(memdb.InvalidInputError, match=reason):
            memdb.connect(target, embedder=None, read_url=read_url)

    refuse(make_conninfo(read_url, dbname="postgres"), "another database")
    refuse(read_url, "stay in its transaction", target=sql)
    refuse("", "read_url is empty")
    refuse("standby", "read_url is malformed")
    refuse(5432, "read_url must be")
    with scratch(Cluster) as stranger:
        stranger.run("initdb", "--username=postgres", "--auth=trust", "--no-sync")
        stranger.start()
        refuse(stranger.address(url), "does not exist")
        refuse(make_conninfo(stranger.address(server.admin_url), dbname="postgres"), "another cluster")
    with scratch(Standby) as promoted:
        promoted.follow(server.admin_url)
        promoted.ask("select pg_promote()")
        refuse(promoted.address(url), "no longer follows")


def test_the_environment_names_a_standby_only_for_its_own_primary(url, read_url, standby, monkeypatch):
    monkeypatch.setenv("MEMDB_URL", url)
    monkeypatch.setenv("MEMDB_READ_URL", read_url)
    with memdb.connect(embedder=None) as implied, memdb.connect(url, embedder=None) as named:
        assert standby.serves(implied.scope("acme"))
        assert not standby.serves(named.scope("acme"))


def test_asyncio_routes_alike(url, read_url, other, standby):
    async def main():
        async with memdb.connect_async(url, embedder=None, read_url=read_url) as db:
            with standby.lagging():
                other.scope("team").remember("coffee")
                card = await db.scope("acme").remember("tea")
                assert [await db.scope(name).head() for name in ("acme", "team")] == [card.id, 0]

    asyncio.run(main())
