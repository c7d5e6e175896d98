"""Which database a call means."""

import os
import re

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from memdb.errors import InvalidInputError


def given_url(url: str | None) -> str | None:
    """The URL that the caller or the environment names; None stands for the embedded server."""
    if url == "":
        raise InvalidInputError("the database URL is empty", "Pass a URL, or nothing for the embedded server.")
    url = url or os.environ.get("MEMDB_URL")
    if not url:
        return None
    url = re.sub(r"^postgresql\+\w+://", "postgresql://", url)  # SQLAlchemy's spelling
    try:
        conninfo_to_dict(url)
    except ProgrammingError:
        # The driver's message would repeat the password.
        raise InvalidInputError(
            "the database URL is malformed", "Write it as postgresql://user:password@host:5432/database."
        ) from None
    return url


def resolve_url(url: str | None) -> str:
    """As `given_url`, but start the embedded server when that is the one meant."""
    from memdb.server import EmbeddedServer

    return given_url(url) or EmbeddedServer().start()
