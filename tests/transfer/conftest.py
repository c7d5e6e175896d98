import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from memdb.transfer import readers
from memdb.transfer.load import load
from memdb.transfer.records import Bad, Entry, Settings, Summary
from memdb.transfer.source import sources_at


@pytest.fixture
def saved(tmp_path):
    """A path for a path, bytes, text or JSON. Its name says nothing of its format."""

    def save(content):
        if hasattr(content, "is_file"):
            return content
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (tmp_path / "f").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "f"

    return save


@pytest.fixture
def read(saved):
    """What the readers make of a file, with no database."""

    def run(content, **settings):
        summary, settings = Summary(), Settings(**settings)
        with ExitStack() as stack:
            sources = sources_at(saved(content), stack, summary)
            items = [item for source in sources for item in readers.read(source, settings, summary)]
        entries = [item for item in items if isinstance(item, Entry)]
        return SimpleNamespace(
            cards=[entry.card for entry in entries],
            texts=[entry.card["text"] for entry in entries],
            identities=[entry.identity for entry in entries],
            bad=[f"{item.place}: {item.error}" for item in items if isinstance(item, Bad)],
            format=next(iter(summary.formats), None),
            left_out=dict(+summary.left_out),
            changed=dict(+summary.changed),
            notes=" ".join(summary.notes),
        )

    return run


@pytest.fixture
def imported(db, saved):
    def run(content, scope="acme", into=db, skip=None, dry_run=False, **settings):
        summary = Summary()
        with ExitStack() as stack:
            sources = sources_at(saved(content), stack, summary)
            load(into, scope, sources, Settings(**settings), summary, skip=skip, dry_run=dry_run)
        return summary

    return run
