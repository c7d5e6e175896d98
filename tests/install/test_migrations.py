import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from alembic.script import ScriptDirectory

import memdb
from memdb.schema import revision, sources
from memdb.server import EmbeddedServer
from tests.support import ROOT, WordEmbedder, texts

HOST = ROOT / "examples/shop"


def alembic(folder, url, *arguments):
    command = [sys.executable, "-m", "alembic", *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | {"MEMDB_URL": url}, capture_output=True, encoding="utf-8"
    )


def run_script(url, script):
    subprocess.run(
        [EmbeddedServer().program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", url], input=script.encode(), check=True
    )


def works(url):
    with memdb.connect(url, embedder=WordEmbedder()) as db:
        return db.preflight().ok


def test_the_code_knows_every_revision():
    scripts = ScriptDirectory(revision.source_folder("migrations"))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == revision.REVISIONS


def test_the_previous_client_is_served():
    assert revision.OLDEST_CLIENT in revision.REVISIONS
    assert max(revision.REVISIONS[-2], "0002") >= revision.OLDEST_CLIENT  # Those of 0001 refuse any other.


def test_the_installer_knows_every_function(sql):
    installed = sql.execute("select proname from pg_proc where pronamespace = 'memdb'::regnamespace").fetchall()
    assert sorted(name for (name,) in installed) == sorted([*sources.headings(), "_distance", "_oversampling"])


def test_another_database_is_migrated_only_when_told(bare_url):
    with memdb.connect(bare_url, embedder=None) as db:
        with pytest.raises(memdb.SchemaError, match="memdb migrate"):
            db.scope("acme").remember("x")
        db.migrate()
        db.scope("acme").remember("kept")
        db.migrate()
        assert texts(db.scope("acme").search("kept")) == ["kept"]


def test_racing_installs_are_safe(bare_url):
    with memdb.connect(bare_url, embedder=None) as db, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: db.migrate(), range(4)))
    assert works(bare_url)


def test_a_newer_schema_is_refused_once_it_no_longer_serves_this_client(db, url, sql):
    sql.execute("update memdb.alembic_version set version_num = '9999'")
    sql.execute("update memdb.schema_state set revision = '9999', oldest_client = '9998'")
    for call in (lambda: memdb.connect(url), db.migrate):
        with pytest.raises(memdb.SchemaError, match="9999, newer"):
            call()


def test_an_upgrade_passes_under_a_users_views(db, sql):
    sql.execute(
        "create view mine as select text from memdb.effective('acme') union select text from memdb.search('acme', 'x')"
    )
    db.migrate()
    db.scope("acme").remember("x")
    assert sql.execute("table mine").fetchall() == [("x",)]


def test_the_script_for_a_dba(cli, bare_url):
    run_script(bare_url, cli("migrate", "--sql").stdout)
    run_script(bare_url, cli("migrate", "--sql", "--from", revision.HEAD).stdout)
    assert works(bare_url)


def test_alembic_in_the_checkout(bare_url):
    assert alembic(ROOT, bare_url, "upgrade", "head").returncode == 0
    assert revision.HEAD in alembic(ROOT, bare_url, "current").stdout
    assert works(bare_url)


def test_a_hosts_revision_installs_it_and_is_unharmed(bare_url, monkeypatch, capsys):
    monkeypatch.setenv("MEMDB_URL", bare_url)
    monkeypatch.setenv("MEMDB_EMBEDDER", "none")
    with psycopg.connect(bare_url, autocommit=True) as connection:
        connection.execute("create table orders ()")  # so that the revision fails after it has installed memdb
        assert "DuplicateTable" in alembic(HOST, bare_url, "upgrade", "head").stderr
        assert connection.execute("select to_regnamespace('memdb')").fetchone() == (None,)
        connection.execute("drop table orders")
    for command in (["upgrade", "head"], ["upgrade", "head"], ["check"]):
        done = alembic(HOST, bare_url, *command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert works(bare_url)

    runpy.run_path(HOST / "shop.py", run_name="__main__")["engine"].dispose()
    assert capsys.readouterr().out == "Orders: ['green tea']\nMemories: ['Ordered green tea']\n"


def test_a_hosts_offline_script_installs_it(bare_url):
    run_script(bare_url, alembic(HOST, bare_url, "upgrade", "head", "--sql").stdout)
    assert works(bare_url)


def test_extensions_may_live_off_the_search_path(server):
    url = server.create_database(extensions="extensions")
    with memdb.connect(url, embedder=None) as db:
        db.migrate()
    assert works(psycopg.conninfo.make_conninfo(url, options="-c search_path="))


@pytest.mark.parametrize(
    ("options", "extensions", "cure"),
    [
        ("locale 'C' encoding 'UTF8'", "public", "CREATE DATABASE"),
        ("locale 'C' encoding 'SQL_ASCII'", "public", "CREATE DATABASE"),
        ("", None, "CREATE EXTENSION vector"),
    ],
)
def test_an_unfit_database_is_refused_with_its_cure(server, options, extensions, cure):
    url = server.create_database(extensions=extensions, locale=options)
    with memdb.connect(url, embedder=None) as db, pytest.raises(memdb.SchemaError, match=cure):
        db.migrate()
