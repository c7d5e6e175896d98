"""A command does the same, whether or not another process runs it."""

import fcntl
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support import wait_until


@pytest.fixture
def folder(monkeypatch):
    with tempfile.TemporaryDirectory() as runtime:
        monkeypatch.setenv("XDG_RUNTIME_DIR", runtime)
        yield Path(runtime, f"memdb-{os.geteuid()}-warm")


def warm_process(folder):
    """The id of the process that holds the lock."""
    [lock] = folder.glob("*.lock")
    with lock.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(file.read())
    return None


def test_each_command_has_its_own_environment_output_and_status(cli, folder, server):
    cli("remember", "Анна живёт в Порту", "--key", "city")
    first = warm_process(folder)
    for arguments, status in [
        (["history", "city"], 0),
        (["recall", "weather"], 3),
        (["recall"], 2),
        (["retract", "99"], 1),
    ]:
        warm, cold = (cli(*arguments, status=status, MEMDB_WARM=warm, COLUMNS="50") for warm in "10")
        assert (warm.stdout, warm.stderr) == (cold.stdout, cold.stderr)
    assert "no history" in cli("history", "city", MEMDB_URL=server.create_store()).stdout
    assert warm_process(folder) == first


def test_it_is_started_again_after_it_dies_and_stops_when_its_socket_goes(cli, folder):
    cli("remember", "Anna lives in Porto", "--key", "city")
    os.kill(warm_process(folder), signal.SIGKILL)
    assert "Porto" in cli("history", "city").stdout
    assert "Porto" in cli("history", "city").stdout
    assert warm_process(folder)
    next(file for file in folder.iterdir() if file.is_socket()).unlink()
    wait_until(lambda: warm_process(folder) is None)


@pytest.mark.usefixtures("one_server")
def test_a_command_that_waits_holds_up_no_other_and_can_be_interrupted(cli, url, sql, folder, plain):
    with psycopg.connect(url) as writer:
        writer.execute("select memdb.remember('acme', 'first')")
        command = [sys.executable, "-m", "memdb", "remember", "second", "--scope", "acme"]
        waiting = subprocess.Popen(command, env=os.environ | {"MEMDB_URL": url, "MEMDB_EMBEDDER": "none"})
        wait_until(lambda: sql.execute("select from pg_locks where not granted").rowcount)
        assert "no history" in cli("history", "city").stdout
        waiting.kill()
        waiting.wait()
        wait_until(lambda: warm_process(folder) is None)
    assert [card.text for card in plain.effective()] == ["first"]


def test_a_folder_that_others_can_reach_is_not_used(cli, folder):
    folder.mkdir()
    folder.chmod(0o777)
    assert "no history" in cli("history", "city").stdout
    assert list(folder.iterdir()) == []
