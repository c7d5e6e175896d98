"""Telegram Desktop's result.json: one chat, or a whole account."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from memdb.transfer.dates import DateColumn
from memdb.transfer.json_text import JsonPath, json_values
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, as_record, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import Turn, turn_entries

_CHAT = r"((left_)?chats\.list\.\*\.)?"
_ABOUT_CHAT = re.compile(_CHAT + "(id|name|type)")
_ABOUT_OR_MESSAGE = re.compile(_CHAT + r"(id|name|type|messages\.\*)")
_NEVER = re.compile("0$|19(69|70)-")
_MEDIA = {"photo", "file", "media_type", "poll", "location_information", "contact_information"}


def recognises(sample: Sample) -> bool:
    return (
        any(sample.has("", name) for name in ("personal_information", "frequent_contacts", "chats.list", "left_chats"))
        or sample.has("", "about", "contacts.list")
        or any(sample.has("messages.*.", "id", "type", name) for name in ("from_id", "actor_id", "text_entities"))
        or (sample.has("", "id", "type", "messages") and not sample.has("", "messages.*"))
    )


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    times = DateColumn("date", settings, summary)
    chat: dict[str, Any] = {}

    def records() -> Iterator[Record | Bad]:
        nonlocal chat
        chats, surveyed = defaultdict[JsonPath, dict[str, Any]](dict), False
        for place, path, value in _values(source, _ABOUT_OR_MESSAGE):
            if isinstance(path[-1], str):
                chats[path[:-1]][path[-1]] = value
                continue
            chat = chats[path[:-2]]
            # Telegram describes a chat before its messages, but a tool may have sorted the keys.
            if not surveyed and not {"id", "type"} <= chat.keys():
                surveyed = True
                for _, about, detail in _values(source, _ABOUT_CHAT):
                    chats[about[:-1]][str(about[-1])] = detail
            yield as_record(place, value)

    def convert(record: Record) -> Iterator[Entry]:
        message = record.fields
        if chat.get("type") == "verification_codes" or chat.get("id") == 777000:
            summary.left_out["login codes and notices from Telegram"] += 1
            return
        if (kind := part(message, "type", str, required=True)) != "message":
            is_known = kind in ("service", "unsupported")
            summary.left_out["service messages" if is_known else f"messages of the unknown type {kind[:40]!r}"] += 1
            return
        text = _text(message.get("text_entities") or message.get("text") or message.get("rich_message"))
        if _MEDIA & message.keys():
            summary.left_out["images and other attachments"] += 1
            if not text.strip():
                return
        if "date_unixtime" not in message:
            summary.notes.add(f"times without a zone were read as {settings.timezone}; --timezone overrules that")
        at = times.read(message.get("date_unixtime") or part(message, "date", str, required=True))
        name = chat.get("id") or chat.get("name") or chat.get("type")
        edited = message.get("edited_unixtime") or message.get("edited")
        metadata = {
            "source": "telegram",
            "title": chat.get("name"),
            "message_id": message.get("id"),
            "reply_to": message.get("reply_to_message_id"),
            "forwarded_from": message.get("forwarded_from"),
            # Old exports date the edit of an unedited message to 1970.
            "edited_at": times.read(edited).isoformat() if edited and not _NEVER.match(str(edited)) else None,
        }
        speaker = str(message.get("from") or message.get("from_id") or chat.get("name") or "")
        known_by = ("telegram", str(name), str(message.get("id") or (at, speaker, text)))
        yield from turn_entries(record.place, Turn(known_by, f"telegram/{name}", speaker, text, at, metadata), summary)

    return entries(records(), convert)


def _values(source: Source, paths: re.Pattern[str]) -> Iterator[tuple[str, JsonPath, Any]]:
    return json_values(source, lambda path: bool(paths.fullmatch(path)), hex_escapes=True)


def _text(content: object) -> str:
    """The words of a string, of a list of strings and entities, or of a rich message's blocks."""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if not isinstance(content, dict):
        return content if isinstance(content, str) else ""
    if "text" in content:
        return _text(content["text"]) + (f" ({content['href']})" if content.get("href") else "")
    inner = (block for value in content.values() if isinstance(value, list) for block in value)
    return "\n".join(filter(None, map(_text, inner)))
