"""The one place where the driver's errors become memdb's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psycopg

from memdb import errors

BY_SQLSTATE: dict[str, type[errors.MemdbError]] = {
    "22": errors.InvalidInputError,
    "25006": errors.ReadOnlyError,
    "42501": errors.AccessDeniedError,
    "40001": errors.SerializationError,
    "40P01": errors.SerializationError,
    "08": errors.ConnectionFailedError,
    "28": errors.ConnectionFailedError,
    "57P": errors.ConnectionFailedError,
} | {
    kind.sqlstate: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, errors.MemdbError) and kind.sqlstate
}

HINTS: dict[type[errors.MemdbError], str] = {
    errors.ConnectionFailedError: "Check that the server is up, and the host, user, password and database in the URL.",
    errors.AccessDeniedError: "Connect as the role that installed memdb, or as one that it has granted access.",
    errors.SerializationError: "Roll the transaction back and run it again.",
}


def translate(error: BaseException) -> errors.MemdbError:
    diagnostic = getattr(error, "diag", None)
    state = getattr(diagnostic, "sqlstate", None) or ""
    unreachable = not state and isinstance(error, psycopg.OperationalError)
    fallback = errors.ConnectionFailedError if unreachable else errors.DatabaseError
    kind = BY_SQLSTATE.get(state) or BY_SQLSTATE.get(state[:3]) or BY_SQLSTATE.get(state[:2]) or fallback
    message = getattr(diagnostic, "message_primary", None) or str(error).strip().partition("\n")[0]
    return kind(message, getattr(diagnostic, "message_hint", None) or HINTS.get(kind))


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise translate(error) from error


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say which of many inputs an error is about."""
    try:
        yield
    except errors.MemdbError as error:
        error.message = f"{place}: {error.message}"
        raise


@contextmanager
def located_in_batch(place: Callable[[int], str] | None, start: int = 0) -> Iterator[None]:
    """The same for a batch that SQL refuses, which gives the card's index as the error's detail."""
    try:
        yield
    except psycopg.Error as error:
        index = error.diag.message_detail or ""
        # An operational error is not the card's fault, and perhaps worth a retry.
        if place is None or not index.isdigit() or isinstance(error, psycopg.OperationalError):
            raise
        with located(place(start + int(index))), translated():
            raise
