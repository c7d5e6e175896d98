"""Records go to SQL in batches. When it refuses one, halving finds the record at fault."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from memdb import errors
from memdb.client.writing.drafts import BATCH
from memdb.transfer.records import Bad

_LARGEST_BATCH = 16_000_000  # characters
_REFUSALS = (errors.InvalidInputError, errors.NotFoundError, errors.ConflictError, errors.IdempotencyError)


class Placed(Protocol):
    @property
    def place(self) -> str: ...


T = TypeVar("T", bound=Placed)


class Batches(Generic[T]):
    """`write` must write all of its records or none."""

    def __init__(self, write: Callable[[Sequence[T]], None], refuse: Callable[[Bad], None]) -> None:
        self._write, self._refuse = write, refuse
        self._pending: list[T] = []
        self._size = 0

    def add(self, record: T, size: int) -> None:
        self._pending.append(record)
        self._size += size
        if len(self._pending) == BATCH or self._size > _LARGEST_BATCH:
            self.flush()

    def flush(self) -> None:
        batch, self._pending, self._size = self._pending, [], 0
        if batch:
            self._attempt(batch)

    def _attempt(self, batch: Sequence[T]) -> None:
        try:
            return self._write(batch)
        except errors.MemdbError as error:
            if not _is_refusal(error):
                raise
            if len(batch) == 1:
                return self._refuse(Bad(batch[0].place, error))
        self._attempt(batch[: len(batch) // 2])
        return self._attempt(batch[len(batch) // 2 :])


def _is_refusal(error: errors.MemdbError) -> bool:
    """Whether a record is at fault, rather than the server or the role. Class 54 is a limit of PostgreSQL's."""
    return isinstance(error, _REFUSALS) or (getattr(error.__cause__, "sqlstate", None) or "").startswith("54")
