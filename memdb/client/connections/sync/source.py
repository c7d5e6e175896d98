# Generated from ../aio/source.py by `make generate`. Do not edit.
"""Where connections come from: memdb's own pool, or whatever the caller lends."""

from contextlib import AbstractContextManager
from typing import Any

from psycopg import Connection


class Source:
    reconnects = False  # whether a lost connection is replaced
    is_own = False

    def connection(self, join: bool, writes: bool = False) -> AbstractContextManager[Connection[Any]]:
        """With `join`, begin the caller's transaction as a statement of their own would. Without, leave no trace.

        One that `writes` may have to wait for a lock.
        """
        raise NotImplementedError

    def heal(self) -> None:
        """One connection was lost, so the idle ones may be too."""

    def close(self) -> None:
        """Only what memdb opened is closed."""
