import os
import signal
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import psycopg
import pytest
from hatchling.builders.wheel import WheelBuilder

import memdb
from memdb.server import EmbeddedServer, programs
from tests.support import ROOT, texts, wait_until

REMEMBER = "import memdb; memdb.connect(embedder=None).scope('acme').remember('x')"


@pytest.fixture
def embedded(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMDB_HOME", str(tmp_path / ("память 'моя' $HOME " * 6) / "home"))
    server = EmbeddedServer()
    yield server
    server.stop()


def stored():
    with memdb.connect(embedder=None) as db:
        return texts(db.scope("acme").effective())


def test_two_processes_start_it_at_once_in_an_awkward_home(embedded):
    racers = [subprocess.Popen([sys.executable, "-c", REMEMBER]) for _ in range(2)]
    assert [racer.wait() for racer in racers] == [0, 0]
    assert (embedded.stop(), embedded.stop(), embedded.is_running()) == (True, False, False)
    assert stored() == ["x", "x"]
    with psycopg.connect(embedded.url()) as connection:
        assert connection.execute(
            "select current_setting('listen_addresses'), current_setting('is_superuser')"
        ).fetchone() == ("", "off")
        folder = Path(connection.info.host).stat()
    assert folder.st_mode & 0o077 == 0
    assert folder.st_uid != 0


def test_it_recovers_from_a_crash_even_if_the_pid_is_reused(embedded):
    subprocess.run([sys.executable, "-c", REMEMBER], check=True)
    pid_file = embedded.home / "data/postmaster.pid"
    pid, *rest = pid_file.read_bytes().splitlines(keepends=True)
    os.kill(int(pid), signal.SIGKILL)
    wait_until(lambda: not embedded.is_running())
    with subprocess.Popen(["sleep", "60"], **embedded._account.process_options()) as bystander:
        pid_file.write_bytes(b"".join([b"%d\n" % bystander.pid, *rest]))
        assert not embedded.stop()
        assert stored() == ["x"]
        assert bystander.poll() is None
        bystander.kill()


def test_offline_it_names_the_folders_version_and_the_way_round(embedded, tmp_path, monkeypatch):
    (embedded.home / "data").mkdir(parents=True)
    (embedded.home / "data/PG_VERSION").write_text("17\n")
    monkeypatch.setattr(programs, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(programs, "SYSTEM_CACHE", tmp_path / "cache")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in ("https_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(memdb.ServerError, match=r"(?s)could not fetch PostgreSQL 17.*MEMDB_URL"):
            memdb.connect()


def test_the_wheel_holds_all_that_the_demo_needs(embedded, tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    for _ in range(2):
        story = subprocess.check_output(
            [sys.executable, "-m", "memdb", "demo"], cwd=tmp_path / "site", encoding="utf-8"
        )
        answers = [line for line in story.splitlines() if "vidence " in line]
        expected = ["Lisbon", "Porto"]
        expected += ["директором", "инженером", "тимлидом", "директором", "ct_eq.rs", "I don't know", "I don't know"]
        assert all(word in answer for word, answer in zip(expected, answers, strict=True))
    with memdb.connect(embedder=None) as db:
        assert db.scopes() == []
