import socket

import pytest

import memdb
from memdb.server import EmbeddedServer
from tests.wrong_input.values import Escapes


@pytest.fixture
def escapes(url, monkeypatch, tmp_path):
    """Also makes sure that no wrong value starts a server, downloads a model or reaches another database."""

    def no_server(*_, **__):
        raise memdb.ServerError("these tests start no server")

    def no_network(*_, **__):
        raise OSError("these tests use no network")

    monkeypatch.setattr(EmbeddedServer, "start", no_server)
    monkeypatch.setattr(socket, "create_connection", no_network)
    monkeypatch.setattr(socket, "create_server", no_network)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("PGHOST", str(tmp_path))  # where a blank URL leads
    monkeypatch.setenv("MEMDB_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return Escapes()
