"""The SQL that the client sends, and how its rows become results. No I/O."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Generic, TypeVar

from memdb.client.arguments import TYPES, converted
from memdb.errors import InvalidInputError
from memdb.results import Card, Remembered

T = TypeVar("T")
Row = Sequence[Any]

DRAFT_FIELDS = (
    *("text", "key", "value", "valid_from", "valid_until", "embedding", "kind", "tags", "metadata"),
    *("importance", "thread", "idempotency_key", "expected_id", "sources"),
)


@dataclass(frozen=True)
class Statement(Generic[T]):
    sql: str
    parameters: Mapping[str, Any] | None
    read: Callable[[Row], T]


def script(sql: str) -> Statement[Any]:
    """SQL that is sent as it stands, and may hold several statements."""
    return Statement(sql, None, first)


def select(sql: str, read: Callable[[Row], T], /, **arguments: object) -> Statement[T]:
    """A query in which `:name` stands for an argument."""
    return Statement(_typed(sql), converted(arguments), read)


def scalar(function: str, /, **arguments: object) -> Statement[Any]:
    """A call of a function in schema memdb."""
    return select(f"select {call(function, arguments)}", first, **arguments)


def rows(result: type[T], function: str, /, **arguments: object) -> Statement[T]:
    """A call of a function that returns a set, read into a dataclass with the same field names."""
    return select(f"select {columns(result)} from {call(function, arguments)} r", reader(result), **arguments)


def write(scope: str, draft: Mapping[str, Any], embedder: str | None) -> Statement[Remembered]:
    if unknown := draft.keys() - set(DRAFT_FIELDS):
        raise InvalidInputError(f"a card has no field {min(map(repr, unknown))}", f"Use {', '.join(DRAFT_FIELDS)}.")
    return select(
        _WRITE, _read_written, scope=scope, embedder=embedder, **{name: draft.get(name) for name in DRAFT_FIELDS}
    )


def first(row: Row) -> Any:
    return row[0]


def columns(result: type, of: str = "r") -> str:
    return ", ".join(f"{of}.{name}" for name in _field_names(result))


def reader(result: type[T]) -> Callable[[Row], T]:
    return lambda row: result(**_named(result, row))


def call(function: str, arguments: Mapping[str, object]) -> str:
    # None means the function's default. The first two arguments have none, so SQL gets to refuse their null.
    names = [name for place, (name, value) in enumerate(arguments.items()) if value is not None or place < 2]
    return f"memdb.{function}({', '.join(f'{name} => :{name}' for name in names)})"


@cache
def _typed(sql: str) -> str:
    return re.sub(r"(?<!:):([a-z_]+)", lambda name: f"%({name[1]})s::{TYPES[name[1]]}", sql)


@cache
def _field_names(result: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(result))


def _named(result: type, row: Row) -> dict[str, Any]:
    return dict(zip(_field_names(result), row, strict=False))


_WRITE = f"""
    select w.outcome, {columns(Card, "(w.card)")}, {columns(Card, "(w.superseded)")}
    from memdb._write(
        row(null, :scope, :key, :text, :value, :valid_from, :valid_until, null,
            :kind, :tags, :metadata, :importance, :thread, :sources)::memdb.card,
        :embedding, :embedder, :idempotency_key, :expected_id
    ) w
"""


def _read_written(row: Row) -> Remembered:
    card = _named(Card, row[1:])
    if card["text"] is None:  # the retry of a write that has been erased since
        card |= {"text": "", "kind": "", "tags": [], "metadata": {}, "importance": 0.0, "sources": []}
    superseded = Card(**_named(Card, row[1 + len(card) :])) if row[0] == "superseded" else None
    return Remembered(**card, outcome=row[0], superseded=superseded)
