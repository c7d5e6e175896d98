import json
import re
import threading
import time
import zlib
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
CHANNELS = ["vector", "text", "substring"]


class WordEmbedder:
    """Quick and repeatable: texts are similar as far as they share words."""

    def __init__(self, name="words", dimensions=64):
        self.name = name
        self.dimensions = dimensions

    def embed_query(self, text):
        words = re.findall(r"\w+", text.lower()) or [text]
        return sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=self.dimensions) for word in words)

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


def ids(cards):
    return [card.id for card in cards]


def texts(cards):
    return [card.text for card in cards]


Work = namedtuple("Work", "pages rows scanned")


def work(connection, call):
    """The pages and the rows or index entries that a call reads in this transaction, and what it scans."""
    count = """
        select relname, pg_stat_get_xact_blocks_fetched(oid), pg_stat_get_xact_tuples_returned(oid),
               pg_stat_get_xact_numscans(oid)
        from pg_class where relnamespace = 'memdb'::regnamespace and relkind in ('r', 'i') order by 1
    """
    before = connection.execute(count).fetchall()
    call()
    pairs = list(zip(before, connection.execute(count).fetchall(), strict=True))
    pages, rows = (sum(new[column] - old[column] for old, new in pairs) for column in (1, 2))
    return Work(pages, rows, {new[0] for old, new in pairs if new[3] > old[3]})


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@contextmanager
def blocked(observer, work):
    """Start `work` in a thread, and enter once the database shows it waiting for a lock."""
    activity = observer.execute(
        "select coalesce(to_regclass('citus_stat_activity'), 'pg_stat_activity')::text"
    ).fetchone()[0]
    waiting = f"select from {activity} where datname = current_database() and wait_event_type = 'Lock'"
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        wait_until(lambda: future.done() or observer.execute(waiting).rowcount)
        assert not future.done(), future.result()
        yield future


@contextmanager
def endpoint(answer):
    """A local HTTP server. `answer(body)` gives a status, a JSON reply and maybe headers; the requests are kept."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            keys = {header: self.headers[header] for header in ("authorization", "api-key")}
            requests.append({"path": self.path, **keys, **body})
            status, reply, *headers = answer(body)
            self.send_response(status)
            for header, value in (headers[0] if headers else {"Retry-After": "0"}).items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that timed out has hung up
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
