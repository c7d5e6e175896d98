"""Every error that memdb raises. Those that start in SQL have a SQLSTATE of their own."""

from typing import ClassVar


class MemdbError(Exception):
    """The base of all memdb errors: what went wrong, and a hint on how to cure it."""

    sqlstate: ClassVar[str | None] = None

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nHint: {self.hint}" if self.hint else self.message


class InvalidInputError(MemdbError, ValueError):
    """An argument is missing, malformed or past a limit."""

    sqlstate = "MD001"


class NotFoundError(MemdbError, LookupError):
    """The scope has no such card."""

    sqlstate = "MD002"


class ConflictError(MemdbError):
    """The key's effective card is not the one in `expected_id`."""

    sqlstate = "MD003"


class IdempotencyError(MemdbError):
    """An idempotency key was used before with other content."""

    sqlstate = "MD004"


class InvalidVectorError(InvalidInputError):
    """A vector is zero, not finite, or of the wrong size."""

    sqlstate = "MD005"


class EmbedderMismatchError(MemdbError):
    """The store was filled by another embedding model."""

    sqlstate = "MD006"


class InvalidPinError(InvalidInputError):
    """`max_event_id` names an event that has not been written."""

    sqlstate = "MD007"


class LockTimeoutError(MemdbError):
    """Another transaction held the scope's write lock for too long."""

    sqlstate = "MD008"


class ReadOnlyError(MemdbError):
    """A write to a pinned scope, or a change to the append-only journal."""

    sqlstate = "MD009"


class SchemaError(MemdbError):
    """The database cannot hold memdb, or its schema is missing, older or newer than this code."""

    sqlstate = "MD010"


class AccessDeniedError(MemdbError):
    """The role has not been granted this level of access to the scope."""

    sqlstate = "MD011"


class DatabaseError(MemdbError):
    """PostgreSQL refused for a reason of its own. The driver's error is the `__cause__`."""


class ConnectionFailedError(DatabaseError):
    """The database cannot be reached, or refused the login."""


class UnknownFateError(DatabaseError):
    """The connection was lost during a commit, and memdb could not find out whether the write took effect."""


class SerializationError(DatabaseError):
    """The transaction lost a race with another one. Run it again from its start."""


class ModelError(MemdbError):
    """A model could not be loaded, or failed to answer."""


class ServerError(MemdbError):
    """The embedded server could not be installed, started or stopped."""
