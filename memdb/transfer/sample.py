"""The start of a file, by which its format is recognised."""

from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from memdb.transfer.json_text import dotted, json_events, parsed_line
from memdb.transfer.records import Record, UnreadableFileError
from memdb.transfer.source import Source

_LINES, _CHARACTERS, _EVENTS = 50, 1 << 20, 20_000


class Sample:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.is_workbook, self.text = source.is_workbook, ""
        if not self.is_workbook:
            with source.text() as text:
                self.text = text.read(_CHARACTERS).lstrip("\ufeff \t\n")

    @cached_property
    def objects(self) -> list[dict[str, Any]]:
        """The first lines that are each a whole JSON object, unless they are the items of a list."""
        if self.is_list:
            return []
        lines = [line.rstrip() for line in self.text.split("\n", _LINES)[:_LINES] if line.startswith("{")]
        parsed = (parsed_line("", line.encode(errors="replace").decode()) for line in lines)
        return [record.fields for record in parsed if isinstance(record, Record)]

    @cached_property
    def is_list(self) -> bool:
        """A table's title may start with a bracket too."""
        return self.text.startswith("[") and self.text[1:].lstrip()[:1] in '{["]'

    @cached_property
    def paths(self) -> set[str]:
        """The dotted paths near the start of a JSON document. Its reader will report any error."""
        paths: set[str] = set()
        if len(self.objects) < 2 and self.text.startswith(("{", "[")):
            with suppress(UnreadableFileError):
                events = json_events(self._source, hex_escapes=True)
                paths.update(dotted(path) for _, path, _, _ in islice(events, _EVENTS))
        return paths

    def has(self, prefix: str, *names: str) -> bool:
        return all(prefix + name in self.paths for name in names)
