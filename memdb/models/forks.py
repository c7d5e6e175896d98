"""Makes `os.fork()` wait while another thread loads or runs a model.

A child has only the thread that forked. A lock that any other thread held, on a half-imported module or inside a
native library, would stay locked there for good.
"""

# Loading needs these two, and their own fork hooks lock them. Imported first, their hooks run after the one below.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_starting = threading.RLock()
_under_way: set[threading.RLock] = set()


@contextmanager
def delaying_forks() -> Iterator[None]:
    """Any number of threads may be inside at once. It must not be nested."""
    work = threading.RLock()
    with work:
        try:
            with _starting:
                _under_way.add(work)
            yield
        finally:
            _under_way.discard(work)


def _wait_for_models() -> None:
    _starting.acquire()
    for work in _under_way.copy():
        with work:
            pass


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wait_for_models, after_in_parent=_starting.release, after_in_child=_starting.release)
