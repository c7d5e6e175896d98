"""Replies that are not just what the Python verb returns. Where a command has `--json`, they are what it prints."""

from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar, cast

from memdb import AsyncScope, Card, Event, InvalidInputError, Recall
from memdb.web.limits import Limits

T = TypeVar("T")


@dataclass(frozen=True)
class Recorded:
    """The id of the event that a write appended."""

    id: int


@dataclass(frozen=True)
class Erased:
    """The number of cards erased."""

    erased: int


@dataclass(frozen=True)
class Embedded:
    embedded: int


@dataclass(frozen=True)
class Deleted:
    """The number of passages forgotten."""

    forgotten: int


@dataclass(frozen=True)
class Retracted:
    """The tombstone's id, and the version that holds now."""

    id: int
    current: Card | None


@dataclass(frozen=True)
class Forgotten:
    """The tombstone's id, and the version that it ended."""

    id: int
    ended: Card | None


@dataclass(frozen=True, kw_only=True)
class Answer(Recall):
    """`hits` is empty when memdb abstains; `candidates` then shows what it turned down."""

    abstained: bool = False
    is_unsure: bool = False


@dataclass(frozen=True)
class Prompted:
    """A lesson, with the prompt for a model of your own and the JSON schema of its reply."""

    turns: list[Card]
    earlier: list[Card]
    known: list[Card]
    prompt: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class IndexedText:
    source: str
    outcome: Literal["created", "updated", "unchanged"]
    passages: int
    embedded: int


async def recall(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> Answer:
    return _copied(Answer, await mem.recall(**arguments))


async def lesson(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> Prompted | None:
    unread = await mem.lesson(**arguments)
    return None if unread is None else _copied(Prompted, unread)


async def index_text(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> IndexedText:
    return _copied(IndexedText, await mem.documents.index_text(**arguments))


async def retract(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> Retracted:
    tombstone = await mem.retract(**arguments)
    key = next((event.key for event in await mem.changes(tombstone - 1, max_events=1)), None)
    return Retracted(tombstone, await mem.get(key) if key else None)


async def forget(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> Forgotten:
    ended = await mem.get(arguments["key"], as_of=arguments.get("at"))
    return Forgotten(await mem.forget(**arguments), ended)


async def configure(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> dict[str, Any]:
    await mem.configure(**arguments["settings"])
    return await mem.settings()


async def effective(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> list[Card]:
    cards = []
    async for card in mem.effective(**arguments):
        cards.append(card)
        if len(cards) > limits.reply_rows:
            raise InvalidInputError(f"over {limits.reply_rows} cards hold", "Page through them with list_cards.")
    return cards


async def changes(mem: AsyncScope, arguments: dict[str, Any], limits: Limits) -> list[Event]:
    asked, too_many = arguments.get("max_events"), limits.reply_rows + 1
    events = await mem.changes(**arguments | {"max_events": too_many if asked is None else min(asked, too_many)})
    if len(events) == too_many:
        raise InvalidInputError(
            f"there are over {limits.reply_rows} events", "Pass a smaller max_events, and go on from the last id."
        )
    return events


def _copied(reply: type[T], result: object) -> T:
    return reply(**{field.name: getattr(result, field.name) for field in fields(cast(Any, reply))})
