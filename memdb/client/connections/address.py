"""Which database a call means."""

import os
import re
from collections.abc import Callable

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from memdb.client.arguments import as_text
from memdb.errors import InvalidInputError


def given_url(url: str | None) -> str | None:
    """The URL that the caller or the environment names; None stands for the embedded server."""
    if url == "":
        raise InvalidInputError("the database URL is empty", "Pass a URL, or nothing for the embedded server.")
    url = url or os.environ.get("MEMDB_URL")
    return _checked(url, "the database URL") if url else None


def given_read_url(target: object, read_url: str | None) -> str | None:
    """The replica's URL. The environment's replica belongs to the environment's primary, and to no other."""
    if read_url is None and target is None and os.environ.get("MEMDB_URL"):
        read_url = os.environ.get("MEMDB_READ_URL") or None
    if read_url is None:
        return None
    if not as_text("read_url", read_url):
        raise InvalidInputError("read_url is empty", "Pass a URL, or nothing to read from the primary.")
    return _checked(read_url, "read_url")


def _checked(url: str, name: str) -> str:
    url = re.sub(r"^postgresql\+\w+://", "postgresql://", as_text(name, url))  # SQLAlchemy's spelling
    try:
        conninfo_to_dict(url)
    except ProgrammingError:
        # The driver's message would repeat the password.
        raise InvalidInputError(
            f"{name} is malformed", "Write it as postgresql://user:password@host:5432/database."
        ) from None
    return url


def resolve_url(url: str | None) -> str:
    """As `given_url`, but start the embedded server when that is the one meant."""
    return given_url(url) or embedded_server_starter()()


def embedded_server_starter() -> Callable[[], str]:
    """A function that starts today's embedded server unless it is running, and returns its address."""
    from memdb.server import EmbeddedServer

    return EmbeddedServer().start
