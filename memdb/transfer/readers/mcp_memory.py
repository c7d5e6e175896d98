"""The knowledge graph of the MCP reference memory server: entities and relations, one to a line."""

from collections.abc import Iterator

from memdb.errors import InvalidInputError
from memdb.transfer.json_text import json_lines
from memdb.transfer.records import Bad, Entry, Record, Settings, Summary, entries, part
from memdb.transfer.sample import Sample
from memdb.transfer.source import Source
from memdb.transfer.turns import storable


def recognises(sample: Sample) -> bool:
    shapes = ({"type", "name", "entityType"}, {"type", "from", "to", "relationType"})
    return any(shape <= line.keys() and "text" not in line for line in sample.objects for shape in shapes)


def read(source: Source, settings: Settings, summary: Summary) -> Iterator[Entry | Bad]:
    def convert(record: Record) -> Iterator[Entry]:
        def word(name: str, required: bool = True) -> str:
            return storable(part(record.fields, name, str, required), summary)

        def entry(kind: str, text: str, **metadata: str) -> Entry:
            # The file has no ids, but the server never holds one statement twice.
            card = {"text": text, "kind": kind, "metadata": {"source": "mcp-memory", **metadata}}
            return Entry(record.place, card, ["mcp-memory", kind, text])

        if word("type") == "entity":
            name, category = word("name"), word("entityType", required=False)
            yield entry("entity", f"{name} ({category})" if category else name, entity=name)
            for observation in part(record.fields, "observations", list):
                if not isinstance(observation, str):
                    raise InvalidInputError(f"an observation of {name} is not text")
                if observation.strip():
                    yield entry("fact", f"{name}: {storable(observation, summary)}", entity=name)
                else:
                    summary.left_out["empty observations"] += 1
        elif word("type") == "relation":
            start, relation, end = word("from"), word("relationType"), word("to")
            yield entry(
                "relation", f"{start} {relation.replace('_', ' ')} {end}", entity=start, relation=relation, to=end
            )
        else:
            summary.left_out["lines that are neither entities nor relations"] += 1

    return entries(json_lines(source), convert)
