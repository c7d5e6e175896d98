"""What mem0's `get_all` returns, saved as JSON: the whole answer, a list of its items, or one to a line."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from memdb.transfer.dates import DateColumn
from memdb.transfer.json_text import json_values
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, as_record, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import storable

_KEPT = ("user_id", "agent_id", "app_id", "run_id", "actor_id", "role", "attributed_to", "created_at")
_DEFAULT_COUNT = 20
_HAS_A_TIME = re.compile(r"\d:\d|\d{9}|\d ?[ap]\.?m", re.I)


def recognises(sample: Sample) -> bool:
    return (
        _is_bare(sample)
        or any(sample.has(items, "id", "memory") and not sample.has(items, "text") for items in ("*.", "results.*."))
        or ("results" in sample.paths and sample.paths <= {"", "results", "relations", "count", "next", "previous"})
    )


def _is_bare(sample: Sample) -> bool:
    return any({"id", "memory"} <= line.keys() and "text" not in line for line in sample.objects)


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    times = DateColumn("a memory's time", settings, summary)
    wanted = {""} if _is_bare(Sample(source)) else {"*", "results.*", "relations.*", "next"}
    first_user = None

    def records() -> Iterator[Record | Bad]:
        count = 0
        for place, path, value in json_values(source, wanted.__contains__):
            if "relations" in path:
                summary.left_out["relations of mem0's graph"] += 1
            elif "next" not in path:
                count += 1
                yield as_record(place, value)
            elif value:
                summary.notes.add(f"{source.name} is one page of mem0's answer, and names a next one")
        if count == _DEFAULT_COUNT:
            summary.notes.add(f"{source.name} has {count} memories, which is get_all's default limit: raise its top_k")

    def convert(record: Record) -> Iterator[Entry]:
        nonlocal first_user
        item = record.fields
        key, text = f"mem0/{part(item, 'id', str, required=True)}", storable(part(item, "memory", str), summary)
        if not text.strip():
            summary.left_out["empty memories"] += 1
            return
        first_user = first_user or item.get("user_id")
        if item.get("user_id") not in (None, first_user):
            summary.notes.add("the memories of several users went into one scope: metadata.user_id tells them apart")
        since, until = item.get("updated_at") or item.get("created_at"), item.get("expiration_date")
        kept = {name: item[name] for name in _KEPT if item.get(name) is not None}
        start, end = times.read(since) if since else None, _expiry(until, times, settings.timezone) if until else None
        card = {
            "text": text,
            "key": key,
            "valid_from": start,
            "valid_until": max(start, end) if start and end else end,  # An expired memory can still be updated.
            "tags": part(item, "categories", list),
            "metadata": {"source": "mem0"} | part(item, "metadata", dict) | kept,
        }
        yield Entry(record.place, card, [key, text, start], revisable="valid_until")

    return entries(records(), convert)


def _expiry(until: object, times: DateColumn, zone: tzinfo) -> datetime | None:
    """mem0 shows a memory all through its last day, in UTC."""
    moment = times.read(until)
    if _HAS_A_TIME.search(str(until)):
        return moment
    last = moment.astimezone(zone).date()
    return None if last == date.max else datetime.combine(last + timedelta(days=1), time.min, UTC)
