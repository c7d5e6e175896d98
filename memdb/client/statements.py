"""The SQL that the client sends, and how its rows become results. No I/O.

A client has to work with the next release's schema. So it calls only public functions and those in sql/client, passes
arguments by name, and names each column that it reads. Each such call is `guarded` against an upgrade.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Generic, Literal, TypeVar, cast

from memdb.client.arguments import TYPES, converted, json_object
from memdb.results import Card, Link
from memdb.schema.revision import guarded

T = TypeVar("T")
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Statement(Generic[T]):
    sql: str
    parameters: Mapping[str, Any] | None
    read: Callable[[Row], T]
    scope: str | None = None  # As a write, it waits for this scope's lock.


def script(sql: str) -> Statement[Any]:
    """SQL that is sent as it stands, and may hold several statements."""
    return Statement(sql, None, only_value)


def select(sql: str, read: Callable[[Row], T], /, **arguments: object) -> Statement[T]:
    """A query in which `:name` stands for an argument."""
    parameters = converted(arguments)
    return Statement(_typed(sql), parameters, read, parameters.get("scope"))


def scalar(function: str, /, **arguments: object) -> Statement[Any]:
    """A call of a function in schema memdb."""
    return select(f"select {call(function, arguments)}", only_value, **arguments)


def rows(result: type[T], function: str, /, **arguments: object) -> Statement[T]:
    """A call of a function that returns a set, read into a dataclass with the same field names."""
    return select(
        f"select {columns(cast(type, result))} from {call(function, arguments)} r", reader(result), **arguments
    )


def request(
    concern: Literal["lookup", "learn", "tend", "maintain", "reembed", "serve"],
    name: str,
    /,
    embeddings: object = None,
    **arguments: object,
) -> Statement[Any]:
    """One of the requests that `memdb._client_<concern>` serves. Each row of its answer is a JSON value."""
    given = converted(arguments)
    packed = converted({"request": name, "arguments": json_object(given), "embeddings": embeddings})
    return Statement(_typed(f"select {call(f'_client_{concern}', packed)}"), packed, only_value, given.get("scope"))


def links(**arguments: object) -> Statement[Link]:
    """A call of `memdb.graph`, each of whose rows holds a card."""
    own = [name for name in _field_names(Link) if name != "card"]
    sql = f"select {', '.join(own)}, {columns(Card, 'card')} from {call('graph', arguments)} r"
    return select(sql, lambda row: reader(Link)({**row, "card": reader(Card, "card")(row)}), **arguments)


def only_value(row: Row) -> Any:
    return next(iter(row.values()), None)


@cache
def columns(result: type, inside: str | None = None, row: str = "r") -> str:
    """The columns of a row that a dataclass needs, or the attributes `inside` one of its composite columns."""
    names = _field_names(result)
    return ", ".join(f'({row}.{inside}).{name} as "{inside}.{name}"' if inside else f"{row}.{name}" for name in names)


def reader(result: type[T], inside: str | None = None) -> Callable[[Row], T]:
    """Reads what `columns` selects."""
    names, labels = _field_names(cast(type, result)), _labels(cast(type, result), inside)

    def read(row: Row) -> T:
        # As pickle does it. A frozen dataclass's __init__ takes several times as long.
        made = object.__new__(result)
        vars(made).update(zip(names, map(row.__getitem__, labels), strict=True))
        return made

    return read


def call(function: str, arguments: Mapping[str, object]) -> str:
    # None means the function's default. The first two arguments have none, so SQL gets to refuse their null.
    names = [name for place, (name, value) in enumerate(arguments.items()) if value is not None or place < 2]
    return f"memdb.{function}({', '.join(f'{name} => :{name}' for name in names)})"


@cache
def _typed(sql: str) -> str:
    typed = re.sub(r"(?<!:):([a-z_]+)", lambda name: _placeholder(name[1]), sql)
    # A plain read of a table needs no guard, and Citus would send the guard to a worker.
    return guarded(typed) if re.search(r"\bmemdb\.\w+\(", sql) else typed


def _placeholder(name: str) -> str:
    # A vector goes in binary with its type's id, and has no cast: pgvector's schema may be off the search path.
    return f"%({name})b" if TYPES[name].startswith("vector") else f"%({name})s::{TYPES[name]}"


@cache
def _field_names(result: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(result))


@cache
def _labels(result: type, inside: str | None) -> tuple[str, ...]:
    return tuple(f"{inside}.{name}" if inside else name for name in _field_names(result))
