"""The examples for other languages. test_migrations.py runs the host application."""

import os
import shutil
import subprocess
from urllib.parse import quote, urlencode

import pytest
from psycopg.conninfo import conninfo_to_dict

from memdb.server import EmbeddedServer
from tests.support import ROOT

ANSWERS = ["Now: Anna lives in Lisbon", "In 2021: Anna lives in Porto"]


def output(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", timeout=300, **options).splitlines()


def test_psql(url, sql):
    command = [EmbeddedServer().program("psql"), url, "-XqAt", "-f", ROOT / "examples/psql/memory.sql"]
    assert output(*command) == [
        *ANSWERS,
        "Known at first: Anna lives in Porto",
        "Where does Anna live? Anna lives in Lisbon",
        "Where does Boris live? I do not know",
    ]
    sql.execute("select memdb.set_threshold('psql-example', 9)")
    assert "Where does Anna live? I do not know" in output(*command)


@pytest.mark.skipif(not (shutil.which("node") and shutil.which("npm")), reason="Node.js is not installed")
def test_node(url, tmp_path):
    shutil.copytree(ROOT / "examples/node", tmp_path, dirs_exist_ok=True)
    output("npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", cwd=tmp_path)
    settings = conninfo_to_dict(url)
    address = f"postgresql:///{quote(settings.pop('dbname'))}?{urlencode(settings)}"
    assert output("node", "memory.mjs", cwd=tmp_path, env=os.environ | {"MEMDB_URL": address}) == [
        *ANSWERS,
        "Boris: I do not know",
        "Not written: the fact has changed",
    ]


def test_every_public_object_has_a_comment_for_psql_to_show(sql):
    uncommented = sql.execute("""
        select proname from pg_proc
        where pronamespace = 'memdb'::regnamespace and proname !~ '^_' and obj_description(oid, 'pg_proc') is null
        union all
        select relname from pg_class
        where relnamespace = 'memdb'::regnamespace and relname !~ '^_'
          and (relkind in ('v', 'c') or relname in ('cards', 'tombstones'))
          and coalesce(obj_description(oid, 'pg_class'), obj_description(reltype, 'pg_type')) is null
    """)
    assert uncommented.fetchall() == []
