"""Every field of every format that `import` reads."""

import copy
import csv
import io
import json
import os
from contextlib import ExitStack

import pytest

from memdb.transfer.dump import dump
from memdb.transfer.fields import FIELDS
from memdb.transfer.load import load
from memdb.transfer.readers import READERS
from memdb.transfer.records import Settings, Summary
from memdb.transfer.source import sources_at
from tests.transfer import samples
from tests.wrong_input.values import JSON_SPELLINGS, JSON_TEXTS, NUMERALS, TEXTS

MARK = "the spoilt field"
OWN = {"id": 1, "text": "Tea"}
TURN = {"role": "user", "content": [{"text": "Tea"}], "at": "2024-01-01"}


def marked(value, path=""):
    """For each part of a JSON value, its path and a copy of the whole with MARK in its place."""
    yield path, MARK
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for inner_path, inner in marked(value[key], f"{path}.{key if isinstance(key, str) else '*'}"):
            whole = copy.copy(value)
            whole[key] = inner
            yield inner_path, whole


def files(format, db):
    """Each field's name, and a file in which MARK stands for it."""
    if format in ("csv", "json", "jsonl"):
        return {field: json.dumps(OWN | {field: MARK}) for field in (*FIELDS, "id", "other")} | {
            path: json.dumps(turn) for path, turn in marked(TURN)
        }
    if format == "memdb":
        mem = db.scope("source")
        first, second = mem.remember("Tea", key="k", idempotency_key="i"), mem.remember("Milk", embedding=[1] * 64)
        mem.link(first.id, second.id)
        mem.feedback(first.id, 1)
        mem.configure(half_life_days=3)
        mem.retract(second.id)
        records = [json.loads(line) for line in dump(db, "source", False)]
    else:
        records = {
            "claude-code": samples.CLAUDE,
            "mcp-memory": samples.MCP,
            "chatgpt": [[samples.CHATGPT]],
            "telegram": [samples.TELEGRAM],
            "mem0": [{"results": [samples.MEM0]}],
        }[format]
    return {path: samples.as_lines(lines) for path, lines in marked(records) if path}


def cases(format, db):
    """Each field gets a different fifth of the values, and MEMDB_TEST_ALL_VALUES=1 gives it them all."""
    step = 1 if os.environ.get("MEMDB_TEST_ALL_VALUES") else 5
    for number, (field, text) in enumerate(files(format, db).items()):
        if format != "csv":
            for value in JSON_SPELLINGS[number % step :: step]:
                file = text.replace(json.dumps(MARK), value)
                yield field, value, f"[{file}]" if format == "json" else file
        elif isinstance(record := json.loads(text), dict):
            for value in [*TEXTS, *NUMERALS, *JSON_TEXTS][number % step :: step]:
                cells = [value if cell == MARK else cell for cell in record.values()]
                csv.writer(table := io.StringIO()).writerows([record, cells])
                yield field, value, table.getvalue()


@pytest.mark.parametrize("format", [name for name in READERS if name != "xlsx"])  # whose rows are read as those of CSV
def test_every_field(format, db, escapes, tmp_path):
    path, count = tmp_path / "file", 0
    for field, value, text in cases(format, db):
        path.write_bytes(text.encode(errors="surrogateescape"))
        with escapes.watch(field, value), ExitStack() as stack:
            sources = sources_at(path, stack, summary := Summary())
            load(db, "s", sources, Settings(format=format, with_tools=True), summary, dry_run=True)
        count += 1
    assert count > 20
    escapes.assert_none()
