"""Starts the server and the clients, and kills them. It signals no process but its own and its server's."""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg

import memdb
from memdb._failures import translated
from memdb.client.pin import Pin
from memdb.server import EmbeddedServer
from memdb.soak.audit import Report, audit, followed_ids
from memdb.soak.diary import Diary

PATIENCE_SECONDS = 120
VICTIMS = ("writer", "follower", "reader", "connections", "backend", "server")


def soak(kills: int, writers: int, seed: int, progress: Callable[[], object]) -> Report:
    chance = random.Random(seed)
    victims = [victim for _ in range(0, kills, len(VICTIMS)) for victim in chance.sample(VICTIMS, len(VICTIMS))][:kills]
    with ExitStack() as stack, translated():
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="memdb-soak-")))
        server = EmbeddedServer(folder / "home")
        stack.callback(server.stop)
        memdb.Database._open(server.start(), None, 1, self_migrating=True).close()
        arena = Arena(server, folder, chance)
        stack.callback(arena.dismiss, "writer", "follower", "reader")
        for role in ["follower", "reader", *["writer"] * writers]:
            arena.hire(role)
        arena.wait_for("a read", lambda: Diary(folder, "reader").entries("read"))

        for victim in victims:
            arena.kill(victim)
            arena.wait_for_writes()
            progress()

        arena.dismiss("writer", "reader")
        server.stop()  # A dead writer's last commit may still have been on its way.
        db = stack.enter_context(memdb.connect(server.start(), embedder=None))
        db._store.pin = Pin()  # The environment's pin belongs to another store.
        heads = {summary.scope: summary.head for summary in db.scopes()}
        arena.wait_for(
            "the follower to catch up",
            lambda: all(max(followed_ids(folder)[scope], default=0) >= head for scope, head in heads.items()),
        )
        arena.dismiss("follower")
        return audit(db, folder, dict(sorted(Counter(victims).items())))


class Arena:
    def __init__(self, server: EmbeddedServer, folder: Path, chance: random.Random) -> None:
        self._server = server
        self._folder = folder
        self._chance = chance
        self._clients: dict[subprocess.Popen[bytes], str] = {}

    def hire(self, role: str) -> None:
        command = [sys.executable, "-m", "memdb.soak.clients", role, self._server.url(), str(self._folder)]
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("MEMDB_", "PG"))}
        with (self._folder / "clients.log").open("ab") as log:
            client = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log, env=environment, process_group=0)
        self._clients[client] = role

    def dismiss(self, *roles: str) -> None:
        for client in self._in(*roles):
            self._end(client)

    def kill(self, victim: str) -> None:
        if victim == "server":
            os.kill(self._server.process_id(), signal.SIGKILL)
            self.wait_for("the server to die", lambda: not self._server.is_running())
            self._server.start()
        elif victim == "backend":  # The server then ends all the others, and recovers from its log.
            self.wait_for("a backend to kill", self._kill_backend)
        elif victim == "connections":
            self.wait_for("connections to drop", lambda: self._of_backends("pg_terminate_backend(pid)"))
        else:
            self._end(self._chance.choice(self._in(victim)))
            self.hire(victim)

    def wait_for_writes(self) -> None:
        """So that each kill falls on a system at work."""
        diary = Diary(self._folder, "writer")
        enough = len(diary.entries("acknowledged")) + self._chance.randint(10, 40)
        self.wait_for("writes to go on", lambda: len(diary.entries("acknowledged")) >= enough)

    def wait_for(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            for client, role in self._clients.items():
                if client.poll() is not None:
                    last_words = (self._folder / "clients.log").read_text(errors="replace").splitlines()[-2:]
                    raise memdb.MemdbError(f"the soak's {role} failed by itself: {' '.join(last_words)}")
            if time.monotonic() > deadline:
                raise memdb.MemdbError(f"the soak waited {PATIENCE_SECONDS} s in vain for {what}")
            time.sleep(0.05)

    def _kill_backend(self) -> bool:
        with suppress(ProcessLookupError):
            if backends := self._of_backends("pid"):
                os.kill(self._chance.choice(backends), signal.SIGKILL)
                return True
        return False

    def _of_backends(self, column: str) -> list[int]:
        with suppress(psycopg.OperationalError), psycopg.connect(self._server.url("postgres")) as connection:
            rows = connection.execute(f"select {column} from pg_stat_activity where usename = 'memdb'")
            return [value for (value,) in rows]
        return []

    def _in(self, *roles: str) -> list[subprocess.Popen[bytes]]:
        return [client for client, role in self._clients.items() if role in roles]

    def _end(self, client: subprocess.Popen[bytes]) -> None:
        with client:
            client.kill()
        del self._clients[client]
