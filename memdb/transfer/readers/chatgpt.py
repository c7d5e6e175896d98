"""ChatGPT's data export: conversations.json, or its shards."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from memdb.errors import InvalidInputError
from memdb.transfer.dates import DateColumn
from memdb.transfer.json_text import json_values
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, Withdrawn, as_record, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import TOOLS, Turn, turn_entries

_LISTS = ("*", "conversations.*")
# What only ChatGPT's own page can draw: a kind and its arguments, between characters of the private use area.
_WIDGET = re.compile("\ue200([^\ue200\ue201]*)(?:\ue201|\\Z)")
_STRAY_MARKS = re.compile("[\ue200-\ue206]|【\\d[^【】]*†[^【】]*】")


def recognises(sample: Sample) -> bool:
    return any(sample.has(f"{items}.", "mapping") and not sample.has(f"{items}.", "text") for items in _LISTS)


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Withdrawn | Bad]:
    times = DateColumn("create_time", settings, summary)

    def convert(record: Record) -> Iterator[Entry | Withdrawn]:
        conversation = record.fields
        if conversation.get("is_do_not_remember"):
            summary.left_out["conversations marked not to be remembered"] += 1
            return
        name = part(conversation, "conversation_id", str) or part(conversation, "id", str, required=True)
        metadata = {"source": "chatgpt", "title": conversation.get("title")}
        at = None
        shown, replaced = _branches(conversation)
        summary.left_out["messages replaced by an edit or a regeneration"] += len(replaced)
        if replaced:
            yield Withdrawn(f"chatgpt/{name}", [("chatgpt", name, node_id) for node_id in replaced])
        for node_id, message in shown:
            # A thread is ordered by time, and some messages have none, or an earlier one than the message before.
            if stamp := message.get("create_time") or (at is None and conversation.get("create_time")):
                at = max(times.read(stamp), at or times.read(stamp))
            if said := _said(message, settings, summary):
                turn = Turn(("chatgpt", name, node_id), f"chatgpt/{name}", *said, at, metadata)
                yield from turn_entries(record.place, turn, summary)

    return entries((as_record(place, value) for place, _, value in json_values(source, _LISTS.__contains__)), convert)


def _branches(conversation: dict[str, Any]) -> tuple[list[tuple[str, dict[str, Any]]], list[str]]:
    """The messages on the branch that was last on screen, oldest first, and the ids of the others."""
    if "mapping" not in conversation:
        raise InvalidInputError("there is no mapping", "If the file is of another kind, name that with --format.")
    mapping = part(conversation, "mapping", dict)
    nodes = {node_id: part(mapping, node_id, dict) for node_id in mapping}
    messages = {node_id: part(node, "message", dict) for node_id, node in nodes.items()}
    node_id = part(conversation, "current_node", str)
    if node_id not in nodes:
        parents = {part(node, "parent", str) for node in nodes.values()}
        leaves = [leaf for leaf in nodes if leaf not in parents]
        node_id = max(leaves, key=lambda leaf: str(messages[leaf].get("create_time") or ""), default="")
    branch: dict[str, dict[str, Any]] = {}
    while node_id in nodes and node_id not in branch:
        branch[node_id] = messages.pop(node_id)
        node_id = part(nodes[node_id], "parent", str)
    shown = [(node_id, message) for node_id, message in reversed(branch.items()) if message]
    return shown, [node_id for node_id, message in messages.items() if message]


def _said(message: dict[str, Any], settings: Settings, summary: Summary) -> tuple[str, str] | None:
    role, content = part(part(message, "author", dict), "role", str), part(message, "content", dict)
    kind = content.get("content_type")
    if role == "system" or part(message, "metadata", dict).get("is_visually_hidden_from_conversation"):
        summary.left_out["hidden and system messages"] += 1
    elif kind in ("thoughts", "reasoning_recap"):
        summary.left_out["reasoning"] += 1
    elif (role == "tool" or message.get("recipient") not in ("all", None)) and not settings.with_tools:
        summary.left_out[TOOLS] += 1
    else:
        parts = part(content, "parts", list) or [part(content, "text", str) or part(content, "result", str)]
        spoken = [item.get("text") if isinstance(item, dict) else item for item in parts]
        texts = [text for text in spoken if isinstance(text, str)]
        summary.left_out["images and other attachments"] += len(parts) - len(texts)
        return (role, _STRAY_MARKS.sub("", _WIDGET.sub(_words_of, "\n\n".join(texts)))) if texts else None
    return None


def _words_of(widget: re.Match[str]) -> str:
    """What it adds to the sentence. Citations, carousels and the like add nothing."""
    kind, *arguments = widget[1].split("\ue202")
    if not arguments:
        return "" if re.fullmatch(r"(?s)(file)?cite.*|\w+[\[{].*", kind) else kind
    if kind in ("url", "link_title", "video"):
        return arguments[0] + "".join(f" ({target})" for target in arguments[1:2] if target.startswith("http"))
    if not kind.endswith(("entity", "product")):
        return ""
    with suppress(ValueError, RecursionError):
        details = json.loads(arguments[0])  # as in ["city", "Lisbon", "capital of Portugal"]
        return str(details[:2][-1]) if isinstance(details, list) and details else ""
    return arguments[0]
