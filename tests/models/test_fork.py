import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


def run(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_children_get_their_own_local_models_and_leave_the_parents_working():
    first, *others = run(Path(__file__).with_name("forking_program.py"))
    assert first[0] > first[1]
    assert first[2] > first[3]
    assert others == [pytest.approx(first, abs=1e-4)] * 3


ENDPOINT_PROGRAM = """
import os, signal, sys, memdb
embedder = memdb.OpenAIEmbedder("m", sys.argv[1])
def report():
    print(embedder.embed_query("x")[0], flush=True)
report()
if not (child := os.fork()):
    signal.alarm(60)
    report()
    sys.exit()
assert os.waitpid(child, 0)[1] == 0
report()
"""


def test_a_child_gets_its_own_connection_to_an_endpoint_and_leaves_the_parents_open():
    class TellsTheClientsPort(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # which keeps connections open

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            reply = json.dumps({"data": [{"embedding": [self.client_address[1]]}]}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    with ThreadingHTTPServer(("127.0.0.1", 0), TellsTheClientsPort) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            # httpx would otherwise close a connection that a slow child has left idle for five seconds.
            patient = "import httpcore; httpcore.HTTP11Connection.has_expired = lambda _: False"
            before, child, after = run("-c", patient + ENDPOINT_PROGRAM, f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()
    assert before == after != child
