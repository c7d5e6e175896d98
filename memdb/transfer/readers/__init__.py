"""One reader to a format. Each has `recognises(sample)`, and `read(source, settings, summary)`."""

from collections.abc import Iterator
from typing import Protocol

from memdb.transfer.readers import (
    chatgpt,
    claude_code,
    export,
    json_document,
    json_lines,
    mcp_memory,
    mem0,
    table,
    telegram,
    workbook,
)
from memdb.transfer.records import Bad, Entry, Exported, Settings, Summary, UnreadableFileError, Withdrawn
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source


class Reader(Protocol):
    def recognises(self, sample: Sample) -> bool: ...

    def read(
        self, source: Source, settings: Settings, summary: Summary
    ) -> Iterator[Entry | Withdrawn | Exported | Bad]: ...


# The first that recognises a file reads it, so the general ones come last.
READERS: dict[str, Reader] = {
    "xlsx": workbook,
    "memdb": export,
    "claude-code": claude_code,
    "mcp-memory": mcp_memory,
    "chatgpt": chatgpt,
    "telegram": telegram,
    "mem0": mem0,
    "json": json_document,
    "jsonl": json_lines,
    "csv": table,
}
_OWN_RECORDS = ("xlsx", "json", "jsonl", "csv")


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Withdrawn | Exported | Bad]:
    source.encoding = settings.encoding
    sample = Sample(source)
    if sample.is_workbook and settings.format not in (None, "xlsx"):
        raise UnreadableFileError(f"{source.name} is a workbook, not {settings.format}", "Leave out --format.")
    is_empty = not sample.text and not sample.is_workbook
    if is_empty and not source.is_one_of_many:
        raise UnreadableFileError(f"{source.name} is empty", "If a program wrote it, see whether that failed.")
    if is_empty:
        summary.left_out["empty files"] += 1
        return
    # Naming a column says that the records are the user's own.
    choices = _OWN_RECORDS if settings.columns else READERS
    name = settings.format or next(name for name in choices if READERS[name].recognises(sample))
    if settings.columns and name not in _OWN_RECORDS:
        raise UnreadableFileError(f"--column does not apply to the format {name}", "Leave it out.")
    if settings.all_scopes and name != "memdb":
        raise UnreadableFileError(f"{source.name} is not an export of memdb, and names no scopes", "Use --scope.")
    summary.formats[name] += 1
    item = None
    for item in READERS[name].read(source, settings, summary):
        yield item
    if item is None and settings.format and not READERS[name].recognises(sample):
        raise UnreadableFileError(f"{source.name} has no records in the format {name}", "Leave out --format.")
