"""`memdb mcp` over real standard input and output, and real HTTP."""

import asyncio
import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

import memdb
from memdb.mcp import transports
from memdb.mcp.connection import ScopeConnection
from memdb.mcp.server import build

TOKEN = "a-token-for-the-tests"
COMMAND = ["-m", "memdb", "mcp", "--scope", "acme"]


def environment(url, **more):
    return os.environ | {"MEMDB_URL": url, "MEMDB_EMBEDDER": "none"} | more


async def converse(client):
    async with client:
        assert len((await client.list_tools()).tools) == 5
        assert not (await client.call_tool("memorize", {"text": "Иван любит чай", "key": "ivan/drink"})).is_error
        assert (await client.call_tool("remember", {"query": "чай", "scope": "other"})).is_error
        assert "Иван любит чай" in (await client.call_tool("remember", {"query": "Иван чай"})).content[0].text


def test_stdio(url, plain):
    server = StdioServerParameters(command=sys.executable, args=COMMAND, env=environment(url))
    asyncio.run(converse(Client(server, mode="legacy")))
    assert plain.get("ivan/drink").text == "Иван любит чай"


def test_http_with_a_token(url, plain):
    async def with_token(address):
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60) as http:
            for mode in ("auto", "legacy"):
                await converse(Client(streamable_http_client(address, http_client=http), mode=mode))

    command = [sys.executable, *COMMAND, "--http", "--port", "0", "--no-sleep"]
    with subprocess.Popen(
        command, env=environment(url, MEMDB_MCP_TOKEN=TOKEN), stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx2.Client(timeout=60) as http:
                for given in ("Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", None):
                    assert http.post(address, json={}, headers=given and {"Authorization": given}).status_code == 401
            asyncio.run(with_token(address))
        finally:
            server.terminate()
        assert server.stderr.read() == ""
    assert plain.get("ivan/drink").text == "Иван любит чай"


@contextmanager
def serving(url):
    with transports.listen("localhost", 0, None) as listener:
        server = transports.http_server(
            build(ScopeConnection(url, "acme", None, False), memdb.AllowList()), listener, None
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        address = f"http://{transports.authority(listener)}/mcp"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def test_http_without_a_token_is_for_this_machine_and_not_its_browser(url):
    with serving(url) as address, httpx2.Client(timeout=60) as http:
        asyncio.run(converse(Client(address)))
        assert http.post(address, json={}, headers={"Host": "rebound.test"}).status_code == 421
        assert http.post(address, json={}, headers={"Origin": "https://site.test"}).status_code == 403


def test_an_open_address_needs_a_good_token(monkeypatch):
    monkeypatch.setattr(transports.socket, "create_server", lambda address, family: address)
    for host, token in [("0.0.0.0", None), ("::", None), ("192.0.2.1", None), ("0.0.0.0", ""), ("127.0.0.1", "short")]:
        with pytest.raises(memdb.InvalidInputError, match="MEMDB_MCP_TOKEN"):
            transports.listen(host, 1, token)
    assert transports.listen("0.0.0.0", 1, TOKEN) == ("0.0.0.0", 1)
    assert transports.listen("[::1]", 1, None) == ("::1", 1)
