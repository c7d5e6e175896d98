"""Scopes as the lines of an export, which readers/export.py reads."""

import json
from collections.abc import Iterator

from memdb.client import statements
from memdb.client.sync.database import Database
from memdb.transfer.readers.export import HEADER, VERSION

PAGE = 1000


def dump(database: Database, scope: str | None, vectors: bool = True) -> Iterator[str]:
    """With no scope, all that the role may read. Writes that come meanwhile are left out, and none has to wait."""
    if scope is None:
        heads = {summary.scope: summary.head for summary in database.scopes()}
    else:
        heads = {scope: database.scope(scope).head()}
    yield json.dumps({HEADER: VERSION, "all_scopes": scope is None})
    count = 0
    for name, head in heads.items():
        yield json.dumps({"event": "scope", "scope": name}, ensure_ascii=False)
        for line in _events(database, name, head, vectors):
            count += 1
            yield line
    yield json.dumps({"event": "end", "events": count})


def _events(database: Database, scope: str, head: int, vectors: bool) -> Iterator[str]:
    store, after = database._store.reader([(scope, head)]), 0
    while after < head:
        arguments = {"scope": scope, "after": after, "max_event_id": head, "max_events": PAGE, "vectors": vectors}
        page = store.all(
            statements.select(f"select id, line from {statements.call('_client_export', arguments)}", dict, **arguments)
        )
        yield from (event["line"] for event in page if event["line"])
        after = page[-1]["id"]
