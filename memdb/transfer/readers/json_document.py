"""A user's own records in a JSON list, which an object may wrap, or as objects that span several lines."""

import re
from collections.abc import Iterator

from memdb.transfer.fields import Cards, meanings
from memdb.transfer.json_text import json_values
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, as_record
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source

_WRAPPERS = ("cards", "facts", "memories", "messages", "records", "items", "results", "data")


def recognises(sample: Sample) -> bool:
    # A comment or a code fence above it is an error, but one to be told as JSON's.
    spans_lines = not sample.objects and bool(re.match(r"\{.*\n\s*\S|(//|```).*\n\s*[\[{]", sample.text))
    return sample.is_list or spans_lines or bool(_wrapper(sample, Settings()))


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    sample = Sample(source)
    wrapper = _wrapper(sample, settings)
    items = f"{wrapper}.*" if wrapper else "*" if sample.text.startswith("[") else ""
    if wrapper and (beside := sorted(path for path in sample.paths - {"", wrapper} if "." not in path)):
        summary.left_out[f"fields beside the list {wrapper}: {', '.join(beside)[:200]}"] += len(beside)

    def records() -> Iterator[Record | Bad]:
        if not items:
            return (as_record(place, value) for place, _, value in json_values(source, lambda path: True))
        return (as_record(place, value) for place, _, value in json_values(source, items.__eq__))

    return Cards(records, settings, summary).read(source.name)


def _wrapper(sample: Sample, settings: Settings) -> str | None:
    if "text" in meanings(tuple(path for path in sample.paths if "." not in path), settings):
        return None
    return next((name for name in _WRAPPERS if f"{name}.*" in sample.paths), None)
