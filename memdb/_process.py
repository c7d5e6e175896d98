"""Values that must not cross a fork: connections, threads, locks and loaded models."""

import os
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """A value that each process makes for itself on first use. Safe to share between threads.

    A child keeps its parent's value and never touches it: freeing it could close the parent's sockets, or wait for
    threads that the child does not have.
    """

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._values: dict[object, T] = {}
        self._locks: dict[object, threading.Lock] = {}

    def get(self) -> T:
        if _process not in self._values:
            with self._locks.setdefault(_process, threading.Lock()):
                if _process not in self._values:
                    self._values[_process] = self._make()
        return self._values[_process]

    def if_made(self) -> T | None:
        return self._values.get(_process)


def current_process() -> object:
    """Tells this process from its ancestors, as a process id would if ids were never used again."""
    return _process


def _begin_process() -> None:
    global _process
    _process = object()


_process = object()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_begin_process)
