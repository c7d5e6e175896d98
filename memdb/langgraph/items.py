"""How an item is kept as a card, and read back from one. No I/O."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from langgraph.store.base import PutOp, get_text_at_path

from memdb.client.arguments import as_json, as_number
from memdb.errors import InvalidInputError
from memdb.langgraph.checks import as_paths
from memdb.results import Card, Event

INDEXED, UNINDEXED = "fact", "unindexed"  # a card's kind
LONGEST_TEXT = 100_000
LONGEST_LABEL = 100
# A refresh is a new version. It gives this much more than the TTL, so that the reads soon after it need none.
REFRESH_SLACK = 1.1


@dataclass(frozen=True)
class Version:
    """What an item became at a moment. The value of a deletion is None."""

    at: datetime
    value: dict[str, Any] | None


def labels(fields: Mapping[str, Any]) -> dict[str, str]:
    """The short strings of a value or a filter. They are kept in metadata, where a search can test them itself."""
    return {name: text for name, text in fields.items() if isinstance(text, str) and len(text) <= LONGEST_LABEL}


def draft(put: PutOp, fields: Sequence[str], previous: Card | None, now: datetime | None) -> dict[str, Any]:
    """The arguments of `remember`. `now` is needed if the item has a TTL."""
    if not isinstance(put.value, Mapping):
        raise InvalidInputError(f"an item's value must be a dict, not {type(put.value).__name__}")
    value = json.loads(as_json("value", dict(put.value)))  # as it will be read back
    text = _text(value, [] if put.index is False else fields if put.index is None else put.index)
    kind, text = (INDEXED, text) if text else (UNINDEXED, "(not indexed)")
    card: dict[str, Any] = {"key": put.key, "value": value, "text": text, "kind": kind}
    metadata: dict[str, Any] = {"labels": labels(value)}

    if now and put.ttl is not None:
        # It dates from a moment ago, so a refresh of the old value since then would hide it.
        card |= {"valid_from": now, "valid_until": _expiry(now, put.ttl), "expected_id": previous.id if previous else 0}
        metadata["ttl"] = put.ttl
    elif previous and previous.valid_until is None and all(_same(getattr(previous, f), card[f]) for f in card):
        return card | {"metadata": previous.metadata}  # which makes the write a no-op
    if previous:
        metadata["created_at"] = _time(previous, "created_at").isoformat()
    return card | {"metadata": metadata}


def has_ttl(card: Card) -> bool:
    return card.valid_until is not None and "ttl" in card.metadata


def refreshed(card: Card, now: datetime) -> dict[str, Any] | None:
    """The arguments of `remember` that give a card its whole TTL again, unless it still has that long."""
    ttl = card.metadata["ttl"]
    if card.valid_until is None or card.valid_until >= _expiry(now, ttl):
        return None
    times = {name: _time(card, name).isoformat() for name in ("created_at", "updated_at")}
    return {
        **{name: getattr(card, name) for name in ("key", "value", "text", "kind")},
        "metadata": card.metadata | times,
        "valid_from": now,
        "valid_until": _expiry(now, ttl * REFRESH_SLACK),
        "expected_id": card.id,
    }


def value_of(card: Card | Event) -> dict[str, Any]:
    """A card that was written past the store may have no dict."""
    return card.value if isinstance(card.value, dict) else {"text": card.text}


def item_fields(card: Card) -> dict[str, Any]:
    return {
        "namespace": namespace_of(card.scope),
        "key": card.key,
        "value": value_of(card),
        "created_at": _time(card, "created_at"),
        "updated_at": updated_at(card),
    }


def namespace_of(scope: str) -> tuple[str, ...]:
    return tuple(scope.split(".")[1:])


def updated_at(card: Card) -> datetime:
    return _time(card, "updated_at")


def versions(events: list[Event]) -> list[Version]:
    """The puts and deletions in a fact's history. Only a refresh carries an `updated_at`."""
    return [
        Version(event.valid_from or event.at or event.recorded_at, value_of(event) if event.type == "card" else None)
        for event in events
        if event.type in ("card", "forget") and "updated_at" not in (event.metadata or {})
    ]


def _same(one: Any, other: Any) -> bool:
    """As JSON, in which 1 is not true."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def _time(card: Card, name: str) -> datetime:
    return datetime.fromisoformat(card.metadata[name]) if name in card.metadata else card.valid_from


def _expiry(now: datetime, ttl: float) -> datetime:
    if not 0 <= as_number("ttl", ttl) <= 1e9:
        raise InvalidInputError(f"ttl is {ttl}", "Pass minutes, from 0 to a billion, or None for no end.")
    return now + timedelta(minutes=ttl)


def _text(value: dict[str, Any], paths: Sequence[str]) -> str:
    paths = as_paths(paths)
    parts = (part for path in paths for part in (_lines(value) if path == "$" else get_text_at_path(value, path)))
    return "\n".join(parts).strip()[:LONGEST_TEXT]


def _lines(value: Any, name: str = "") -> Iterator[str]:
    """Not JSON, whose escapes would join words: a line break before "name" makes it "nname"."""
    if isinstance(value, dict):
        for inner in sorted(value):
            yield from _lines(value[inner], inner)
    elif isinstance(value, list):
        for member in value:
            yield from _lines(member, name)
    elif value is not None:
        yield f"{name}: {value}"
