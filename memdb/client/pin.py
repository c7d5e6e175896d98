"""What holds every read of a scope or a database back."""

import os
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memdb.client.arguments import Time, as_integer
from memdb.errors import InvalidInputError
from memdb.results.display import shortened


@dataclass(frozen=True)
class Pin:
    max_event_id: int | None = None
    as_of: datetime | None = None
    now: datetime | None = None

    @classmethod
    def from_environment(cls) -> "Pin":
        setting = os.environ.get("MEMDB_MAX_EVENT_ID", "").strip()
        if setting and not (setting.isdecimal() and len(setting) <= 19):
            raise InvalidInputError(f"MEMDB_MAX_EVENT_ID is not an event id: {shortened(setting)!r}")
        return cls(int(setting) if setting else None)

    def ceiling(self, max_event_id: int | None) -> int | None:
        """An argument can look further back than the pin, never past it."""
        if max_event_id is None:
            return self.max_event_id
        max_event_id = as_integer("max_event_id", max_event_id)
        return max_event_id if self.max_event_id is None else min(max_event_id, self.max_event_id)

    def clocks(self, as_of: Time | None, max_event_id: int | None) -> dict[str, Any]:
        return {"as_of": self.as_of or self.now if as_of is None else as_of, "max_event_id": self.ceiling(max_event_id)}
