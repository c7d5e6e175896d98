"""Python values as SQL arguments. Only what cannot cross the wire is checked here: the rules are in SQL."""

import json
import numbers
import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from memdb.errors import InvalidInputError, InvalidVectorError
from memdb.results import Card
from memdb.results.display import shortened

if TYPE_CHECKING:
    from pgvector import Vector

Time: TypeAlias = datetime | date | str
CardId: TypeAlias = int | Card
Function = TypeVar("Function", bound=Callable[..., object])

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_JSON_NUL = re.compile(r"(?<!\\)(\\\\)*\\u0000")

# The base class's own method: a subclass may print nanoseconds, which a read of the same time would leave out.
_encode = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode


class Json(str):
    """Text that is JSON already."""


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
                f"{name} is not an ISO date or time: {shortened(str(value))!r}",
                "Write it as 2024-06-01 or 2024-06-01T09:30+03:00.",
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


def as_links(name: str, value: object) -> Json:
    def plain(link: object) -> object:
        if isinstance(link, Mapping):
            return {field: content.id if isinstance(content, Card) else content for field, content in link.items()}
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


def as_switch(name: str, value: object) -> bool:
    """As `if` reads it, for the flags that have always taken any value."""
    try:
        return bool(value)
    except (TypeError, ValueError):
        raise _wrong_type(name, value, "True or False") from None


def as_json(name: str, value: object) -> Json:
    if isinstance(value, Json):
        return value
    try:
        encoded = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except RecursionError:
        raise InvalidInputError(f"{name} is nested too deeply", "Flatten it, or store it as text.") from None
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"{name} is not JSON: {error}") from None
    return Json(as_text(name, _JSON_NUL.sub("\x00", encoded) if "\\u0000" in encoded else encoded))


def as_items(name: str, value: object) -> list[Any]:
    try:
        items = None if isinstance(value, str | bytes | Mapping) else iter(value)  # type: ignore[call-overload]
    except TypeError:
        items = None
    if items is None:
        raise _wrong_type(name, value, "a list")
    return list(items)


def as_callback(name: str, value: Function | None) -> Function | None:
    if value is not None and not callable(value):
        raise _wrong_type(name, value, "a function")
    return value


def list_of(convert: Callable[[str, object], Any]) -> Callable[[str, object], list[Any]]:
    def as_list(name: str, value: object) -> list[Any]:
        return [None if item is None else convert(name, item) for item in as_items(name, value)]

    return as_list


def as_vector(name: str, value: object) -> "Vector":
    import numpy as np
    from pgvector import Vector

    if isinstance(value, Vector):
        return value
    try:
        with np.errstate(over="ignore"):
            numbers = np.asarray(value, dtype=np.float32)
    except OverflowError:
        raise InvalidVectorError(f"the {name} holds too large a number") from None
    except (TypeError, ValueError):
        numbers = None
    if numbers is None or numbers.ndim != 1:
        raise InvalidVectorError(f"{name} is not a flat list or array of numbers")
    # The server would refuse these as it reads the parameter, without saying which card they belong to.
    if not 1 <= len(numbers) <= 16000:
        problem = f"has {len(numbers)} dimensions, and must have 1 to 4000"
    elif not np.isfinite(numbers).all():
        problem = "holds NaN" if np.isnan(numbers).any() else "holds an infinity"
    else:
        return Vector(numbers)
    raise InvalidVectorError(f"the embedding {problem}", "Pass the model's output as it is, or no embedding at all.")


def _wrong_type(name: str, value: object, wanted: str) -> InvalidInputError:
    return InvalidInputError(f"{name} must be {wanted}, not {type(value).__name__}")


_TEXTS = """
    scope text key kind thread idempotency_key reason query prefix embedder cards type summary role level
    source document pattern timeout lines request name extractor key_prefix contains cursor hash
"""
_NAMES: dict[tuple[str, Callable[[str, object], Any]], str] = {
    ("text", as_text): _TEXTS,
    ("timestamptz", as_time): "valid_from valid_until at as_of since before now earlier earlier_since recorded_at",
    ("bigint", as_integer): "max_event_id after most length token_id",
    ("bigint", as_id): "card_id expected_id to_id goal",
    ("integer", as_integer): "k max_events dimensions size depth max_matches",
    ("double precision", as_number): "importance expand threshold weight reward prefer_valence",
    ("boolean", as_flag): "again exact_scan read_time deferred patient quantize ignore_case vectors",
    ("jsonb", as_json): "drafts value metadata settings new_ids options arguments",
    ("jsonb", as_links): "links",
    (
        "text[]",
        list_of(as_text),
    ): "speakers tags kinds channels scopes types pieces leads headings texts idempotency_keys hashes",
    ("bigint[]", list_of(as_id)): "sources card_ids",
    ("bigint[]", list_of(as_integer)): "max_event_ids embedded",
    ("vector", as_vector): "embedding",
    ("vector[]", list_of(as_vector)): "embeddings",
}

# An argument's name decides its type, in every function alike.
TYPES = {name: sql_type for (sql_type, _), names in _NAMES.items() for name in names.split()}
_CONVERTERS = {name: convert for (_, convert), names in _NAMES.items() for name in names.split()}


def converted(arguments: Mapping[str, object]) -> dict[str, Any]:
    return {name: None if value is None else _CONVERTERS[name](name, value) for name, value in arguments.items()}


def json_object(arguments: Mapping[str, object]) -> Json:
    """Converted arguments as one JSON object, without those that are None."""
    members = (f'"{name}":{_as_member(value)}' for name, value in arguments.items() if value is not None)
    return Json(f"{{{','.join(members)}}}")


def _as_member(value: object) -> str:
    if isinstance(value, Json):
        return value
    # As text, since JSON has no NaN, and it is for SQL to refuse one.
    return _encode(str(value) if isinstance(value, float) else value)
