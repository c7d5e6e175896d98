"""One data folder and the server that runs on it."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from psycopg import pq

from memdb._folders import home_folder
from memdb._log import log
from memdb.errors import ServerError
from memdb.server.account import Account
from memdb.server.programs import DEFAULT_MAJOR, ensure_programs

PORT = 5432  # Only names the socket file: nothing listens on the network.
PATIENCE_SECONDS = 120

# The C locale would leave Cyrillic without case and without trigrams.
LOCALE = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"

SETTINGS = {"listen_addresses": "", "timezone": "UTC", "shared_buffers": "256MB", "maintenance_work_mem": "256MB"}

# Extensions go into the template, so that an ordinary role's new databases have them too.
# The default search path would put this role's own tables into the schema of its name.
BOOTSTRAP = """\
create extension vector
create extension pg_trgm
create role memdb login createdb
alter role memdb set search_path = public
create database memdb owner memdb
"""


class EmbeddedServer:
    """The server of one home folder (by default `$MEMDB_HOME`). It outlives the process that starts it."""

    def __init__(self, home: str | os.PathLike[str] | None = None, *, major: int = DEFAULT_MAJOR) -> None:
        self.home = home_folder() if home is None else Path(home).resolve()
        self.log = self.home / "server.log"
        self._data = self.home / "data"
        self._account = Account.for_server()
        self._major = major

    def url(self, user: str = "memdb", database: str = "memdb") -> str:
        """The address for any client. The superuser is `postgres`."""
        return f"postgresql://{user}@/{database}?host={quote(str(self._socket_folder()))}&port={PORT}"

    def major_version(self) -> int:
        """A data folder stays with the version that made it."""
        version = self._data / "PG_VERSION"
        return int(version.read_text()) if version.exists() else self._major

    def program(self, name: str) -> Path:
        """The path of `psql`, `pg_dump` or another program of the server's version."""
        with self._explained():
            return ensure_programs(self.major_version(), self._account) / name

    def exists(self) -> bool:
        return self._data.exists()

    def process_id(self) -> int:
        """Of the server while it is running. Afterwards the number may be anybody's."""
        return int((self._data / "postmaster.pid").read_bytes().split()[0])

    def is_running(self) -> bool:
        return pq.PGconn.ping(self.url().encode()) == pq.Ping.OK

    def start(self) -> str:
        """Install, create and start whatever is missing, and return the address."""
        with self._explained():
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._account.make_private_folder(self._socket_folder())
            if not self.is_running():
                with self._turn():
                    if not self._data.exists():
                        self._create()
                    self._wait_until_settled()
                    if not self.is_running():
                        self._launch()
                        log.info("started the embedded PostgreSQL %d in %s", self.major_version(), self.home)
        return self.url()

    def stop(self) -> bool:
        """Shut the server down, and tell whether it was running."""
        with self._explained():
            if not self._data.exists():
                return False
            with self._turn():
                self._wait_until_settled()
                if not self.is_running():
                    return False
                os.kill(self.process_id(), signal.SIGINT)
                self._wait_until_settled(stopped=True)
                with suppress(OSError):
                    self._socket_folder().rmdir()
                return True

    def _turn(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # here, since most commands find the server running

        return FileLock(self.home / "start.lock")

    def _socket_folder(self) -> Path:
        # A socket's path is limited to about 100 bytes, and must suit every client's URL parser.
        if not self._account.borrowed and re.fullmatch(r"[A-Za-z0-9_./-]{1,75}", str(self.home)):
            return self.home / "socket"
        digest = hashlib.sha256(os.fsencode(self.home)).hexdigest()[:16]
        return Path(f"/tmp/memdb-{os.geteuid()}-{digest}")

    def _create(self) -> None:
        draft = self.home / "data.draft"
        shutil.rmtree(draft, ignore_errors=True)
        self._account.make_private_folder(draft)
        self._run(draft, "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", f"--locale={LOCALE}")
        self._run(draft, "postgres", "--single", "-c", "exit_on_error=on", "template1", script=BOOTSTRAP)
        with (draft / "postgresql.conf").open("a") as settings:
            settings.writelines(f"{name} = '{value}'\n" for name, value in SETTINGS.items())
        draft.rename(self._data)

    def _launch(self) -> None:
        # No server process is left, so these are stale, even if their pid now belongs to something else.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        (self._socket_folder() / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
        self._account.make_private_folder(self._socket_folder())
        options = f"-k {self._socket_folder()} -p {PORT}"
        self._run(self._data, "pg_ctl", "start", "--silent", f"--timeout={PATIENCE_SECONDS}", "-o", options)

    def _wait_until_settled(self, stopped: bool = False) -> None:
        """Wait out a start, a recovery or a shutdown that is under way."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while stopped or not self.is_running():
            with suppress(BlockingIOError), _claimed(self._data):
                return
            if time.monotonic() > deadline:
                raise ServerError(f"the server in {self.home} neither answers nor exits", f"See {self.log}.")
            time.sleep(0.05)

    def _run(self, data: Path, program: str, *arguments: str, script: str = "") -> None:
        command = [str(self.program(program)), *arguments]
        with _claimed(data) as claim, self.log.open("ab") as output:
            # Through the open descriptor, the account needs no right to the folders above its own.
            through_descriptor = self._account.borrowed and sys.platform == "linux"
            done = subprocess.run(
                command,
                input=script.encode(),
                stdout=output,
                stderr=output,
                cwd="/",
                env={"PATH": os.defpath, "PGDATA": f"/proc/self/fd/{claim}" if through_descriptor else str(data)},
                pass_fds=[claim],
                start_new_session=True,
                **self._account.process_options(),
            )
        if done.returncode != 0:
            lines = self.log.read_text(errors="replace").splitlines()[-20:]
            causes = [line for line in lines if re.search("FATAL|PANIC|error", line)] or lines or ["no output"]
            raise ServerError(f"{program} failed: {causes[-1].strip()}", f"See {self.log}.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ServerError(
                f"the embedded server in {self.home} cannot run: {error}",
                "Set MEMDB_HOME to a folder that you can write to, or MEMDB_URL to another server.",
            ) from error


@contextmanager
def _claimed(data: Path) -> Iterator[int]:
    """Lock a data folder. Every server process inherits the lock, so it is free only when all have gone."""
    import fcntl

    descriptor = os.open(data, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield descriptor
    finally:
        os.close(descriptor)
