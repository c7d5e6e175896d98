import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import psycopg
import pytest
import sqlalchemy as sa
from psycopg_pool import ConnectionPool

import memdb
from memdb.client.connections.sync import commit_outcome, runner
from tests.proxy import proxied
from tests.support import WordEmbedder, texts, wait_until

pytestmark = pytest.mark.usefixtures("one_server")

WAITING = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"


@pytest.fixture
def proxy(url):
    with proxied(url) as proxy:
        yield proxy


@pytest.fixture
def far(proxy):
    with memdb.connect(proxy.url, embedder=WordEmbedder()) as db:
        yield db


def types(mem):
    return [event.type for event in mem.changes()]


def test_a_read_takes_one_round_trip_and_a_write_two(url, proxy):
    with memdb.connect(proxy.url, embedder=WordEmbedder(), pool_size=1) as db:
        mem = db.scope("acme")
        for call, trips in [(lambda: mem.remember("tea"), 2), (lambda: mem.recall("tea"), 1)]:
            for _ in range(6):  # until it is prepared
                call()
            before = proxy.round_trips
            call()
            assert proxy.round_trips - before == trips


def test_a_write_happens_once_and_answers_the_same_wherever_it_is_cut(far, proxy):
    for cut in [("request", b"acme"), ("reply", b"acme"), ("request", b"COMMIT"), ("reply", b"COMMIT")]:
        mem = far.scope(f"acme {cut}")

        def cut_short(call, *arguments, cut=cut, **options):
            losses = proxy.losses
            proxy.lose(*cut)
            result = call(*arguments, **options)
            assert proxy.losses == losses + 1
            return result

        assert cut_short(mem.remember, "no key").outcome == "created"
        old = cut_short(mem.remember, "Porto", key="city", expected_id=0)
        new = cut_short(mem.remember, "Lisbon", key="city", expected_id=old.id)
        assert (old.outcome, new.outcome, new.superseded) == ("created", "superseded", old)
        assert cut_short(mem.remember, "Lisbon", key="city").outcome == "unchanged"
        assert cut_short(mem.retract, new.id) == mem.head()
        assert cut_short(mem.erase_key, "city") == 2
        assert types(mem) == ["card", "retract", "erase"]


def test_a_read_is_repeated_but_not_for_ever(far, proxy, monkeypatch):
    monkeypatch.setattr("memdb.client.connections.sync.store.HEALING_PAUSES", (0, 0))
    mem = far.scope("acme")
    mem.remember("tea")
    proxy.lose("reply", b"acme", times=2)
    assert texts(mem.search("tea")) == ["tea"]
    proxy.lose("request", b"acme", times=3)
    with pytest.raises(memdb.ConnectionFailedError, match="nothing was written"):
        mem.remember("coffee")
    assert texts(mem.effective()) == ["tea"]


def test_a_commit_that_arrives_late_is_waited_for(far, proxy, sql):
    asked = "select from pg_stat_activity where query like '%pg_xact_status%' and pid <> pg_backend_pid()"
    proxy.lose("delay", b"COMMIT", then=lambda: wait_until(lambda: sql.execute(asked).rowcount))
    card = far.scope("acme").remember("once")
    assert list(far.scope("acme").effective()) == [card]


@pytest.mark.parametrize("pipelined", [True, False])
def test_a_client_that_is_cut_off_before_its_commit_does_not_keep_the_lock(far, proxy, monkeypatch, pipelined):
    mark = commit_outcome.MARK.sql.replace("20s", "300ms")
    if not pipelined:  # as on an older server
        mark = mark.replace("170000", "990000")
        monkeypatch.setattr(runner.PipelinedRunner, "suits", lambda connection: False)
    monkeypatch.setattr(runner, "MARK", replace(commit_outcome.MARK, sql=mark))
    written = threading.Event()
    proxy.lose("delay", b"COMMIT", then=written.wait)  # The server sees neither a COMMIT nor a hang-up.
    card = far.scope("acme").remember("once")
    written.set()
    assert (list(far.scope("acme").effective()), proxy.losses) == ([card], 1)


@pytest.mark.parametrize("kind", ["url", "pool", "engine"])
def test_every_connection_may_drop_and_a_commits_reply_be_lost(proxy, kind):
    with ExitStack() as stack:
        target = proxy.url
        if kind == "pool":
            target = stack.enter_context(ConnectionPool(proxy.url, min_size=6))
        elif kind == "engine":
            target = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(proxy.url), pool_size=6)
            stack.callback(target.dispose)
        db = stack.enter_context(memdb.connect(target, embedder=None))
        with ExitStack() as held:
            for _ in range(6):
                held.enter_context(db.transaction())
        proxy.hang_up()
        db.scope("acme").remember("healed")
        proxy.lose("reply", b"COMMIT")
        db.scope("acme").remember("once")
        assert (texts(db.scope("acme").effective()), proxy.losses) == (["healed", "once"], 1)


def test_a_transaction_heals_at_its_start_and_learns_its_fate(far, proxy):
    def write(text):
        with far.transaction() as together:
            together.scope("acme").remember(text)
            together.scope("other").remember(text)

    proxy.hang_up()
    write("healed")
    proxy.lose("reply", b"COMMIT")
    write("committed")
    for cut in (b"other", b"COMMIT"):
        proxy.lose("request", cut)
        with pytest.raises(memdb.ConnectionFailedError):
            write("rolled back")
    assert [texts(far.scope(name).effective()) for name in ("acme", "other")] == [["healed", "committed"]] * 2


def test_a_fate_that_cannot_be_learnt_is_called_unknown(far, proxy, plain, monkeypatch):
    with psycopg.connect(proxy.url, autocommit=True) as lent:
        mem = memdb.connect(lent, embedder=None).scope("acme")
        proxy.lose("reply", b"COMMIT")
        with pytest.raises(memdb.UnknownFateError, match=r"(?s)no other connection.*idempotency_key"):
            mem.remember("lent")

    monkeypatch.setattr(commit_outcome, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(far._store.source._pools.get(), "timeout", 0.2)
    proxy.lose("reply", b"COMMIT", then=lambda: setattr(proxy, "refuses", True))
    with pytest.raises(memdb.UnknownFateError, match="connection failed"):
        far.scope("acme").remember("outage")
    assert texts(plain.effective()) == ["lent", "outage"]

    monkeypatch.undo()
    with ThreadPoolExecutor(1) as pool:  # A call that is made during the outage waits for its end.
        waiting = pool.submit(far.scope("acme").head)
        wait_until(lambda: far._store.source._pools.get().get_stats()["requests_waiting"])
        proxy.refuses = False
        assert waiting.result() == plain.head()


def test_after_a_crash_a_transactions_id_is_not_believed(db, mem, sql, guest):
    db.grant_access(guest.role, "acme", "write")
    with sql.transaction():
        sql.execute("select memdb.remember('acme', 'kept')")
        kept = commit_outcome.MARK.read(sql.execute(commit_outcome.MARK.sql).fetchone()._asdict())
    with sql.transaction(force_rollback=True):
        sql.execute("select memdb.remember('acme', 'lost')")
        lost = commit_outcome.MARK.read(sql.execute(commit_outcome.MARK.sql).fetchone()._asdict())
    mem.remember("later")

    def after_a_crash(mark, **changes):
        with memdb.connect(guest.url, embedder=None) as tenant:
            return commit_outcome.has_committed(mark._replace(era="0", **changes), tenant._store.read)

    assert after_a_crash(kept)
    assert not after_a_crash(lost, xid=kept.xid)  # Its id went to a transaction that committed,
    assert not after_a_crash(lost, xid=str(int(lost.xid) + 10**6))  # or has yet to be handed out again.
    with pytest.raises(memdb.UnknownFateError, match="crashed"):
        after_a_crash(kept, event=None)


def test_asyncio_heals_alike_and_logs_no_secret(proxy, caplog):
    async def story():
        async with memdb.connect_async(psycopg.conninfo.make_conninfo(proxy.url, password="test"), embedder=None) as db:
            mem = db.scope("private-scope")
            proxy.hang_up()
            assert await mem.head() == 0
            proxy.lose("reply", b"COMMIT")
            assert (await mem.remember("private text", key="private-key")).outcome == "created"
            assert len(await mem.changes()) == 1

    caplog.set_level(logging.DEBUG, "memdb")
    asyncio.run(story())
    ours = [(record.levelname, record.getMessage()) for record in caplog.records if record.name == "memdb"]
    assert [level for level, _ in ours if level != "DEBUG"] == ["WARNING", "WARNING", "INFO"]
    assert "private" not in caplog.text
    assert "password" not in caplog.text


@pytest.mark.parametrize("lent", [False, True])
def test_a_cancelled_call_returns_its_connection_and_writes_nothing(url, sql, lent):
    async def story(holder):
        async with (
            await psycopg.AsyncConnection.connect(url, autocommit=True) as connection,
            memdb.connect_async(connection if lent else url, embedder=None, pool_size=1) as db,
        ):
            mem = db.scope("acme")
            blocked = asyncio.create_task(mem.remember("cancelled"))
            await asyncio.to_thread(wait_until, lambda: sql.execute(WAITING).rowcount)
            queued = asyncio.create_task(mem.remember("queued"))
            await asyncio.sleep(0)
            for task in (queued, blocked):
                task.cancel()
                with pytest.raises(asyncio.CancelledError):
                    await task
            assert await mem.head() == 0
            holder.commit()
            assert texts([card async for card in mem.effective()]) == ["holder"]

            for turns in range(0, 40, 2):  # at every point of a call
                task = asyncio.create_task(mem.remember("maybe"))
                for _ in range(turns):
                    await asyncio.sleep(0 if turns < 20 else 0.0002)
                task.cancel()
                await asyncio.wait([task])
                assert task.cancelled() or task.result()
                card = await mem.remember("after")
                assert sql.execute("select memdb.head('acme')").fetchone().head == card.id

    with psycopg.connect(url) as holder:
        holder.execute("select memdb.remember('acme', 'holder')")
        asyncio.run(story(holder))


def test_no_model_runs_on_the_event_loop(url, sql):
    threads = {}

    class Model(WordEmbedder):
        def embed_query(self, text):
            threads.setdefault("embedder", set()).add(threading.current_thread())
            return super().embed_query(text)

        def scores(self, query, texts):
            threads.setdefault("reranker", set()).add(threading.current_thread())
            return [1.0] * len(texts)

        def select(self, task, wording, texts):
            threads.setdefault("judge", set()).add(threading.current_thread())
            return []

    async def story():
        async with memdb.connect_async(url, embedder=Model()) as db:
            mem = db.scope("acme")
            await mem.remember("tea", find_similar=True)
            await mem.embed()
            await mem.recall("tea", rerank=Model())
            await mem.sift("drinks", judge=Model())
            await db.preflight()

    sql.execute("select memdb.remember('acme', 'from SQL')")
    asyncio.run(story())
    assert threads.keys() == {"embedder", "reranker", "judge"}
    assert threading.current_thread() not in set().union(*threads.values())
