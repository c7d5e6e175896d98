"""The databases of one run: made, copied, measured, and kept or dropped."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import memdb

PREFIX = "memdb_speed"


class Databases:
    def __init__(self, server: str, keep: bool) -> None:
        self._server, self._keep = server, keep
        self._cleanup = ExitStack()
        self._admin = self._cleanup.enter_context(psycopg.connect(server, autocommit=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def description(self) -> str:
        settings = "select name, current_setting(name) from unnest(%s::text[]) name"
        names = ["server_version", "fsync", "synchronous_commit", "shared_buffers"]
        [(pgvector,)] = self._admin.execute("select default_version from pg_available_extensions where name = 'vector'")
        rows = [*self._admin.execute(settings, [names]), ("pgvector", pgvector)]
        return ", ".join(f"{name} {value}" for name, value in rows)

    @contextmanager
    def scratch(self, copy_of: str | None = None) -> Iterator[str]:
        """The address of a new database, dropped afterwards. One that is copied must have no connections."""
        name = f"{PREFIX}_scratch_{uuid.uuid4().hex[:8]}"
        # By default a copy goes through the log, whose flushing would disturb the timings that follow.
        template = f"template {name_of(copy_of)} strategy file_copy" if copy_of else ""
        self._admin.execute(f"create database {name} {template}")
        try:
            yield self._address(name)
        finally:
            self._admin.execute(f"drop database if exists {name} with (force)")

    def filled(self, label: str, fill: Callable[[str], object], copy_of: str | None = None) -> str:
        """The address of a database that `fill` has filled: now, or in an earlier run that kept it."""
        name = f"{PREFIX}_{label}"
        if self._keep and self._admin.execute("select from pg_database where datname = %s", [name]).rowcount:
            return self._address(name)
        address = self._cleanup.enter_context(self.scratch(copy_of))
        fill(address)
        vacuum(address)
        if not self._keep:
            return address
        # Named last, so that an interrupted load is never reused.
        self._admin.execute(f"alter database {name_of(address)} rename to {name}")
        return self._address(name)

    def _address(self, name: str) -> str:
        return make_conninfo(self._server, dbname=name)


def name_of(address: str) -> str:
    return str(conninfo_to_dict(address)["dbname"])


def migrate(address: str) -> None:
    with memdb.connect(address, embedder=None) as db:
        db.migrate()


def vacuum(address: str) -> None:
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute("vacuum analyze")


def table_sizes(address: str) -> dict[str, tuple[int, int]]:
    """The bytes of each table's rows and of its indexes, largest first."""
    sizes = """
        select relid::regclass::text, pg_table_size(relid), pg_indexes_size(relid)
        from pg_stat_user_tables order by pg_total_relation_size(relid) desc
    """
    with psycopg.connect(address) as connection:
        return {table: (rows, indexes) for table, rows, indexes in connection.execute(sizes)}


def size_on_disk(address: str) -> int:
    return sum(rows + indexes for rows, indexes in table_sizes(address).values())


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f}"
