"""memdb's logger. It never gets a card's text, a query, a key, a scope's name or a password."""

import logging

log = logging.getLogger("memdb")


def kind_of(error: BaseException) -> str:
    """An error's class and SQLSTATE. Its message may quote a user's text."""
    cause = error.__cause__ or error
    state = getattr(cause, "sqlstate", None)
    return f"{type(cause).__name__} ({state})" if state else type(cause).__name__
