"""Limits, overload, shared batches and the way down."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import numpy as np
import psycopg
import pytest

import memdb
from memdb.embedders import DEFAULT_MODEL
from memdb.web.batching import BatchingEmbedder
from tests.support import blocked, wait_until


@contextmanager
def scope_locked(url):
    with psycopg.connect(url) as holder:
        holder.execute("select memdb.remember('acme', 'the holder')")
        yield holder


def test_bodies_and_replies_have_limits(start, mem):
    api = start(body_bytes=1000, reply_rows=2)
    assert api.refusal("remember", text="x" * 1000) == (413, "too_large")
    chunked = api.post("/v1/remember", content=iter([b" " * 600] * 2), headers={"Content-Type": "application/json"})
    assert chunked.status_code == 413
    mem.remember_many([{"text": "x"}] * 3)
    assert api.refusal("changes") == api.refusal("effective") == (400, "invalid_input")
    assert len(api.call("changes", max_events=2)) == 2


def test_overload_is_refused_at_once_and_passes(start, url, sql, new_token):
    api = start(requests=2, requests_of_a_token=1)
    first, second, third = (new_token("write") for _ in range(3))
    with (
        scope_locked(url) as holder,
        blocked(sql, lambda: api.call("remember", first, text="one")) as waiting,
        ThreadPoolExecutor() as pool,
    ):
        assert api.refusal("head", first) == (429, "overloaded")
        also_waiting = pool.submit(api.call, "remember", second, text="two")
        wait_until(lambda: "memdb_requests_in_flight 2.0" in api.get("/metrics").text)
        full = api.send_verb("head", third)
        assert (full.status_code, full.headers["Retry-After"]) == (503, "1")
        holder.commit()
        assert waiting.result()["outcome"] == also_waiting.result()["outcome"] == "created"
    assert api.call("head", third) == 3


def test_a_request_out_of_time_is_answered_and_cancelled(start, url, mem):
    api = start(seconds=1)
    with scope_locked(url):
        assert api.refusal("remember", text="late") == (503, "timeout")
    api.call("remember", text="in time")
    assert [card.text for card in mem.effective()] == ["the holder", "in time"]


def test_a_schema_that_does_not_serve_is_unhealthy_and_never_an_empty_answer(api, sql):
    sql.execute("update memdb.schema_state set revision = '9999', oldest_client = '9999'")
    assert api.get("/healthz").status_code == 503
    assert api.refusal("recall", query="tea") == (503, "schema")


def test_queries_that_wait_share_a_batch_and_get_their_own_vectors():
    model, sizes, is_free = memdb.LocalEmbedder(DEFAULT_MODEL), [], threading.Event()
    batching = BatchingEmbedder(model, lambda size: (sizes.append(size), is_free.wait()))
    texts = ["tea", "Where does Ivan work these days?", "кофе", "a rather long question " * 9]
    with ThreadPoolExecutor(4) as pool:
        vectors = [pool.submit(batching.embed_query, texts[0])]
        wait_until(lambda: sizes)
        vectors += [pool.submit(batching.embed_query, text) for text in texts[1:]]
        wait_until(lambda: len(batching._waiting) == 3)
        is_free.set()
    assert sizes == [1, 3]
    for text, vector in zip(texts, vectors, strict=True):
        assert np.dot(vector.result(), model.embed_query(text)) > 0.999


def test_a_failed_batch_fails_its_queries_and_not_the_next():
    class Model:
        def _embed_queries(self, texts):
            return [[1 / len(text)] for text in texts]

    batching = BatchingEmbedder(Model(), lambda size: None)
    with pytest.raises(ZeroDivisionError):
        batching.embed_query("")
    assert batching.embed_query("x") == [1]


def test_sigterm_finishes_what_is_under_way(url, sql, plain, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    environment = os.environ | {"MEMDB_URL": url, "MEMDB_EMBEDDER": "none", "BROWSER": str(browser)}
    command = [sys.executable, "-m", "memdb", "serve", "--port", "0", "--open"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[-1]

            def post(verb, **body):
                return httpx.post(f"{address}/v1/{verb}", json={"scope": "acme", **body}, timeout=60, trust_env=False)

            def has_stopped_listening():
                try:
                    return not post("head")
                except httpx.TransportError:
                    return True

            card = plain.remember("green tea")
            assert not post("recall", query="green tea").json()["abstained"]
            with scope_locked(url) as holder, blocked(sql, lambda: post("remember", text="last", key="k")) as waiting:
                server.send_signal(signal.SIGTERM)
                wait_until(has_stopped_listening)
                holder.commit()
                assert waiting.result().status_code == 200
            assert server.wait(60) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
    assert plain.get("k").text == "last"
    assert plain.status(card).uses == 1
    assert (tmp_path / "opened").read_text() == f"{address}/\n"
