"""The keyword arguments that several calls share, and the settings that the environment gives them."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypedDict

from memdb.client.arguments import Time, as_integer, as_number
from memdb.errors import InvalidInputError
from memdb.models.embedders.protocol import Vector

Level = Literal["read", "write", "erase"]


class SearchOptions(TypedDict, total=False):
    embedding: "Vector | None"
    k: int
    as_of: Time | None
    max_event_id: int | None
    channels: Sequence[Literal["vector", "text", "substring"]] | None
    kinds: Sequence[str] | None
    tags: Sequence[str] | None
    metadata: Mapping[str, Any] | None
    since: Time | None
    before: Time | None
    exact_scan: bool
    read_time: bool
    now: Time | None
    expand: float
    prefer_valence: float


def check_options(options: Mapping[str, object]) -> None:
    if unknown := options.keys() - SearchOptions.__annotations__:
        raise InvalidInputError(
            f"search has no option {min(unknown)!r}", f"Use {', '.join(SearchOptions.__annotations__)}."
        )


@dataclass(frozen=True)
class Pin:
    """What holds every read of a scope or a database back."""

    max_event_id: int | None = None
    as_of: datetime | None = None
    now: datetime | None = None

    @classmethod
    def from_environment(cls) -> "Pin":
        setting = os.environ.get("MEMDB_MAX_EVENT_ID", "").strip()
        if setting and not setting.isdecimal():
            raise InvalidInputError(f"MEMDB_MAX_EVENT_ID is not an event id: {setting!r}")
        return cls(int(setting) if setting else None)

    def ceiling(self, max_event_id: int | None) -> int | None:
        """An argument can look further back than the pin, never past it."""
        if max_event_id is None:
            return self.max_event_id
        max_event_id = as_integer("max_event_id", max_event_id)
        return max_event_id if self.max_event_id is None else min(max_event_id, self.max_event_id)

    def clocks(self, as_of: Time | None, max_event_id: int | None) -> dict[str, Any]:
        return {"as_of": self.as_of or self.now if as_of is None else as_of, "max_event_id": self.ceiling(max_event_id)}

    def applied_to(self, options: SearchOptions) -> dict[str, Any]:
        check_options(options)
        held = {"as_of": self.as_of, "now": self.now}
        given = {name: value for name, value in options.items() if value is not None}
        return held | given | {"max_event_id": self.ceiling(options.get("max_event_id"))}


def chosen_threshold(threshold: float | None) -> float | None:
    """The argument, else $MEMDB_THRESHOLD, else None."""
    if threshold is None and (setting := os.environ.get("MEMDB_THRESHOLD")):
        try:
            threshold = float(setting)
        except ValueError:
            raise InvalidInputError(f"MEMDB_THRESHOLD is not a number: {setting!r}") from None
    if threshold is not None and math.isnan(as_number("threshold", threshold)):
        raise InvalidInputError("the threshold is NaN")
    return threshold
