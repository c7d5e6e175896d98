"""How long a new process takes to import memdb and to run a command, with the model already cached."""

import json
import os
import socketserver
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import memdb
from benchmarks import harness
from benchmarks.speed.bench import Bench
from benchmarks.speed.loading import MEMDB
from benchmarks.speed.timing import interleave, times
from memdb.embedders import DEFAULT_MODEL

RUNS = 15
PYTHON = "Python alone"
QUICK = {
    "`memdb history`": [*MEMDB, "history", "anna/city"],
    "`memdb recall`": [*MEMDB, "recall", "Where does Anna live?"],
    "`memdb hook`, for a prompt": [*MEMDB, "hook", "--scope", "default"],
}
COMMANDS = {
    PYTHON: [sys.executable, "-c", "pass"],
    "`import memdb`": [sys.executable, "-c", "import memdb"],
    **QUICK,
    **{f"{name}, with no warm process": ["env", "MEMDB_WARM=0", *command] for name, command in QUICK.items()},
}


def run(bench: Bench) -> None:
    with bench.databases.scratch() as address, counting_proxy() as proxy, TemporaryDirectory() as folder:
        with memdb.connect(address, embedder=DEFAULT_MODEL) as db:  # This also fills the model's cache.
            db.migrate()
            db.scope("default").remember("Anna lives in Porto", key="anna/city", valid_from="2020-01-01")
            db.scope("default").remember("Anna lives in Lisbon", key="anna/city", valid_from="2023-05-01")
        environment = os.environ | proxy.environment() | {"MEMDB_URL": address, "MEMDB_EMBEDDER": DEFAULT_MODEL}
        environment |= {"XDG_RUNTIME_DIR": folder, "MEMDB_HOME": folder}  # The warm process stops when this goes.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled once.

        def runner(command: list[str]) -> Callable[[int], object]:
            return lambda _: subprocess.run(
                command, env=environment, input=prompt(), stdout=subprocess.DEVNULL, check=True
            )

        runners = {name: runner(command) for name, command in COMMANDS.items()}
        interleave(runners, 1)  # a warm-up
        timings = interleave(runners, RUNS)
    harness.print_table(
        ["Command", f"Median of {RUNS}, s", "Slowest, s", "Against Python alone"],
        (
            [name, each.p50 / 1000, max(each.seconds), times(each.p50, timings[PYTHON].p50)]
            for name, each in timings.items()
        ),
    )
    print(f"\nHTTP connections attempted: {proxy.connections}.")


def prompt() -> bytes:
    """In a new session each time, so that the answer has not been given yet."""
    event = {"hook_event_name": "UserPromptSubmit", "session_id": uuid.uuid4().hex, "prompt": "Where does Anna live?"}
    return json.dumps(event).encode()


class CountingProxy(socketserver.TCPServer):
    """Stands in for the network: it counts the connections of HTTP clients, and hangs up."""

    connections = 0

    def verify_request(self, request: object, client_address: object) -> bool:
        self.connections += 1
        return False

    def environment(self) -> dict[str, str]:
        url = f"http://127.0.0.1:{self.server_address[1]}"
        settings = {"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": ""}
        return settings | {name.upper(): value for name, value in settings.items()}


@contextmanager
def counting_proxy() -> Iterator[CountingProxy]:
    with CountingProxy(("127.0.0.1", 0), socketserver.BaseRequestHandler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
