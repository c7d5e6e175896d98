"""${message}"""

from collections.abc import Callable

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade(execute: Callable[[str], None]) -> None:
    """Run SQL through `execute`. alembic's `op` is a global that may belong to a host application."""
