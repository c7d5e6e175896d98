"""Forks while models are loading, idle and running. Each child uses them, and exits the ordinary way."""

import gc
import os
import signal
import sys
import threading
from concurrent.futures import Future

import memdb
from memdb.embedders import DEFAULT_MODEL

PATIENCE = 120
TEXTS = ["Иван работает директором", "Cats purr and chase mice."]
models = {"embedder": memdb.LocalEmbedder(DEFAULT_MODEL), "reranker": memdb.LocalReranker()}


def answers():
    embedder = models["embedder"]
    similarities = embedder.embed_documents(TEXTS) @ embedder.embed_query("Who is the boss?")
    return [*similarities.tolist(), *models["reranker"].scores("Who is the boss?", TEXTS)]


def report():
    os.write(1, f"{answers()}\n".encode())


def in_a_child(work):
    child = os.fork()
    if not child:
        signal.alarm(PATIENCE)
        work()
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0, f"the child that ran {work.__name__} failed"


def drop_the_models():
    models.clear()
    gc.collect()


def keep_busy():
    try:
        while not stop.is_set():
            answers()
    finally:
        stopped.set_result(sys.exception())


stop, stopped = threading.Event(), Future()
threading.Thread(target=keep_busy, daemon=True).start()
while "numpy" not in sys.modules:  # Its import is the first step of loading.
    stop.wait(0.001)
in_a_child(report)
report()
in_a_child(report)
stop.set()
assert stopped.result() is None
in_a_child(drop_the_models)
in_a_child(gc.collect)
report()
