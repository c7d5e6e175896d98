"""Keeps a forked child off the sockets of its parent's pools."""

import os
from typing import Any
from weakref import WeakSet

from psycopg import BaseConnection

_connections: WeakSet[BaseConnection[Any]] = WeakSet()


def keep_from_children(connection: BaseConnection[Any]) -> None:
    _connections.add(connection)


def _disconnect_all() -> None:
    """Otherwise a child that leaves a `with` block would roll back its parent's transaction, and one that outlives
    its parent would keep the parent's locks. Closing would say goodbye to the server, so each socket is replaced.
    """
    for connection in _connections:
        if not connection.closed:
            with open(os.devnull, "rb") as nothing:  # noqa: PTH123
                os.dup2(nothing.fileno(), connection.fileno(), inheritable=False)
    _connections.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disconnect_all)
