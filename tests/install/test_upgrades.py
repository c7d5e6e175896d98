"""A store of each released format opens whole, and its upgrade equals a fresh install."""

import gzip
import json
import re
import subprocess

import psycopg
import pytest

import memdb
from memdb.schema import install
from memdb.schema.revision import HEAD, REVISIONS
from memdb.server import EmbeddedServer
from tools.make_fixture import FOLDER, ROOT, SCOPE, answers, digests, released

USERS_VIEW = """
    create view mine as
    select text from memdb.effective('акме') intersect select text from memdb.search('акме', 'директор')
"""


def schema_of(url):
    command = [EmbeddedServer().program("pg_dump"), "--schema=memdb", "--schema-only", url]
    return re.sub(r"(?m)^\\(un)?restrict .*\n", "", subprocess.check_output(command, encoding="utf-8")).splitlines()


@pytest.mark.usefixtures("one_server")
@pytest.mark.parametrize("revision", released())
def test_an_old_store_upgrades_under_a_users_view(server, revision):
    old, fresh = (server.create_database(extensions="public") for _ in range(2))
    dump = gzip.decompress((FOLDER / f"{revision}.sql.gz").read_bytes())
    restore = [EmbeddedServer().program("psql"), "-Xq1", "-v", "ON_ERROR_STOP=1", old]
    subprocess.run(restore, input=dump, check=True, stdout=subprocess.DEVNULL)

    with psycopg.connect(old, autocommit=True) as connection, memdb.connect(fresh, embedder=None) as reference:
        connection.execute(USERS_VIEW)
        db = memdb.connect(connection, embedder=None)
        db.migrate(), reference.migrate()
        connection.execute(install.REBUILD)
        assert schema_of(old) == schema_of(fresh)
        assert connection.execute("table mine").fetchall() == [("Иван работает директором",)]

        mem = db.scope(SCOPE)
        assert answers(mem) == json.loads((FOLDER / f"{revision}.json").read_text(encoding="utf-8"))
        assert mem.remember("Иван на пенсии", key="ivan/job", embedding=[1, 2, 3]).outcome == "superseded"
        assert db.verify().ok


def test_what_is_released_changes_only_with_a_new_revision():
    assert list(released()) in (list(REVISIONS), list(REVISIONS[:-1])), "only the newest revision may be unreleased"
    for name, recorded in released().items():
        found = digests(ROOT, name)
        assert found["revision"] == recorded["revision"], f"revision {name} is released: undo the change to its files"
        if name == HEAD:
            assert found["sql"] == recorded["sql"], "sql/ has changed, so add a revision: see docs/upgrading.md"
