"""What `memdb export` writes: a header, each scope's name and events, and a last line that counts them."""

from collections.abc import Iterator
from typing import Any

from memdb.errors import InvalidInputError
from memdb.transfer.json_text import numbered_lines, parsed_line
from memdb.transfer.records import Bad, Exported, Record, Settings, Summary, UnreadableFileError
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source

HEADER = "memdb_export"
VERSION = 1


def recognises(sample: Sample) -> bool:
    """Also if it is damaged, since as plain records its retracted cards would hold again."""
    return (
        sample.has("", HEADER)
        or sample.has("*.", HEADER)
        or any(
            HEADER in line
            or (line.get("event") in ("card", "retract", "forget") and {"id", "recorded_at"} <= line.keys())
            for line in sample.objects
        )
    )


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Exported | Bad]:
    is_open, scope, count = False, "", 0
    broken = None  # held back for a line: if it is the last, the file was cut short
    for place, line in numbered_lines(source):
        if broken:
            yield broken
        record, broken = parsed_line(place, line), None
        fields = record.fields if isinstance(record, Record) else {}
        if HEADER in fields and not is_open:
            _check_header(place, fields, settings)
            is_open, scope, count = True, "", 0
        elif not is_open:
            raise UnreadableFileError(f"{place}: the export has no header line", "Import it whole, as it was written.")
        elif fields.get("event") == "scope":
            scope = str(fields.get("scope") or "")
        elif fields.get("event") == "end":
            if fields.get("events") != count:
                raise UnreadableFileError(
                    f"{place}: the export was written with {fields.get('events')} events, and has {count}",
                    "Export it again. If you took lines out on purpose, correct the number in this one.",
                )
            is_open = False
        else:
            count += 1
            event = _event(record, line, scope) if isinstance(record, Record) else record
            if isinstance(event, Bad):
                broken = event
            else:
                yield event
    if is_open:
        raise UnreadableFileError(
            f"{source.name} is cut short: the export's last line is missing", "Copy it or export it again."
        )


def _check_header(place: str, header: dict[str, Any], settings: Settings) -> None:
    if header[HEADER] != VERSION:
        raise UnreadableFileError(
            f"{place}: the export is in format {header[HEADER]!r}, and this memdb reads format {VERSION}",
            "Upgrade memdb.",
        )
    if header.get("all_scopes") and not settings.all_scopes:
        raise UnreadableFileError(
            f"{place}: the export holds a whole store, whose scopes must not be merged", "Import it with --all-scopes."
        )


def _event(record: Record, line: str, scope: str) -> Exported | Bad:
    fields = record.fields
    details = fields.get("details", {})
    try:
        named = [fields.get("card_id"), details.get("to_id"), *fields.get("sources", []), *details.get("card_ids", [])]
        named += [fact_id for fact_ids in details.get("facts", {}).values() for fact_id in fact_ids]
    except (AttributeError, TypeError):
        named = None
    if named is None or not (
        scope and fields.get("event") and fields.get("recorded_at") and type(fields.get("id")) is int
    ):
        return Bad(record.place, InvalidInputError("not an event of an export", "Import it as it was written."))
    mentions = [card_id for card_id in named if isinstance(card_id, int)]
    return Exported(record.place, line, scope, fields["id"], mentions, "embedding" in fields, fields.get("embedder"))
