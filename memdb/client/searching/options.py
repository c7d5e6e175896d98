"""The options of a search, and the settings that the environment gives them."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypedDict

from memdb.client.arguments import Time, as_flag, as_integer, as_json, as_number, as_text, as_time, as_vector, list_of
from memdb.client.pin import Pin
from memdb.errors import InvalidInputError
from memdb.models.embedders.protocol import Vector
from memdb.results.display import shortened


class SearchOptions(TypedDict, total=False):
    """Each with the function that checks it. A line here is all that Python needs to pass on a new option."""

    embedding: Annotated["Vector | None", as_vector]
    k: Annotated[int, as_integer]
    as_of: Annotated[Time | None, as_time]
    max_event_id: Annotated[int | None, as_integer]
    channels: Annotated[Sequence[Literal["vector", "text", "substring"]] | None, list_of(as_text)]
    kinds: Annotated[Sequence[str] | None, list_of(as_text)]
    tags: Annotated[Sequence[str] | None, list_of(as_text)]
    metadata: Annotated[Mapping[str, Any] | None, as_json]
    since: Annotated[Time | None, as_time]
    before: Annotated[Time | None, as_time]
    exact_scan: Annotated[bool, as_flag]
    read_time: Annotated[bool, as_flag]
    now: Annotated[Time | None, as_time]
    expand: Annotated[float, as_number]
    prefer_valence: Annotated[float, as_number]


_CHECKS = {name: annotation.__metadata__[0] for name, annotation in SearchOptions.__annotations__.items()}


def checked(options: SearchOptions, pin: Pin) -> dict[str, Any]:
    """The options that are set, converted for SQL and held to the pin."""
    if unknown := options.keys() - _CHECKS:
        raise InvalidInputError(f"search has no option {min(unknown)!r}", f"Use {', '.join(_CHECKS)}.")
    given = {name: _CHECKS[name](name, value) for name, value in options.items() if value is not None}
    return {"as_of": pin.as_of, "now": pin.now} | given | {"max_event_id": pin.ceiling(given.get("max_event_id"))}


def chosen_threshold(threshold: float | None) -> float | None:
    """The argument, else $MEMDB_THRESHOLD, else None."""
    if threshold is None and (setting := os.environ.get("MEMDB_THRESHOLD")):
        try:
            threshold = float(setting)
        except ValueError:
            raise InvalidInputError(f"MEMDB_THRESHOLD is not a number: {shortened(setting)!r}") from None
    if threshold is not None and math.isnan(threshold := as_number("threshold", threshold)):
        raise InvalidInputError("the threshold is NaN")
    return threshold
