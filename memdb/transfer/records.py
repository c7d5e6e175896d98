"""What passes from a file's reader to the loader."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any, TypeVar

from memdb.errors import InvalidInputError, MemdbError

T = TypeVar("T")


class UnreadableFileError(InvalidInputError):
    """The fault is the whole file's, so skipping a record cannot cure it."""


@dataclass(frozen=True)
class Settings:
    """What the user says about the files."""

    format: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(
        default_factory=dict
    )  # a card's field, and the file's name for it, or "" for none
    timezone: tzinfo = UTC
    date_order: str | None = None
    with_tools: bool = False
    all_scopes: bool = False
    mask: Callable[[str], str] = str  # for the words of Claude Code's sessions


@dataclass
class Summary:
    """All that an import did, and all that it did not."""

    outcomes: Counter[str] = field(default_factory=Counter)
    formats: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    notes: set[str] = field(default_factory=set)
    moved_to_metadata: set[str] = field(default_factory=set)
    # Of the turns that were read, new or not. None stands for turns whose thread is not known.
    threads: set[str | None] = field(default_factory=set)


@dataclass(frozen=True)
class Record:
    """One object or row, as the file has it."""

    place: str  # the file and line, for errors
    fields: dict[str, Any]


@dataclass(frozen=True)
class Bad:
    place: str
    error: MemdbError


@dataclass(frozen=True)
class Entry:
    """A card, and what makes it the same card in a later import."""

    place: str
    card: dict[str, Any]  # the arguments of `remember`
    identity: Any  # JSON
    may_repeat: bool = False  # People say "ok" twice. But an id that comes twice is one message.
    revisable: str | None = None  # a field that the identity leaves open, so that it can change
    is_last_part: bool = False  # of a turn, whose identity ends with the part's number
    file_id: object = None  # what `sources` in later records call it
    memdb_id: int | None = None  # the card that this row was exported from


@dataclass(frozen=True)
class Withdrawn:
    """Messages that the file has replaced with others. An earlier import may have brought them in."""

    thread: str | None  # if its messages follow, and an earlier import may have withdrawn some of them
    turn_ids: list[tuple[object, ...]]


@dataclass(frozen=True)
class Exported:
    """A line of memdb's own export. SQL reads it as it stands."""

    place: str
    line: str
    scope: str
    file_id: int
    mentions: list[int]  # the cards that it names
    has_vector: bool
    embedder: str | None


def entries(records: Iterable[Record | Bad], convert: Callable[[Record], Iterable[T]]) -> Iterator[T | Bad]:
    """Convert each record whole, or report it."""
    for record in records:
        if isinstance(record, Bad):
            yield record
            continue
        try:
            converted: list[T | Bad] = list(convert(record))
        except UnreadableFileError:
            raise
        except InvalidInputError as error:
            converted = [Bad(record.place, error)]
        yield from converted


def as_record(place: str, value: object) -> Record | Bad:
    if isinstance(value, dict):
        return Record(place, value)
    return Bad(place, InvalidInputError("not a JSON object", 'A record looks like {"text": "..."}.'))


_KINDS: dict[type, str] = {str: "text", dict: "an object", list: "a list"}


def part(fields: Mapping[str, Any], name: str, kind: type[T], required: bool = False) -> T:
    """A field of another program's record. One that is missing or null is empty."""
    value = fields.get(name)
    if required and not value:
        raise InvalidInputError(f"there is no {name}", "If the file is of another kind, name that with --format.")
    if value is not None and not isinstance(value, kind):
        raise InvalidInputError(f"{name} is not {_KINDS[kind]}", "If the file is of another kind, use --format.")
    return kind() if value is None else value
