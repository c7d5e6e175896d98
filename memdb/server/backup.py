"""The embedded database to a file and back, through pg_dump and pg_restore."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import IO

import psycopg
from filelock import FileLock

from memdb._failures import translated
from memdb._log import log
from memdb.errors import ServerError
from memdb.schema import revision
from memdb.server.cluster import EmbeddedServer

UNTOUCHED = "The database is as it was."

_SWAP = "alter database memdb rename to memdb_replaced; alter database memdb_restored rename to memdb"
_CLEAR = [f"drop database if exists {name} with (force)" for name in ("memdb_restored", "memdb_replaced")]


def backup(server: EmbeddedServer, file: Path) -> None:
    """One snapshot, while writes go on. An earlier file of that name stays until the new one is whole."""
    if not server.exists():
        raise ServerError(f"there is no database in {server.home}", "Set MEMDB_HOME to the folder that holds it.")
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise ServerError(f"cannot write a backup to {file}", "Name an ordinary file in a folder that exists.")
    server.start()
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".memdb-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        _run(server, "pg_dump", "memdb", "--format=custom", f"--file={draft}")
        draft.replace(file)


def restore(server: EmbeddedServer, file: Path) -> None:
    """Load the file beside the database, and only then put it in the database's place."""
    with file.open("rb") as dump, translated():
        server.start()
        with FileLock(server.home / "restore.lock"), _connect(server, "postgres") as admin:
            try:
                for leftover in _CLEAR:
                    admin.execute(leftover)
                admin.execute("create database memdb_restored owner memdb")
                _run(server, "pg_restore", "memdb_restored", "--format=custom", "--single-transaction", stdin=dump)
                _check_and_analyse(server, file)
                _swap(server, admin)
            finally:
                for leftover in _CLEAR:
                    admin.execute(leftover)
    log.info("restored the embedded database from a backup")


def _check_and_analyse(server: EmbeddedServer, file: Path) -> None:
    with _connect(server, "memdb_restored") as restored:
        if restored.execute(revision.HAS_LEDGER).fetchone() != (True,):
            raise ServerError(f"{file} holds no memdb store", UNTOUCHED)
        for (found,) in restored.execute(revision.LEDGER):
            revision.refuse_newer(found)
        restored.execute("vacuum (analyze)")


def _swap(server: EmbeddedServer, admin: psycopg.Connection) -> None:
    """One transaction. It keeps new clients out while it waits for the old ones, who are sent away meanwhile."""
    with _connect(server, "postgres") as usher, ThreadPoolExecutor(1) as pool:
        swapping = pool.submit(admin.execute, _SWAP)
        while wait([swapping], timeout=0.05).not_done:
            usher.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = 'memdb'")
        swapping.result()


def _connect(server: EmbeddedServer, database: str) -> psycopg.Connection:
    return psycopg.connect(server.url("postgres", database), autocommit=True)


def _run(server: EmbeddedServer, program: str, database: str, *options: str, stdin: IO[bytes] | None = None) -> None:
    done = subprocess.run(
        [server.program(program), "--dbname", server.url("postgres", database), *options],
        stdin=stdin,
        stderr=subprocess.PIPE,
        # Before pgvector 0.8.2, a parallel build of a graph can overflow a buffer.
        env={"PGOPTIONS": "-c max_parallel_maintenance_workers=0"},
    )
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix(f"{program}: error: ")
        raise ServerError(f"{program} failed: {cause or f'exit status {done.returncode}'}", UNTOUCHED)
