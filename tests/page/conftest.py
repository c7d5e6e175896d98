"""The page in real Chromium, against `memdb serve`. Any error in the page, or breach of its policy, fails the test."""

import os
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlencode

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import memdb
from tests.support import wait_until

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def start(url, embedder="none"):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        environment = os.environ | {"MEMDB_URL": url} | ({"MEMDB_EMBEDDER": embedder} if embedder else {})
        process = subprocess.Popen([sys.executable, "-m", "memdb", "serve", "--port", str(port)], env=environment)
        site = SimpleNamespace(origin=f"http://127.0.0.1:{port}", url=url, process=process)

        def is_ready():
            assert process.poll() is None
            try:
                return httpx.get(f"{site.origin}/healthz", trust_env=False).is_success
            except httpx.TransportError:
                return False

        try:
            wait_until(is_ready)
            yield site
        finally:
            process.terminate()
            process.wait(60)

    return start


@pytest.fixture(scope="module")
def site(browser, server, serving):
    with serving(server.create_store()) as site:
        yield site


@pytest.fixture
def mem(site):
    """A new scope, whose name has to be escaped in an address."""
    with memdb.connect(site.url, embedder=None) as db:
        yield db.scope(f"a&b/é?#{uuid.uuid4().hex[:8]}")


@pytest.fixture
def new_page(browser):
    contexts, troubles = [], []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            troubles.append(message.text)

    def make(**options):
        contexts.append(browser.new_context(**{"locale": "en-GB", "timezone_id": "UTC"} | options))
        page = contexts[-1].new_page()
        page.on("console", on_console)
        page.on("pageerror", troubles.append)
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or troubles.append(sent.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert troubles == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def visit(page, site, mem):
    def go(view, on=page, **parameters):
        on.goto(f"{site.origin}/#/{view}?{urlencode({'scope': mem.name} | parameters)}")
        return on.get_by_role("main")

    return go
