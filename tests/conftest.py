"""Every test runs on a real PostgreSQL, as an ordinary role, in a database cloned from a migrated one.

The server is an embedded one in a temporary folder, or $MEMDB_TEST_URL: a superuser's address on a scratch server.
If that is a Citus coordinator, each database is distributed over all its workers but the last, which is kept spare.

$MEMDB_TEST_POSTGRES is the embedded server's major version. $MEMDB_TEST_EXTENSIONS is the extensions' schema: by
default one off the search path, as managed services have it; `public` is the other usual layout.
"""

import os
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from types import SimpleNamespace

import psycopg
import pytest
from hypothesis import settings
from psycopg.conninfo import make_conninfo
from psycopg.rows import namedtuple_row
from pytest_postgresql.janitor import DatabaseJanitor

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
        self.template = None
        self.workers = self._citus_workers()
        self.nodes = [{}, *self.workers]
        with psycopg.connect(admin_url, autocommit=True) as connection:
            connection.execute(f"create role {self.role} login password 'test'")
            self.login = {name: getattr(connection.info, name) for name in ("host", "port", "user", "password")}
            self.maintenance_dbname = connection.info.dbname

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

    def janitors(self, name, template=None):
        common = {"dbname": name, "template_dbname": template, "maintenance_dbname": self.maintenance_dbname}
        return [DatabaseJanitor(**self.login | node, **common) for node in self.nodes]

    def create_database(self, template="template0", extensions=EXTENSIONS, locale=None):
        name = f"{self.role}_{uuid.uuid4().hex[:8]}"
        self.databases.append(name)
        for node, janitor in zip(self.nodes, self.janitors(name, template), strict=True):
            if locale:  # which a janitor cannot choose
                self.admin(f"create database {name} template {template} {locale}", **node)
            else:
                janitor.init()
        return self.hand_over(name, extensions)

    def hand_over(self, name, extensions=EXTENSIONS):
        """Give a new database to the ordinary role, and return that role's address of it."""
        url = make_conninfo(self.admin_url, dbname=name, user=self.role, password="test")
        for node in self.nodes:
            self.admin(f"alter database {name} owner to {self.role}", **node)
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
        """A database with memdb in it: a clone of the template, except that Citus cannot clone."""
        if self.template:
            return self.create_database(self.template, extensions=None)
        return self.migrate(self.create_database(), distribute)

    def migrate(self, url, distribute=False):
        with memdb.connect(url, embedder=None) as db:
            db.migrate(distribute=distribute and bool(self.workers))
        return url

    def drop_databases(self, keep=0):
        while len(self.databases) > keep:
            for janitor in self.janitors(self.databases.pop()):
                janitor.drop()


@pytest.fixture(scope="session")
def bare_server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as runtime:
        for name in [name for name in os.environ if name.startswith("MEMDB_") and not name.startswith("MEMDB_TEST_")]:
            patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command would compile memdb anew
        patch.setenv("MEMDB_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_RUNTIME_DIR", runtime)  # The warm process of the commands stops when this goes.
        embedded = None if os.environ.get("MEMDB_TEST_URL") else EmbeddedServer(major=MAJOR)
        if embedded:
            embedded.start()
        server = Server(embedded.url("postgres") if embedded else os.environ["MEMDB_TEST_URL"])
        if embedded:
            server.admin("alter system set fsync = off")
            server.admin("select pg_reload_conf()")
        try:
            if os.environ.get("MEMDB_TEST_CITUS") and len(server.workers) < 3:
                pytest.exit("MEMDB_TEST_URL must name a Citus coordinator with three workers")
            yield server
            server.admin(f"drop role {server.role}")
        finally:
            EmbeddedServer().stop()


@pytest.fixture(scope="session")
def server(bare_server, request):
    if not bare_server.workers:
        # pytest-postgresql makes and drops the template. It reads the address from options, and ours is known only now.
        address = bare_server.login | {"dbname": bare_server.role, "maintenance_dbname": bare_server.maintenance_dbname}
        for name, value in address.items():
            setattr(request.config.option, f"postgresql_{name}", value)
        bare_server.template = request.getfixturevalue("postgresql_noproc").template_dbname
        # It is a copy of template1, which may have the extensions in another schema than is wanted.
        bare_server.admin("drop extension if exists vector, pg_trgm", make_conninfo(dbname=bare_server.template))
        bare_server.migrate(bare_server.hand_over(bare_server.template))
    yield bare_server
    bare_server.drop_databases()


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
