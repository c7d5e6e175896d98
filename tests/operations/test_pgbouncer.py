"""Through PgBouncer in transaction mode, with two server connections for all clients."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import memdb
from memdb.server.account import Account
from tests.support import WordEmbedder, texts, wait_until

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")

pytestmark = [
    pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed"),
    pytest.mark.usefixtures("one_server"),
]


@pytest.fixture(scope="module")
def pooled(server):
    """Turns a database's address into its address at the pooler."""
    with psycopg.connect(server.admin_url) as connection:
        host, port = connection.info.host, connection.info.port
    account = Account.for_server()
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        os.chown(folder, account.uid, account.gid)
        (folder / "users").write_text(f'"{server.role}" "test"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host={host} port={port}\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\n"
            f"auth_type = trust\nauth_file = {folder}/users\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        for file in folder.iterdir():
            os.chown(file, account.uid, account.gid)
        with subprocess.Popen([PGBOUNCER, "--quiet", folder / "ini"], **account.process_options()) as pooler:
            try:
                wait_until((folder / ".s.PGSQL.6432").exists)
                yield lambda url: make_conninfo(url, host=name, port=6432)
            finally:
                pooler.kill()


def on_both_servers(url, query):
    with psycopg.connect(url) as one, psycopg.connect(url) as other:
        return [connection.execute(query).fetchall() for connection in (one, other)]


def test_clients_share_two_connections_and_leave_nothing_on_them(url, pooled):
    url = pooled(url)
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url))
    state = """
        select name, setting from pg_settings where source = 'session'
            and name not in ('application_name', 'client_encoding')
        union all select name, statement from pg_prepared_statements
        union all select locktype, mode from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()
        union all select 'appended', note from current_setting('memdb.appended', true) note where note <> ''
    """

    def converse(name, target):
        with memdb.connect(target, embedder=WordEmbedder()) as db:
            mem = db.scope(name)
            for turn in range(25):
                mem.remember(f"{name} said word{turn}", key="last")
                assert texts(mem.recall(f"{name} said").hits) == [f"{name} said word{turn}"]
            with pytest.raises(memdb.NotFoundError):
                mem.retract(10**9)
            with db.transaction() as together:
                together.scope(name).forget("last")
            assert mem.erase_scope() == 25

    async def converse_async():
        async with memdb.connect_async(url, embedder=None) as db:
            await asyncio.gather(*(db.scope("async").remember("x") for _ in range(25)))
            assert len(await db.scope("async").changes()) == 25

    with psycopg.connect(url, autocommit=True) as lent, ThreadPoolExecutor(4) as pool:
        talks = [pool.submit(converse, *client) for client in [("url", url), ("engine", engine), ("lent", lent)]]
        for talk in [*talks, pool.submit(asyncio.run, converse_async())]:
            talk.result()
    engine.dispose()
    with memdb.connect(url, embedder=WordEmbedder()) as db:
        assert db.preflight().ok
        db.maintain(quantize=False)
    assert on_both_servers(url, state) == [[], []]


def test_a_direct_connection_still_prepares(sql):
    mem = memdb.connect(sql, embedder=None).scope("acme")
    for _ in range(7):
        mem.head()
    assert sql.execute("select from pg_prepared_statements where statement like '%memdb.head%'").rowcount == 1


def test_writes_happen_once_while_the_server_drops_the_pooler(server, url, pooled, monkeypatch):
    monkeypatch.setattr("memdb.client.connections.sync.store.HEALING_PAUSES", [0] * 20)
    name = conninfo_to_dict(url)["dbname"]
    drop = f"""
        select pg_sleep(random() * 0.02);
        select pg_terminate_backend(pid) from pg_stat_activity where datname = '{name}' and query <> ''
    """
    words = [f"word{turn}" for turn in range(15)]
    with (
        psycopg.connect(server.admin_url, autocommit=True) as admin,
        memdb.connect(pooled(url), embedder=None) as db,
        ThreadPoolExecutor(1) as pool,
    ):
        for word in words:
            dropping = pool.submit(admin.execute, drop)
            assert db.scope("acme").remember(word).outcome == "created"
            dropping.result()
        assert texts(db.scope("acme").effective()) == words


def test_a_migration_that_fails_strands_no_lock(bare_url, pooled):
    url = pooled(bare_url)
    waiting = "select from pg_locks where locktype = 'advisory' and not granted"
    with (
        psycopg.connect(bare_url, autocommit=True) as observer,
        psycopg.connect(url) as failing,
        memdb.connect(url, embedder=None) as db,
        ThreadPoolExecutor(1) as pool,
    ):
        memdb.connect(failing, embedder=None).migrate()
        second = pool.submit(db.migrate)
        wait_until(lambda: observer.execute(waiting).rowcount)
        failing.close()
        second.result()
        assert db.preflight().ok
        held = "select from pg_locks l join pg_database d on d.oid = l.database and datname = current_database()"
        assert not observer.execute(f"{held} where locktype = 'advisory'").rowcount
