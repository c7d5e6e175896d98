import asyncio
import socket
import threading
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from memdb.client import tokens
from memdb.web.limits import Limits
from memdb.web.serving import serve
from tests.support import WordEmbedder


class Api(httpx.Client):
    def send_verb(self, verb, token=None, /, **body):
        scoped = {} if verb in ("scopes", "search_scopes") else {"scope": "acme"}
        return self.post(
            f"/v1/{verb}", json=scoped | body, headers={"Authorization": f"Bearer {token}"} if token else {}
        )

    def call(self, verb, token=None, /, **body):
        reply = self.send_verb(verb, token, **body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def refusal(self, verb, token=None, /, **body):
        reply = self.send_verb(verb, token, **body)
        assert reply.status_code >= 400, reply.text
        assert list(reply.json()["error"]) == ["code", "message", "hint"]
        return reply.status_code, reply.json()["error"]["code"]


@contextmanager
def running(url, embedder, limits):
    """The real server, on a real socket, in a thread."""
    ready = Future()

    def run():
        try:
            asyncio.run(serve(listener, url, embedder, limits, 4, ready.set_result))
        except BaseException as error:
            ready.set_exception(error)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        address, thread = f"http://127.0.0.1:{listener.getsockname()[1]}", threading.Thread(target=run)
        thread.start()
        server = ready.result(120)
        try:
            with Api(base_url=address, timeout=60, trust_env=False, verify=False) as api:
                api.get("/healthz").raise_for_status()
                yield api
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def start(url):
    with ExitStack() as stack:
        yield lambda embedder=None, **limits: stack.enter_context(
            running(url, embedder or WordEmbedder(), Limits(**limits))
        )


@pytest.fixture
def api(start):
    return start()


@pytest.fixture
def new_token(db):
    def make(level, *scopes):
        token = tokens.new_token()
        db._store.one(tokens.create(token, scopes or None, level, None))
        return token

    return make
