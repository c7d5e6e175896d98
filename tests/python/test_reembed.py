"""A change of the embedding model, in a store that is in use."""

import asyncio
import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import memdb
from memdb.client.operations.sync import reembedding
from memdb.server import EmbeddedServer
from tests.support import WordEmbedder, blocked, endpoint, ids, texts, wait_until, work

pytestmark = pytest.mark.usefixtures("one_server")

OLD, NEW = WordEmbedder(), WordEmbedder("wider", 96)
BOTH = r"wider \(96 dimensions\), not by words \(64 dimensions\)"

# Cards whose vector is missing or disagrees with the journal, and vectors without a card.
STRAYS = """
    select scope, card_id from (
        select l.scope, s.* from memdb.locks l,
        unnest(memdb._span_summaries(l.scope, array(select id from memdb.cards c where c.scope = l.scope))) s
    ) s
    full join memdb.vectors v using (scope, card_id)
    where (s.fact, s.is_live, s.valid_from, s.until, s.ended_by) is distinct from
          (v.fact, v.is_live, v.valid_from, v.until, v.ended_by)
"""


class Hooked(WordEmbedder):
    """The new model, which first calls a hook with each batch's texts."""

    def __init__(self, hook):
        super().__init__(NEW.name, NEW.dimensions)
        self.hook = hook

    def embed_documents(self, texts):
        self.hook(texts)
        return super().embed_documents(texts)


def interrupt(db, model=NEW, after=1):
    def stop(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        db.reembed(model, progress=stop)


def notes(count):
    return [{"text": f"note{n} of many", "key": f"k{n}", "valid_from": "2020-01-01"} for n in range(count)]


def nearest(mem, text, **options):
    [hit] = mem.search(text, channels=["vector"], k=1, **options)
    return hit.text if hit.similarity > 0.999 else None


def schema(url):
    dump = subprocess.check_output([EmbeddedServer().program("pg_dump"), "--schema-only", url], encoding="utf-8")
    return [line for line in dump.splitlines() if not line.startswith("\\")]


@pytest.fixture
def new(url):
    """Connects with the new model, once the store has it."""
    with psycopg.connect(url, autocommit=True) as connection:
        yield lambda model=NEW: memdb.connect(connection, embedder=model).scope("acme")


def test_only_the_vectors_change(db, mem, plain, sql, url, new):
    mem.remember("Anna lives in Porto", key="city", valid_from="2020-01-01")
    pin = mem.head()
    mem.remember("Anna lives in Lisbon", key="city", valid_from="2023-01-01")
    mem.erase_card(mem.remember("a secret").id)
    plain.remember("written without a vector")
    db.scope("other").remember("elsewhere")
    sql.execute("grant select on all tables in schema memdb to public")
    journal, before, seen = list(map(vars, mem.changes())), schema(url), []

    assert db.reembed(NEW, progress=lambda *state: seen.append(state)) == 4

    assert (seen[0], seen[-1]) == ((0, 4), (4, 4))
    assert schema(url) == before
    assert sql.execute(STRAYS).fetchall() == []
    assert list(map(vars, new().changes())) == journal
    assert nearest(new(), "written without a vector")
    assert nearest(new(), "Anna lives in Porto", as_of="2021-01-01")
    assert nearest(new(), "Anna lives in Porto", max_event_id=pin)
    for call in (lambda: mem.search("Anna"), lambda: mem.remember("x"), lambda: memdb.connect(url, embedder=OLD)):
        with pytest.raises(memdb.EmbedderMismatchError, match=BOTH):
            call()
    plain.forget("city")
    assert not nearest(new(), "Anna lives in Lisbon")
    assert db.reembed(NEW) == 0


def test_it_resumes_and_keeps_up_with_what_was_written_meanwhile(db, mem, plain, sql, new):
    cards = mem.remember_many(notes(100))
    interrupt(db)
    [check] = [check for check in db.preflight().checks if check.name == "reembed"]
    assert (check.status, check.detail[-15:]) == ("warning", "64 of 100 cards")

    mem.remember("changed", key="k1")
    plain.retract(plain.remember("a slip", key="k2").id)
    mem.forget("k3")
    mem.erase_key("k4")
    assert sql.execute("select from memdb.next_vectors where card_id = %s", [cards[4].id]).rowcount == 0
    assert nearest(mem, "changed")

    embedded = []
    assert db.reembed(Hooked(lambda texts: (embedded.extend(texts), plain.erase_key("k99")))) == 38
    assert "note0 of many" not in embedded
    assert sql.execute(STRAYS).fetchall() == []
    wanted = ["changed", *(f"note{n} of many" for n in (1, 2, 3, 4, 98, 99))]
    assert [text for text in wanted if nearest(new(), text)] == ["changed", "note2 of many", "note98 of many"]


def test_a_card_that_commits_out_of_order_is_not_passed_over(db, mem, url, sql):
    mem.remember("first")
    with psycopg.connect(url) as slow:

        def write(texts):
            if texts == ["first"]:
                slow.execute("select memdb.remember('slow', 'low id, late commit')")
                mem.remember("high id, early commit")

        with pytest.raises(memdb.LockTimeoutError, match="a transaction that writes"):
            db.reembed(Hooked(write), timeout=0)
    assert db.reembed(NEW) == 2
    assert sql.execute(STRAYS).fetchall() == []


def test_at_the_switch_readers_go_on_and_writers_wait(db, mem, plain, sql, new):
    mem.remember("first")
    switching, proceed = threading.Event(), threading.Event()
    follows = {"first": "second", "second": "last"}

    def hook(texts):
        if texts == ["last"]:
            switching.set()
            assert proceed.wait(60)
        else:
            mem.remember(follows[texts[0]])

    with ThreadPoolExecutor(1) as pool:
        change = pool.submit(db.reembed, Hooked(hook))
        assert switching.wait(60)
        assert nearest(mem, "last")
        with blocked(sql, lambda: mem.remember("of the old model")) as write:
            proceed.set()
        assert change.result() == 3
    with pytest.raises(memdb.EmbedderMismatchError, match=BOTH):
        write.result()
    assert texts(plain.effective()) == ["first", "second", "last"]
    assert nearest(new(), "last")


@pytest.mark.parametrize("model", [NEW, WordEmbedder("of the same size")], ids=lambda model: model.name)
def test_a_search_that_began_before_the_switch_never_meets_the_new_vectors(db, mem, url, sql, model):
    mem.remember("first")
    interrupt(db, model)
    with psycopg.connect(url) as reader, psycopg.connect(url) as switcher:
        # One that has checked its model keeps the old vectors, and the switch gives way.
        reader.execute("select memdb._check_embedder('words', 64)")
        with pytest.raises(memdb.LockTimeoutError, match="a transaction that reads"):
            db.reembed(model, timeout=0)
        assert nearest(memdb.connect(reader, embedder=OLD).scope("acme"), mem.remember("second").text)
        reader.commit()
        interrupt(db, model, after=2)

        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        reader.execute("select from memdb.cards")
        switch = "select memdb._switch_embedder(%s, %s::integer)"
        assert switcher.execute(switch, [model.name, model.dimensions]).fetchone() == (True,)
        with blocked(sql, lambda: mem.search("first")) as search:
            switcher.commit()
        with pytest.raises(memdb.EmbedderMismatchError, match=f"{model.name} .* not by words"):
            search.result()
        stale = memdb.connect(reader, embedder=None).scope("acme")
        for call in (stale.search, stale.remember):
            with pytest.raises(memdb.SerializationError):
                call("first", embedding=OLD.embed_query("first"))


def test_busy_clients_get_an_answer_or_the_clear_error(db, mem, plain, sql):
    mem.remember_many(notes(150))
    done = threading.Event()

    def search():
        with pytest.raises(memdb.EmbedderMismatchError, match=BOTH):
            wait_until(lambda: not nearest(mem, "note149 of many"))

    def write(scope):
        n = 0
        while not done.wait(0.01):
            n += 1
            scope.remember(f"version {n}", key=f"k{n % 7}")

    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(search), pool.submit(search), pool.submit(write, plain)]
        old_writer = pool.submit(write, db.scope("other"))
        try:
            db.reembed(NEW)
            assert isinstance(old_writer.exception(60), memdb.EmbedderMismatchError)
        finally:
            done.set()
        assert [client.result() for client in clients] == [None] * 3
    assert sql.execute("select distinct cardinality(embedding::real[]) from memdb.vectors").fetchall() == [(96,)]
    with memdb.connect(sql, embedder=NEW) as after:
        after.scope("acme").embed()  # what `plain` wrote after the switch
    assert sql.execute(STRAYS).fetchall() == []


def test_graphs_come_back_as_they_were(db, mem, url, sql, monkeypatch):
    monkeypatch.setattr(reembedding, "BATCH", 100)
    sql.execute("create or replace function memdb._is_large(facts bigint) returns boolean return facts >= 200")
    sql.execute(
        "create or replace function memdb._hnsw_is_quicker(visibility memdb._visibility) returns boolean return true"
    )
    mem.remember_many([*notes(300), *({"text": "ok"} for _ in range(30))])
    # Of old versions with the same words, only the first needs a node.
    versions = mem.remember_many(
        {"text": "same", "key": "v", "valid_from": f"{year}-01-01"} for year in range(2001, 2006)
    )

    def check(model, operators):
        assert sql.execute(STRAYS).fetchall() == []
        graphs = sql.execute(
            "select pg_get_indexdef(oid) as indexdef, reltuples from pg_class where relname ~ 'graph$' order by 1"
        ).fetchall()
        assert graphs[0].reltuples > 300  # by which a search judges whether a walk pays
        assert [bool(re.search(rf"\({model.dimensions}\)\) \S*{operators}", graph.indexdef)) for graph in graphs] == [
            True,
            True,
        ]
        with psycopg.connect(url) as connection:
            after = memdb.connect(connection, embedder=model).scope("acme")
            assert "live_graph" in work(connection, lambda: after.search("note7", channels=["vector"])).scanned
            assert all(nearest(after, f"note{n} of many") for n in range(10, 300, 29))
            assert ids(after.search("same", channels=["vector"], k=1, as_of="2003-06-01")) == [versions[2].id]

    db.reembed(NEW)
    check(NEW, "halfvec_ip_ops")
    places = dict(sql.execute("select place, count(*) from memdb.vectors group by 1").fetchall())
    assert places == {"graph": 312, "copy": 20, "near": 3}

    # Quantized in the middle of a change, in which the node that leads to other versions is erased.
    third = WordEmbedder("third", 128)
    interrupt(db, third, after=335)
    db.maintain(quantize=True)
    mem.erase_card(versions[0].id)
    mem.forget("k0")
    db.reembed(third)
    check(third, "bit_hamming_ops")


def test_calibrations_of_the_old_model_are_set_aside(db, mem, plain, new):
    plain.remember("x", embedding=OLD.embed_query("x"))
    plain.set_threshold(0.1)
    db.reembed(OLD)
    assert (plain.threshold(), mem.threshold(), plain.changes()[-1].type) == (0.7, 0.7, "calibrate")

    plain.set_threshold(0.2)  # for words alone, now that the model has a name
    mem.set_threshold(0.3)
    shorter = WordEmbedder(OLD.name, 32)
    db.reembed(shorter)
    assert (plain.threshold(), new(shorter).threshold()) == (0.2, 0.7)


def test_a_change_can_be_given_up(db, mem, url):
    mem.remember_many(notes(70))
    before = schema(url)
    interrupt(db)
    for other in (OLD, WordEmbedder("wider", 32)):
        with pytest.raises(memdb.EmbedderMismatchError, match=r"changing its model to wider \(96"):
            db.reembed(other)
    assert (db.cancel_reembed(), db.cancel_reembed()) == ("wider", None)
    with pytest.raises(memdb.EmbedderMismatchError, match="cancelled"):
        db.reembed(Hooked(lambda _: db.cancel_reembed()))
    assert schema(url) == before
    mem.erase_key("k0")
    assert nearest(mem, mem.remember("changed", key="k1").text)


def test_what_cannot_work_is_refused(db, mem, sql):
    card = mem.remember("x")
    silent = WordEmbedder("silent", 4)
    silent.embed_query = lambda _: [0.0] * 4
    for arguments, message in [
        ({"to": "none"}, "no model"),
        ({"to": NEW, "timeout": float("nan")}, "timeout is nan"),
        ({"to": WordEmbedder("huge", 4001)}, "4001 dimensions"),
        ({"to": silent}, f"scope 'acme', cards {card.id} to {card.id}: the embedding is all zeros"),
    ]:
        with pytest.raises(memdb.InvalidInputError, match=message):
            db.reembed(**arguments)
    with db.transaction() as inside, pytest.raises(memdb.InvalidInputError, match="inside a transaction"):
        inside.reembed(NEW)
    assert nearest(mem, "x")
    sql.execute("drop sequence memdb.event_ids")  # the mark of a distributed store
    with pytest.raises(memdb.SchemaError, match="Citus"):
        db.reembed(NEW)


def test_a_superuser_leaves_the_store_to_its_owner_and_a_stranger_is_refused(server, url, mem, sql, new):
    mem.remember("x")
    admin = make_conninfo(server.admin_url, dbname=sql.info.dbname)

    async def change():
        strict = make_conninfo(admin, options="-c default_transaction_isolation=serializable -c search_path=")
        async with memdb.connect_async(strict, embedder=None) as db:
            return await db.reembed(NEW)

    before = schema(url)
    assert asyncio.run(change()) == 1
    assert schema(url) == before
    assert nearest(new(), new().remember("y").text)
    stranger = make_conninfo(admin, options="-c role=pg_read_all_data")
    with (
        memdb.connect(stranger, embedder=None) as db,
        pytest.raises(memdb.AccessDeniedError, match="may not change"),
    ):
        db.reembed(OLD)


def test_a_tenant_works_through_a_change_and_is_told_nothing_of_it(server, db, mem, sql):
    role = "pg_signal_backend"  # one that every server has, with no rights to memdb
    tenant = make_conninfo(server.admin_url, dbname=sql.info.dbname, options=f"-c role={role}")
    mem.remember_many(notes(3))
    db.grant_access(role, "acme", "erase")
    interrupt(db)
    with memdb.connect(tenant, embedder=OLD) as theirs:
        assert "reembed" not in [check.name for check in theirs.preflight().checks]
        theirs.scope("acme").remember("changed", key="k0")
        theirs.scope("acme").erase_key("k1")
        with pytest.raises(memdb.AccessDeniedError):
            theirs.cancel_reembed()
    db.reembed(NEW)
    assert sql.execute(STRAYS).fetchall() == []
    with memdb.connect(tenant, embedder=NEW) as theirs:
        assert nearest(theirs.scope("acme"), "changed")


def test_the_command_resumes_after_a_kill(cli, mem, url, sql):
    mem.remember_many(notes(70))
    hung, killed = threading.Event(), threading.Event()

    def answer(body):
        if "note69 of many" in body["input"] and not killed.is_set():
            hung.set()
            killed.wait(60)
        vectors = NEW.embed_documents(body["input"])
        return 200, {"data": [{"index": n, "embedding": vector.tolist()} for n, vector in enumerate(vectors)]}

    with endpoint(answer) as (address, _):
        arguments = ["reembed", "--to", f"{address}#wider", "--json"]
        with subprocess.Popen([sys.executable, "-m", "memdb", *arguments, "--url", url]) as process:
            reached = hung.wait(60)
            process.kill()
        killed.set()
        assert reached
        assert nearest(mem, "note1 of many")
        assert json.loads(cli(*arguments).stdout) == {"embedder": "wider", "dimensions": 96, "embedded": 6}
    assert sql.execute(STRAYS).fetchall() == []
