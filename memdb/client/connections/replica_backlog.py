"""What a replica has yet to be seen to hold. No I/O."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

MOST_SCOPES = 10_000


@dataclass
class Mark:
    """A point on the primary: an event id, or a place in the write-ahead log. None until someone asks the primary."""

    position: int | None = None


class Backlog:
    """Safe to share. A write replaces its scope's mark, so a check of the old mark never clears the new one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._writes: dict[str, Mark] = {}
        self._heads: dict[str, int] = {}
        # Stands for all the writes that are no longer listed.
        self.barrier: Mark | None = None

    def add(self, scope: str, event_id: int | None) -> None:
        with self._lock:
            earlier = self._writes.get(scope, Mark(0)).position
            self._writes[scope] = Mark(None if earlier is None or event_id is None else max(earlier, event_id))
        if len(self._writes) > MOST_SCOPES:
            self.raise_barrier()

    def writes_to(self, scopes: Iterable[str], prefix: str | None) -> dict[str, Mark]:
        with self._lock:
            under_prefix = [] if prefix is None else [scope for scope in self._writes if scope.startswith(prefix)]
            return {scope: self._writes[scope] for scope in (*scopes, *under_prefix) if scope in self._writes}

    def head(self, scope: str) -> int:
        """An event that the replica is known to have reached."""
        return self._heads.get(scope, 0)

    def confirm(self, heads: Mapping[str, int]) -> None:
        """Take note of the replica's heads."""
        with self._lock:
            for scope, head in heads.items():
                mark = self._writes.get(scope)
                if mark and mark.position is not None and mark.position <= head:
                    del self._writes[scope]
                self._heads[scope] = max(head, self._heads.pop(scope, 0))
                if len(self._heads) > MOST_SCOPES:
                    del self._heads[next(iter(self._heads))]

    def raise_barrier(self) -> None:
        """Forget the details, and hold every read back until the replica has all that the primary has now."""
        with self._lock:
            self.barrier = Mark()
            self._writes.clear()
            self._heads.clear()

    def lift(self, barrier: Mark) -> None:
        with self._lock:
            if self.barrier is barrier:
                self.barrier = None
