"""Python values as SQL arguments. Only what cannot cross the wire is checked here: the rules are in SQL."""

import json
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime, time
from typing import Any, TypeAlias

from memdb.client.wire import Floats
from memdb.errors import InvalidInputError, InvalidVectorError
from memdb.results import Card

Time: TypeAlias = datetime | date | str
CardId: TypeAlias = int | Card

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_JSON_NUL = re.compile(r"(?<!\\)(\\\\)*\\u0000")


def as_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong_type(name, value, "text")
    if found := _UNSTORABLE.search(value):
        what = "a NUL character" if found[0] == "\x00" else "a lone surrogate"
        raise InvalidInputError(f"{name} holds {what}, which PostgreSQL cannot store", "Remove or replace it.")
    return value


def as_time(name: str, value: object) -> datetime:
    """A date, or a time without a zone, is UTC."""
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value.strip())
        except ValueError:
            raise InvalidInputError(
                f"{name} is not an ISO date or time: {value!r}", "Write it as 2024-06-01 or 2024-06-01T09:30+03:00."
            ) from None
    if isinstance(value, datetime):
        return value.replace(tzinfo=UTC) if value.utcoffset() is None else value
    if isinstance(value, date):
        return datetime.combine(value, time.min, UTC)
    raise _wrong_type(name, value, "a datetime, a date or an ISO string")


def as_integer(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise _wrong_type(name, value, "an integer")
    if not -(2**63) <= int(value) < 2**63:
        raise InvalidInputError(f"{name} is out of range", "PostgreSQL's integers have at most 19 digits.")
    return int(value)


def as_id(name: str, value: object) -> int:
    return value.id if isinstance(value, Card) else as_integer(name, value)


def as_links(name: str, value: object) -> str:
    def plain(link: object) -> object:
        if isinstance(link, Mapping):
            return {field: plain(content) if field == "to" else content for field, content in link.items()}
        return link.id if isinstance(link, Card) else link

    return as_json(name, [plain(link) for link in as_items(name, value)])


def as_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise _wrong_type(name, value, "a number")
    try:
        return float(value)
    except OverflowError:
        raise InvalidInputError(f"{name} is too large a number") from None


def as_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise _wrong_type(name, value, "True or False")
    return value


def as_json(name: str, value: object) -> str:
    try:
        encoded = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except RecursionError:
        raise InvalidInputError(f"{name} is nested too deeply", "Flatten it, or store it as text.") from None
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"{name} is not JSON: {error}") from None
    return as_text(name, _JSON_NUL.sub("\x00", encoded))


def as_items(name: str, value: object) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise _wrong_type(name, value, "a list")
    return list(value)


def list_of(convert: Callable[[str, object], Any]) -> Callable[[str, object], list[Any]]:
    def as_list(name: str, value: object) -> list[Any]:
        return [None if item is None else convert(name, item) for item in as_items(name, value)]

    return as_list


def as_floats(name: str, value: object) -> Floats:
    if isinstance(value, Floats):
        return value
    import numpy as np

    try:
        with np.errstate(over="ignore"):
            floats = np.asarray(value, dtype=">f4")
    except (TypeError, ValueError):
        floats = None
    if floats is None or floats.ndim != 1:
        raise InvalidVectorError(f"{name} is not a flat list or array of numbers")
    cells = np.empty(len(floats), dtype=[("size", ">i4"), ("value", ">f4")])
    cells["size"], cells["value"] = 4, floats
    return Floats(cells.tobytes())


def _wrong_type(name: str, value: object, wanted: str) -> InvalidInputError:
    return InvalidInputError(f"{name} must be {wanted}, not {type(value).__name__}")


_TEXTS = """
    scope text key kind thread idempotency_key reason query prefix embedder cards type summary role level
    source document pattern timeout lines
"""
_NAMES: dict[tuple[str, Callable[[str, object], Any]], str] = {
    ("text", as_text): _TEXTS,
    ("timestamptz", as_time): "valid_from valid_until at as_of since before now earlier recorded_at",
    ("bigint", as_integer): "max_event_id after most",
    ("bigint", as_id): "card_id expected_id to_id goal",
    ("integer", as_integer): "k max_events dimensions size depth max_matches",
    ("double precision", as_number): "importance expand threshold weight reward prefer_valence",
    ("boolean", as_flag): "exact_scan read_time deferred patient quantize ignore_case vectors",
    ("jsonb", as_json): "value metadata settings new_ids",
    ("jsonb", as_links): "links",
    ("text[]", list_of(as_text)): "tags kinds channels scopes types pieces leads headings texts idempotency_keys",
    ("bigint[]", list_of(as_id)): "sources card_ids",
    ("bigint[]", list_of(as_integer)): "max_event_ids embedded",
    ("real[]", as_floats): "embedding embeddings",
}

# An argument's name decides its type, in every function alike.
TYPES = {name: sql_type for (sql_type, _), names in _NAMES.items() for name in names.split()}
_CONVERTERS = {name: convert for (_, convert), names in _NAMES.items() for name in names.split()}


def converted(arguments: Mapping[str, object]) -> dict[str, Any]:
    return {name: None if value is None else _CONVERTERS[name](name, value) for name, value in arguments.items()}
