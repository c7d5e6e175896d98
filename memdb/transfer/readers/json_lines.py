"""A user's own records, one JSON object to a line."""

from collections.abc import Iterator

from memdb.transfer.fields import Cards
from memdb.transfer.json_text import json_lines
from memdb.transfer.records import Bad, Entry, Settings, Summary
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source


def recognises(sample: Sample) -> bool:
    return sample.text.startswith("{") or (bool(sample.objects) and not sample.text[0].isalpha())


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    return Cards(lambda: json_lines(source), settings, summary).read(source.name)
