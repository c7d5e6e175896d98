"""Nothing waits that need not: not a reader behind writers, a transaction for itself, or a call on a dead server."""

import asyncio
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import make_conninfo
from psycopg_pool import ConnectionPool

import memdb
from memdb.server import EmbeddedServer
from tests.support import texts, wait_until

pytestmark = pytest.mark.usefixtures("one_server")

WAITING = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"


@pytest.mark.parametrize("lent", [False, True])
def test_the_writers_of_a_locked_scope_hold_up_no_other_call(url, sql, lent):
    with (
        ConnectionPool(url, min_size=1, max_size=2) as pool,
        memdb.connect(pool if lent else url, embedder=None, pool_size=2) as db,
        ThreadPoolExecutor(12) as threads,
    ):
        with psycopg.connect(url) as holder:
            holder.execute("select memdb.remember('busy', 'holds the lock')")
            writers = [threads.submit(db.scope("busy").remember, f"note {n}") for n in range(12)]
            wait_until(lambda: sql.execute(WAITING).rowcount)
            db.scope("other").remember("free", key="k")
            assert (db.scope("other").get("k").text, db.scope("busy").head()) == ("free", 0)
            assert not any(writer.done() for writer in writers)
        assert len({writer.result().id for writer in writers}) == 12


def test_reads_go_on_while_every_writers_connection_waits(url, sql):
    async def story(holder):
        async with memdb.connect_async(url, embedder=None, pool_size=2) as db:

            async def write(name):
                async with db.transaction() as together:
                    await together.scope(name).remember("note")

            writers = asyncio.gather(*map(write, "abcde"))
            await asyncio.to_thread(wait_until, lambda: sql.execute(WAITING).rowcount == 2)
            assert await db.scope("a").search("note") == []
            assert await db.scope("a").documents.match("note") == []
            assert (await db.scopes(), (await db.stats("a"))[0].cards) == ([], 0)
            holder.commit()
            await writers

    with psycopg.connect(url) as holder:
        holder.execute("select memdb.remember(s, 'holds the lock') from unnest('{a,b,c,d,e}'::text[]) s")
        asyncio.run(story(holder))


def test_writers_who_wait_together_time_out_together(url):
    async def story():
        async with memdb.connect_async(make_conninfo(url, options="-c lock_timeout=300"), embedder=None) as db:
            return await asyncio.gather(*(db.scope("busy").remember("note") for _ in range(10)), return_exceptions=True)

    with psycopg.connect(url) as holder:
        holder.execute("select memdb.remember('busy', 'holds the lock')")
        errors = asyncio.run(story())
    assert [type(error) for error in errors] == [memdb.LockTimeoutError] * 10
    assert sum(error.__cause__ is not None for error in errors) == 1  # Only one of them went to the server.


def test_flush_joins_the_transaction_that_holds_the_scope(db, mem):
    card = mem.remember("bees")
    for flushes_outside in (False, True):
        assert mem.recall("bees")
        with db.transaction() as together:
            together.scope("acme").remember("wasps")
            (db if flushes_outside else together).flush()
    assert mem.status(card).uses == 2


def test_a_closed_database_says_so(url):
    with memdb.connect(url, embedder=None) as db:
        mem = db.scope("acme")
        with db.transaction() as together:
            together.close()  # which is not its to do
        mem.head()
    for call in (mem.head, mem.erase_scope, db.flush, db.maintain, db.preflight, db.migrate):
        with pytest.raises(memdb.ConnectionFailedError, match="this database is closed"):
            call()
    db.close()


def test_the_embedded_server_is_started_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMDB_HOME", str(tmp_path))
    server = EmbeddedServer()
    try:
        with memdb.connect(embedder=None, reinforce=False) as db:
            db.scope("acme").remember("one")
            server.stop()
            db.scope("acme").remember("two")
            os.kill(server.process_id(), signal.SIGQUIT)
            wait_until(lambda: not server.is_running())
            assert texts(db.scope("acme").effective()) == ["one", "two"]
    finally:
        server.stop()
