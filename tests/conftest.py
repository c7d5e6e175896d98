"""Every test runs on a real PostgreSQL, as an ordinary role, in a database cloned from a migrated one.

The server is an embedded one in a temporary folder, or $MEMDB_TEST_URL: a superuser's address on a scratch server.
If that is a Citus coordinator, each database is distributed over all its workers but the last, which is kept spare.

$MEMDB_TEST_POSTGRES is the embedded server's major version. $MEMDB_TEST_EXTENSIONS is the extensions' schema: by
default one off the search path, as managed services have it; `public` is the other usual layout.
"""

import os
import subprocess
import sys
import uuid
from contextlib import suppress
from types import SimpleNamespace

import psycopg
import pytest
from hypothesis import settings
from psycopg.conninfo import make_conninfo
from psycopg.rows import namedtuple_row

import memdb
from memdb.server import EmbeddedServer
from memdb.server.programs import DEFAULT_MAJOR
from tests.support import WordEmbedder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

EXTENSIONS = os.environ.get("MEMDB_TEST_EXTENSIONS") or "extensions"
MAJOR = int(os.environ.get("MEMDB_TEST_POSTGRES") or DEFAULT_MAJOR)


class Server:
    def __init__(self, admin_url):
        self.admin_url = admin_url
        self.role = f"memdb_test_{uuid.uuid4().hex[:8]}"
        self.databases = []
        self.workers = self._citus_workers()
        self.nodes = [{}, *self.workers]
        self.admin(f"create role {self.role} login password 'test'")

    def _citus_workers(self):
        with psycopg.connect(self.admin_url) as connection:
            if not connection.execute("select from pg_extension where extname = 'citus'").rowcount:
                return []
            nodes = connection.execute("select nodename, nodeport from pg_dist_node where groupid > 0 order by 1, 2")
            return [{"host": host, "port": port} for host, port in nodes]

    def admin(self, sql, url=None, **node):
        database = {"dbname": psycopg.conninfo.conninfo_to_dict(url)["dbname"]} if url else {}
        with psycopg.connect(make_conninfo(self.admin_url, **database, **node), autocommit=True) as connection:
            connection.execute(sql)

    def create_database(self, options="template template0", extensions=EXTENSIONS):
        name = f"{self.role}_{uuid.uuid4().hex[:8]}"
        self.databases.append(name)
        url = make_conninfo(self.admin_url, dbname=name, user=self.role, password="test")
        for node in self.nodes:
            self.admin(f"create database {name} owner {self.role} {options}", **node)
        if self.workers:
            self._form_cluster(name, url)
        if extensions:
            self.admin(
                f"create schema if not exists {extensions}; grant usage on schema {extensions} to public;"
                f"create extension vector schema {extensions}; create extension pg_trgm schema {extensions}",
                url,
            )
        return url

    def _form_cluster(self, name, url):
        for node in self.nodes:
            self.admin("create extension citus", url, **node)
        self.admin("select citus_set_coordinator_host(host(inet_server_addr()), inet_server_port())", url)
        for worker in self.workers[:-1]:
            self.admin("select citus_add_node('{host}', {port})".format(**worker), url)
        self.admin(f"alter database {name} set citus.shard_count = 6", url)
        # Citus tracks roles in each database, and only a superuser can make one known to it.
        self.admin(
            f"create table t (); alter table t owner to {self.role}; select create_reference_table('t'); drop table t",
            url,
        )

    def create_store(self, distribute=True):
        """A database with memdb in it: a clone of the first, except that Citus cannot clone."""
        if self.databases and not self.workers:
            return self.create_database(f"template {self.databases[0]}", extensions=None)
        url = self.create_database()
        with memdb.connect(url, embedder=None) as db:
            db.migrate(distribute=distribute and bool(self.workers))
        return url

    def drop_databases(self, keep=0):
        while len(self.databases) > keep:
            name = self.databases.pop()
            for node in self.nodes:
                self.admin(f"drop database if exists {name} with (force)", **node)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("MEMDB_") and not name.startswith("MEMDB_TEST_")]:
            patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command would compile memdb anew
        patch.setenv("MEMDB_HOME", str(tmp_path_factory.mktemp("home")))
        embedded = None if os.environ.get("MEMDB_TEST_URL") else EmbeddedServer(major=MAJOR)
        if embedded:
            embedded.start()
        server = Server(embedded.url("postgres") if embedded else os.environ["MEMDB_TEST_URL"])
        if embedded:
            server.admin("alter system set fsync = off")
            server.admin("select pg_reload_conf()")
        try:
            server.create_store()
            yield server
            server.drop_databases()
            server.admin(f"drop role {server.role}")
        finally:
            EmbeddedServer().stop()


@pytest.fixture(autouse=True)
def _drop_databases(server):
    kept = len(server.databases)
    yield
    server.drop_databases(keep=kept)


@pytest.fixture
def url(server):
    return server.create_store()


@pytest.fixture
def guest(server, url):
    """A role other than the owner, with no rights yet, and its address of the store."""
    role = f"Guest {uuid.uuid4().hex[:8]}"
    server.admin(f"""create role "{role}" login password 'test'""")
    yield SimpleNamespace(role=role, url=make_conninfo(url, user=role))
    with suppress(psycopg.errors.UndefinedObject):
        server.admin(f'drop owned by "{role}"; drop role "{role}"', url)


@pytest.fixture
def one_server(server):
    if server.workers:
        pytest.skip("it holds for a store that is not distributed")


@pytest.fixture
def bare_url(server):
    """A database with the extensions, and no memdb yet."""
    return server.create_database()


@pytest.fixture
def db(url):
    with memdb.connect(url, embedder=WordEmbedder()) as db:
        yield db


@pytest.fixture
def mem(db):
    return db.scope("acme")


@pytest.fixture
def real(url):
    """A scope with the default model."""
    with memdb.connect(url) as db:
        yield db.scope("acme")


@pytest.fixture
def plain(url):
    """A scope with no embedder."""
    with memdb.connect(url, embedder=None) as db:
        yield db.scope("acme")


@pytest.fixture
def sql(url):
    with psycopg.connect(url, autocommit=True, row_factory=namedtuple_row) as connection:
        yield connection


@pytest.fixture
def sql_with_vector(sql):
    """For SQL that names pgvector's type, as a user would who has it on the search path."""
    sql.execute(f"set search_path = public, {EXTENSIONS}")
    return sql


@pytest.fixture
def cli(url):
    def run(*arguments, status=0, stdin=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "memdb", *map(str, arguments)],
            env=os.environ | {"MEMDB_URL": url, "MEMDB_EMBEDDER": "none", "COLUMNS": "120"} | environment,
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
