"""A store of each released format opens whole, and its upgrade equals a fresh install."""

import gzip
import json
import re
import subprocess
import sys

import psycopg
import pytest
from psycopg.conninfo import make_conninfo
from sqlalchemy import NullPool, create_engine

import memdb
import memdb.alembic
from memdb.schema.revision import HEAD, REVISIONS
from memdb.server import EmbeddedServer
from tests.install.test_migrations import alembic, run_script
from tools.make_fixture import FOLDER, ROOT, SCOPE, answers, digests, released

USERS_VIEW = """
    create view mine as
    select text from memdb.effective('акме') intersect select text from memdb.search('акме', 'директор')
"""


def schema_of(url):
    command = [EmbeddedServer().program("pg_dump"), "--schema=memdb", "--schema-only", url]
    return re.sub(r"(?m)^\\(un)?restrict .*\n", "", subprocess.check_output(command, encoding="utf-8")).splitlines()


def restored(server, revision):
    url = server.create_database(extensions="public")
    dump = gzip.decompress((FOLDER / f"{revision}.sql.gz").read_bytes())
    dump = dump.replace(b"SET transaction_timeout = 0;", b"")  # which PostgreSQL 15 does not have
    restore = [EmbeddedServer().program("psql"), "-Xq1", "-v", "ON_ERROR_STOP=1", url]
    subprocess.run(restore, input=dump, check=True, stdout=subprocess.DEVNULL)
    return url


@pytest.mark.usefixtures("one_server")
@pytest.mark.parametrize("revision", released())
def test_an_old_store_upgrades_under_a_users_view(server, revision):
    old, fresh = restored(server, revision), server.create_database(extensions="public")
    with psycopg.connect(old, autocommit=True) as connection, memdb.connect(fresh, embedder=None) as reference:
        connection.execute(USERS_VIEW)
        db = memdb.connect(connection, embedder=None)
        db.migrate(), reference.migrate()
        assert connection.execute("table mine").fetchall() == [("Иван работает директором",)]
        connection.execute("drop view mine")
        db.migrate()  # This removes the functions that were kept for the view.
        assert schema_of(old) == schema_of(fresh)

        mem = db.scope(SCOPE)
        assert answers(mem) == json.loads((FOLDER / f"{revision}.json").read_text(encoding="utf-8"))
        assert mem.remember("Иван на пенсии", key="ivan/job", embedding=[1, 2, 3]).outcome == "superseded"
        assert db.verify().ok


def by_script(url):
    script = subprocess.check_output([sys.executable, "-m", "memdb", "migrate", "--sql", "--from", "0001"])
    run_script(url, script.decode())


def by_alembic(url):
    done = alembic(ROOT, url, "upgrade", "head")
    assert done.returncode == 0, done.stderr


def by_a_hosts_revision(url):
    with create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(url), poolclass=NullPool
    ).begin() as bind:
        memdb.alembic.upgrade(bind)


def at_repeatable_read(url):
    with memdb.connect(
        make_conninfo(url, options=r"-c default_transaction_isolation=repeatable\ read"), embedder=None
    ) as db:
        db.migrate()


@pytest.mark.usefixtures("one_server")
@pytest.mark.parametrize("upgrade", [by_script, by_alembic, by_a_hosts_revision, at_repeatable_read])
def test_every_way_to_upgrade_rebuilds_the_text_index(server, upgrade):
    url = restored(server, "0001")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("truncate memdb.postings")
        upgrade(url)
        assert connection.execute(USERS_VIEW).execute("table mine").fetchall() == [("Иван работает директором",)]
        assert connection.execute("select from memdb.verify(%s)", [SCOPE]).rowcount == 0


def test_what_is_released_changes_only_with_a_new_revision():
    assert list(released()) in (list(REVISIONS), list(REVISIONS[:-1])), "only the newest revision may be unreleased"
    for name, recorded in released().items():
        found = digests(ROOT, name)
        assert found["revision"] == recorded["revision"], f"revision {name} is released: undo the change to its files"
        if name == HEAD:
            assert found["sql"] == recorded["sql"], "sql/ has changed, so add a revision: see docs/upgrading.md"
