"""The SQL that the client sends, and how its rows become results. No I/O."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Generic, TypeVar, cast

from memdb.client.arguments import TYPES, converted
from memdb.results import Card, Link

T = TypeVar("T")
Row = Sequence[Any]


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
    return select(
        f"select {columns(cast(type, result))} from {call(function, arguments)} r", reader(result), **arguments
    )


def links(**arguments: object) -> Statement[Link]:
    """A call of `memdb.graph`, each of whose rows holds a card."""
    own = _field_names(Link)[:-1]
    sql = f"select {', '.join(own)}, {columns(Card, '(card)')} from {call('graph', arguments)}"
    return select(sql, lambda row: reader(Link)([*row[: len(own)], reader(Card)(row[len(own) :])]), **arguments)


def first(row: Row) -> Any:
    return row[0]


@cache
def columns(result: type, of: str = "r") -> str:
    return ", ".join(f"{of}.{name}" for name in _field_names(result))


def reader(result: type[T]) -> Callable[[Row], T]:
    names = _field_names(cast(type, result))

    def read(row: Row) -> T:
        # As pickle does it. A frozen dataclass's __init__ takes several times as long.
        made = object.__new__(result)
        vars(made).update(zip(names, row, strict=False))
        return made

    return read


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
