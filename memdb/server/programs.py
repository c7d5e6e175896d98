"""PostgreSQL's programs, installed once for each major version into the cache."""

import subprocess
import sys
from pathlib import Path

from memdb._folders import cache_folder
from memdb.errors import ServerError
from memdb.server.account import Account

DEFAULT_MAJOR = 18

# For root, whose own cache the server's account usually cannot enter.
SYSTEM_CACHE = Path("/var/cache/memdb")


def ensure_programs(major: int, account: Account) -> Path:
    """Return the folder that holds `postgres`, `psql` and the rest, fetching them if need be."""
    cache = cache_folder() if account.can_reach(cache_folder()) else SYSTEM_CACHE
    prefix = cache / f"postgresql-{major}"
    complete = prefix / ".complete"
    if not complete.exists():
        from filelock import FileLock

        for folder in (*reversed(cache.parents), cache):
            if not folder.exists():
                folder.mkdir(exist_ok=True)
                folder.chmod(0o755)
        with FileLock(cache / "postgresql.lock"):
            if not complete.exists():
                _download(major, prefix)
                complete.touch()
    return prefix / "bin"


def _download(major: int, prefix: Path) -> None:
    # A process of its own, so that neither the caller's event loop nor a strict umask gets in the way.
    script = Path(__file__).with_name("download.py")
    command = [sys.executable, "-P", str(script), str(major), str(prefix)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, umask=0o022)
    if done.returncode != 0:
        raise ServerError(
            f"could not fetch PostgreSQL {major} and pgvector from conda-forge: {' '.join(done.stdout.split())}",
            "Connect to the internet and try again, or set MEMDB_URL to a PostgreSQL server that has pgvector, "
            "as in postgresql://user:password@localhost/database, and run `memdb migrate`.",
        )
