"""The account that the server runs as: the user's own, or `nobody` for root, whom PostgreSQL refuses."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memdb.errors import ServerError


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int
    borrowed: bool

    @classmethod
    def for_server(cls) -> "Account":
        if os.name != "posix":
            raise ServerError("the embedded server needs Linux or macOS", "Set MEMDB_URL to a PostgreSQL server.")
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid(), borrowed=False)
        import pwd

        try:
            nobody = pwd.getpwnam("nobody")
        except KeyError:
            raise ServerError(
                "PostgreSQL does not run as root, and this system has no user 'nobody'",
                "Run memdb as an ordinary user, or set MEMDB_URL.",
            ) from None
        return cls(nobody.pw_uid, nobody.pw_gid, borrowed=True)

    def process_options(self) -> dict[str, Any]:
        """Arguments for `subprocess` that start a program as this account."""
        return {"user": self.uid, "group": self.gid, "extra_groups": []} if self.borrowed else {}

    def can_reach(self, path: Path) -> bool:
        if not self.borrowed:
            return True
        return all(part.stat().st_mode & stat.S_IXOTH for part in (path, *path.parents) if part.exists())

    def make_private_folder(self, path: Path) -> None:
        try:
            path.mkdir(mode=0o700)
        except FileExistsError:
            found = path.lstat()
            if not stat.S_ISDIR(found.st_mode) or found.st_uid != self.uid or found.st_mode & 0o077:
                raise ServerError(
                    f"{path} exists, but is not a private folder of the server's account", "Remove it."
                ) from None
        else:
            if self.borrowed:
                os.chown(path, self.uid, self.gid)
