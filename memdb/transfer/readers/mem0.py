"""What mem0's `get_all` returns, saved as JSON: the whole answer, a list of its items, or one to a line."""

from collections.abc import Iterator

from memdb.transfer.dates import DateColumn
from memdb.transfer.json_text import json_values
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, as_record, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import storable

_KEPT = ("user_id", "agent_id", "app_id", "run_id", "actor_id", "role", "attributed_to", "created_at")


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
        for place, path, value in json_values(source, wanted.__contains__):
            if "relations" in path:
                summary.left_out["relations of mem0's graph"] += 1
            elif "next" not in path:
                yield as_record(place, value)
            elif value:
                summary.notes.add(f"{source.name} is one page of mem0's answer, and names a next one")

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
        card = {
            "text": text,
            "key": key,
            "valid_from": times.read(since) if since else None,
            "valid_until": times.read(until) if until else None,
            "tags": part(item, "categories", list),
            "metadata": {"source": "mem0"} | part(item, "metadata", dict) | kept,
        }
        yield Entry(record.place, card, [key, text, card["valid_from"]])

    return entries(records(), convert)
