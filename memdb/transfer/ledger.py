"""What an import has to recall about a file's earlier records. It spills to disk, so memory stays flat."""

import sqlite3


class Ledger:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("create table occurrences (digest blob primary key, count integer) without rowid")
        self._db.execute("create table ids (old text primary key, new integer) without rowid")

    def close(self) -> None:
        self._db.close()

    def clear(self) -> None:
        self._db.execute("delete from occurrences")
        self._db.execute("delete from ids")

    def occurrence(self, digest: bytes) -> int:
        """Count a record, and tell how many like it there have been."""
        self._db.execute("insert into occurrences values (?, 1) on conflict do update set count = count + 1", [digest])
        return int(self._db.execute("select count from occurrences where digest = ?", [digest]).fetchone()[0])

    def rename(self, old_id: int, new_id: int) -> None:
        self._db.execute("insert or replace into ids values (?, ?)", [str(old_id), new_id])

    def new_id(self, old_id: int) -> int | None:
        found = self._db.execute("select new from ids where old = ?", [str(old_id)]).fetchone()
        return int(found[0]) if found else None
