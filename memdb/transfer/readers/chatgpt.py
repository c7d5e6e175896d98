"""ChatGPT's data export: conversations.json, or its shards."""

import re
from collections.abc import Iterator
from typing import Any

from memdb.errors import InvalidInputError
from memdb.transfer.dates import DateColumn
from memdb.transfer.json_text import json_values
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, as_record, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import TOOLS, Turn, turn_entries

_LISTS = ("*", "conversations.*")
_CITATION = re.compile("\ue200(?:file)?cite[^\ue200\ue201]*\ue201")  # which only ChatGPT's own page can draw


def recognises(sample: Sample) -> bool:
    return any(sample.has(f"{items}.", "mapping") and not sample.has(f"{items}.", "text") for items in _LISTS)


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    times = DateColumn("create_time", settings, summary)

    def convert(record: Record) -> Iterator[Entry]:
        conversation = record.fields
        if conversation.get("is_do_not_remember"):
            summary.left_out["conversations marked not to be remembered"] += 1
            return
        name = part(conversation, "conversation_id", str) or part(conversation, "id", str, required=True)
        metadata = {"source": "chatgpt", "title": conversation.get("title")}
        at = None
        for node_id, message in _shown(conversation, summary):
            # A thread is ordered by time, and some messages have none, or an earlier one than the message before.
            if stamp := message.get("create_time") or (at is None and conversation.get("create_time")):
                at = max(times.read(stamp), at or times.read(stamp))
            if said := _said(message, settings, summary):
                turn = Turn(("chatgpt", name, node_id), f"chatgpt/{name}", *said, at, metadata)
                yield from turn_entries(record.place, turn, summary)

    return entries((as_record(place, value) for place, _, value in json_values(source, _LISTS.__contains__)), convert)


def _shown(conversation: dict[str, Any], summary: Summary) -> list[tuple[str, dict[str, Any]]]:
    """The messages on the branch that was last on screen, oldest first."""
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
    summary.left_out["messages replaced by an edit or a regeneration"] += sum(map(bool, messages.values()))
    return [(node_id, message) for node_id, message in reversed(branch.items()) if message]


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
        return (role, _CITATION.sub("", "\n\n".join(texts))) if texts else None
    return None
