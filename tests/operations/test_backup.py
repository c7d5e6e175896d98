import subprocess

import numpy as np
import psycopg
import pytest

import memdb
from memdb.server import EmbeddedServer
from memdb.server.backup import backup, restore
from tests.conftest import MAJOR
from tests.support import texts

YEARS = [None, "2001-06-01", "2002-06-01", "2003-06-01"]
VECTORS = np.random.default_rng(0).normal(size=(2010, 4))


def fill(db):
    mem = db.scope("acme")
    versions = [
        mem.remember(f"Иван живёт в доме {year}", key="home", valid_from=f"{year}-01-01", embedding=VECTORS[year])
        for year in (2001, 2003, 2002)
    ]
    note = mem.remember("Иван любит дом", idempotency_key="once", embedding=VECTORS[0])
    mem.link(note, versions[0])
    mem.remember("Иван и дом", kind="insight", sources=[note.id])
    mem.retract(versions[1].id, at="2003-03-01", reason="ошибка")
    mem.erase_card(versions[2].id)
    mem.forget("home")
    db.scope("large").remember_many({"text": "x", "embedding": vector} for vector in VECTORS)


def answers(db):
    mem = db.scope("acme")
    reads = [
        [vars(card) for card in [*mem.effective(**clocks), *mem.search("дом", embedding=VECTORS[1], **clocks)]]
        for pin in [event.id for event in mem.changes()]
        for as_of in YEARS
        for clocks in [{"as_of": as_of, "max_event_id": pin}]
    ]
    nearest = [db.scope("large").search("", embedding=vector, k=1)[0].id for vector in VECTORS[:10]]
    return reads, nearest, [vars(event) for event in mem.changes()]


@pytest.mark.usefixtures("one_server")
def test_an_ordinary_role_dumps_and_restores_a_store_with_its_graphs(server, url, guest, tmp_path):
    def run(program, *arguments):
        subprocess.run([EmbeddedServer(major=MAJOR).program(program), *arguments], check=True)

    copy_url = server.create_database()
    with memdb.connect(url, embedder=None) as db:
        fill(db)
        db.grant_access(guest.role, "acme")
        run("pg_dump", "--dbname", url, "--schema=memdb", "--format=custom", "--file", tmp_path / "dump")
        run("pg_restore", "--dbname", copy_url, "--no-owner", "--single-transaction", tmp_path / "dump")
        expected, head = answers(db), db.scope("large").head()

    with memdb.connect(copy_url, embedder=None) as copy, psycopg.connect(copy_url) as sql:
        assert sql.execute("select memdb._has_hnsw(), current_setting('is_superuser')").fetchone() == (True, "off")
        assert answers(copy) == expected
        mem = copy.scope("acme")
        assert mem.remember("Иван любит дом", idempotency_key="once").outcome == "unchanged"
        assert mem.remember("Иван переехал", key="home", embedding=VECTORS[5]).id > head
        new = copy.scope("large").remember("new", embedding=[1, 2, 3, 4])
        assert copy.scope("large").search("", embedding=[1, 2, 3, 4], k=1) == [new]
        assert copy.verify("acme").ok
        with pytest.raises(psycopg.DatabaseError, match="append-only"):
            sql.execute("delete from memdb.cards")

    with psycopg.connect(copy_url, user=guest.role) as tenant:
        assert tenant.execute("select scope from memdb.scopes() union select scope from memdb.cards").fetchall() == [
            ("acme",)
        ]
    server.drop_databases(keep=len(server.databases) - 1)  # It names the guest, who is about to be dropped.


@pytest.fixture
def embedded(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMDB_HOME", str(tmp_path / "home"))
    server = EmbeddedServer(major=MAJOR)
    yield server
    server.stop()


def test_the_embedded_database_is_replaced_only_by_a_whole_backup(embedded, tmp_path, cli):
    good, bad = tmp_path / "good.dump", tmp_path / "bad.dump"
    with pytest.raises(memdb.ServerError, match="no database in"):
        backup(embedded, good)

    embedded.start()
    backup(embedded, bad)  # before it has a store
    storeless = bad.read_bytes()
    with memdb.connect(embedder=None) as db:
        mem = db.scope("acme")
        mem.remember("saved")
        cli("server", "backup", good)
        assert good.stat().st_mode & 0o077 == 0
        mem.remember("newer")

        for content, cause in [
            (b"a text file", "magic string"),
            (good.read_bytes()[:-20], "end of file"),
            (storeless, "no memdb"),
        ]:
            bad.write_bytes(content)
            with pytest.raises(memdb.ServerError, match=f"(?s){cause}.*as it was"):
                restore(embedded, bad)
        cli("server", "restore", good, stdin="n\n", status=1)
        assert texts(mem.effective()) == ["saved", "newer"]

        restore(embedded, good)
        mem.remember("after")  # through a client that was connected all along
        assert texts(mem.effective()) == ["saved", "after"]
    with psycopg.connect(embedded.url()) as connection:
        assert connection.execute("select from pg_database where datname like 'memdb%'").rowcount == 1
    assert {file.name for file in tmp_path.iterdir()} == {"home", "good.dump", "bad.dump"}
