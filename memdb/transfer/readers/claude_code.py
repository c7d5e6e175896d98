"""Claude Code's session transcripts: JSON Lines under ~/.claude/projects."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from memdb.errors import InvalidInputError
from memdb.transfer.dates import DateColumn
from memdb.transfer.json_text import json_lines
from memdb.transfer.readers.claude_queue import Queue, Queued
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, Withdrawn, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import TOOLS, Turn, turn_entries

# Lines of the type "user" that the program wrote.
_INJECTED = re.compile(
    r"\s*(<(command-(name|message|args)|local-command-\w+|bash-std(out|err)|task-notification)>"
    r"|\[Request interrupted by user|This session is being continued from a previous conversation)"
)
_REMINDER = re.compile(r"<system-reminder>.*?(</system-reminder>|\Z)|<(ide_\w+)>.*?</\2>", re.S)


def recognises(sample: Sample) -> bool:
    marks = {"sessionId", "parentUuid", "leafUuid", "snapshot"}
    return any("type" in line and "text" not in line and marks & line.keys() for line in sample.objects) or (
        sample.has("", "type", "sessionId", "message.role")  # a first line too long for the sample
    )


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Withdrawn | Bad]:
    times, queue = DateColumn("timestamp", settings, summary), Queue()

    def convert(record: Record) -> Iterator[Entry]:
        line = _as_message(record.fields)
        role = part(line, "type", str, required=True)
        if role == "queue-operation":
            queue.apply(record, _typed(line.get("content")))
        elif role == "user" and not line.get("isSidechain"):
            queue.saw_message(_typed(part(line, "message", dict).get("content")))
        elif role == "assistant" and not line.get("isSidechain"):
            queue.saw_reply()
        if role not in ("user", "assistant"):
            summary.left_out["lines that are not messages"] += 1
        elif line.get("isMeta") or line.get("isCompactSummary"):
            summary.left_out["commands, reminders and summaries that the program wrote"] += 1
        elif line.get("isSidechain") and not settings.with_tools:
            summary.left_out["messages of subagents (see --with-tools)"] += 1
        else:
            thread = f"claude-code/{part(line, 'sessionId', str, required=True)}"
            if line.get("isSidechain"):
                thread += f"/{part(line, 'agentId', str) or 'subagent'}"
                role = "assistant" if role == "user" else "subagent"
            uuid = part(line, "uuid", str, required=True)
            at = times.read(line["timestamp"]) if line.get("timestamp") else None
            metadata = {"source": "claude-code", "cwd": line.get("cwd"), "branch": line.get("gitBranch")}
            for which, speaker, text in _said(part(line, "message", dict, required=True), role, settings, summary):
                turn = Turn(("claude-code", uuid, which), thread, speaker, settings.mask(text), at, metadata)
                yield from turn_entries(record.place, turn, summary)

    def convert_queued(item: Queued, record: Record) -> Iterator[Entry]:
        line = record.fields
        thread = f"claude-code/{part(line, 'sessionId', str, required=True)}"
        at = times.read(line["timestamp"]) if line.get("timestamp") else None
        turn = Turn(item.turn_id, thread, "user", settings.mask(item.text), at, {"source": "claude-code"})
        summary.left_out["lines that are not messages"] -= 1
        return turn_entries(record.place, turn, summary)

    yield from entries(json_lines(source), convert)
    for item in queue.speech(only_here=True):
        yield from entries([item.record], partial(convert_queued, item))
    # An import of the session while they were still waiting has brought these in.
    if sent_since := [item.turn_id for item in queue.speech(only_here=False)]:
        yield Withdrawn(None, sent_since)


def _as_message(line: dict[str, Any]) -> dict[str, Any]:
    """What is typed in the middle of a turn is logged as an attachment. So are notices from tasks and other agents."""
    if line.get("type") != "attachment" or (queued := part(line, "attachment", dict)).get("type") != "queued_command":
        return line
    is_typed = queued.get("commandMode") in (None, "prompt") and part(queued, "origin", dict).get("kind") in (
        None,
        "human",
    )
    return line | {
        "type": "user",
        "message": {"content": queued.get("prompt")},
        "isMeta": line.get("isMeta") or queued.get("isMeta") or not is_typed,
    }


def _typed(content: object) -> str:
    """The words that a person typed, with none that the editor added."""
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return _REMINDER.sub("", "\n".join(text for text in texts if isinstance(text, str))).strip()


def _said(message: dict[str, Any], role: str, settings: Settings, summary: Summary) -> list[tuple[object, str, str]]:
    """The turns in one message: which part of it each is, the speaker and the text."""
    texts, tools = [], list[tuple[object, str, str]]()
    for index, block in enumerate(_blocks(message.get("content"))):
        if (kind := block.get("type")) == "text":
            text = part(block, "text", str)
            own = "" if _INJECTED.match(text) else _REMINDER.sub("", text)
            if role != "user" or own == text or own.strip():
                texts.append(own if role == "user" else text)
            summary.left_out["commands, reminders and summaries that the program wrote"] += (
                role == "user" and own != text
            )
        elif kind not in ("tool_use", "tool_result"):
            summary.left_out["reasoning" if "thinking" in str(kind) else "images and other attachments"] += 1
        elif not settings.with_tools:
            summary.left_out[TOOLS] += 1
        elif kind == "tool_use":
            tools.append((index, role, f"{block.get('name')} {json.dumps(block.get('input'), ensure_ascii=False)}"))
        else:
            output = _blocks(block.get("content"))
            summary.left_out["images and other attachments"] += sum("text" not in item for item in output)
            tools.append((index, "tool", "\n".join(part(item, "text", str) for item in output)))
    return [("text", role, "\n\n".join(texts)), *tools] if texts else tools


def _blocks(content: object) -> list[dict[str, Any]]:
    if not content or isinstance(content, str):
        return [{"type": "text", "text": content or ""}]
    if not isinstance(content, list) or not all(isinstance(block, dict) for block in content):
        raise InvalidInputError("content is neither text nor a list of blocks")
    return content
