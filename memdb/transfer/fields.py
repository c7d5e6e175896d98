"""A user's own records, from a table or from JSON, as cards."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from memdb.client.writing import drafts
from memdb.client.writing.messages import message_as_card
from memdb.errors import InvalidInputError
from memdb.transfer.dates import DateColumn
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, UnreadableFileError, entries

FIELDS = (*drafts.FIELDS, "speaker")

_RUSSIAN = {
    "текст": "text",
    "ключ": "key",
    "значение": "value",
    "действует с": "valid_from",
    "действует до": "valid_until",
    "теги": "tags",
    "важность": "importance",
}
_DATE_NAMES = {"date", "дата", "time", "timestamp", "created_at", "at"}
_TURN_FIELDS = {"role": "speaker", "content": "text", "at": "valid_from"}


def plain_name(name: str) -> str:
    """The same for "Valid From", "valid-from" and "validFrom"."""
    return re.sub(r"[\s_\ufeff-]+", "", name).casefold()


_KNOWN = {plain_name(name): field for name, field in ({field: field for field in FIELDS} | _RUSSIAN).items()}


def meanings(names: tuple[str, ...], settings: Settings) -> dict[str, str]:
    """For each of a card's fields, the name that holds it. The user's word comes first, then an exact spelling."""
    plain = {plain_name(name): name for name in reversed(names) if plain_name(name)}
    found = {field: plain[plain_name(name)] for field, name in settings.columns.items() if plain_name(name) in plain}
    taken = set(found.values())
    for name in sorted(names, key=lambda name: name not in FIELDS):
        field = _KNOWN.get(plain_name(name))
        if field and name not in taken and field not in settings.columns:
            found.setdefault(field, name)
    if "speaker" in found or ("role" in plain and ("content" in plain or "text" in settings.columns)):
        for alias, field in _TURN_FIELDS.items():
            if alias in plain and plain[alias] not in taken:
                found.setdefault(field, plain[alias])
    return found


class Cards:
    """`records` reads the file from its start, each time that it is called."""

    def __init__(self, records: Callable[[], Iterable[Record | Bad]], settings: Settings, summary: Summary) -> None:
        self._records, self._settings, self._summary = records, settings, summary
        self._unseen = {field for field, name in settings.columns.items() if name}
        self._meanings = lru_cache(256)(partial(meanings, settings=settings))
        self._dates = {
            field: DateColumn(field, settings, summary, partial(self.column, field))
            for field in ("valid_from", "valid_until")
        }

    def read(self, name: str) -> Iterator[Entry | Bad]:
        yield from entries(self._records(), self.convert)
        if self._unseen:
            missing = self._settings.columns[min(self._unseen)]
            raise UnreadableFileError(f"{name} has no field {missing!r}", "Check the spelling in --column.")

    def column(self, field: str) -> Iterator[tuple[str, Any]]:
        for record in self._records():
            if isinstance(record, Record) and (name := self._meanings(tuple(record.fields)).get(field)):
                yield record.place, record.fields[name]

    def convert(self, record: Record) -> Iterator[Entry]:
        card, extra = self.split(record)
        if finished := self.finish(card, extra):
            identity = {name: value for name, value in finished.items() if name != "embedding"}
            yield Entry(record.place, finished, identity, may_repeat=True, file_id=extra.get("id"))

    def split(self, record: Record) -> tuple[dict[str, Any], dict[str, Any]]:
        """A record's fields that a card has, and the others."""
        extra, names = dict(record.fields), self._meanings(tuple(record.fields))
        self._unseen.difference_update(names)
        if "text" not in names and "speaker" not in names:
            raise InvalidInputError(
                f"there is no text among the fields {', '.join(record.fields)[:200]}",
                'Name one "text", or point to it with --column text=NAME.',
            )
        card = {field: value for field, name in names.items() if (value := extra.pop(name)) is not None}
        if "speaker" in card and "text" not in names:
            raise InvalidInputError("a turn has no text", 'Name a field "text", or use --column text=NAME.')
        return card, {name: value for name, value in extra.items() if value is not None}

    def finish(self, card: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any] | None:
        for field, dates in self._dates.items():
            if (value := card.pop(field, "")) != "":
                card[field] = dates.read(value)
        if isinstance(card.get("importance"), str):
            card["importance"] = _share(card["importance"])
        if isinstance(card.get("tags"), str):
            card["tags"] = _tags(card["tags"])
        if "speaker" in card:
            card["text"] = self._spoken(card.get("text", ""))
            if isinstance(card["text"], str) and not card["text"].strip():
                self._summary.left_out["empty messages"] += 1
                return None
            if isinstance(card["speaker"], str):
                card["speaker"] = card["speaker"].strip()
            card = message_as_card(card)
        if "text" not in card:
            raise InvalidInputError("text is empty", "Fill it in, or leave such records out with --skip-bad.")
        if extra:
            metadata = card.get("metadata", {})
            if not isinstance(metadata, dict):
                raise InvalidInputError("metadata is not a JSON object")
            if clash := [name for name in extra if metadata.get(name, extra[name]) != extra[name]]:
                raise InvalidInputError(f"{clash[0]} is both a field and a part of metadata", "Rename one of them.")
            card["metadata"] = extra | metadata
            self._summary.moved_to_metadata.update(extra)
            if "valid_from" not in card and (dated := _DATE_NAMES.intersection(extra)):
                self._summary.notes.add(f"cards with no valid_from date from now: see --column valid_from={min(dated)}")
        return card

    def _spoken(self, content: object) -> object:
        """Chat APIs also give a turn as a list of blocks."""
        if not isinstance(content, list):
            return content
        blocks = [block.get("text") if isinstance(block, dict) else block for block in content]
        texts = [block for block in blocks if isinstance(block, str)]
        self._summary.left_out["parts of messages that are not text"] += len(blocks) - len(texts)
        return "\n\n".join(texts)


def _share(text: str) -> float:
    try:
        return float(text.replace(",", ".").rstrip("% ")) / (100 if "%" in text else 1)
    except ValueError:
        raise InvalidInputError(f"importance is not a number: {text[:80]!r}", "Give one from 0 to 1.") from None


def _tags(text: str) -> Any:
    if text.startswith("["):
        return json_cell("tags", text)
    return [tag.strip() for tag in re.split("[,;\n]", text) if tag.strip()]


def json_cell(name: str, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InvalidInputError(
            f"{name} is not JSON: {text[:80]!r}", f"Write it as JSON, or keep it as metadata with --column {name}="
        ) from None
