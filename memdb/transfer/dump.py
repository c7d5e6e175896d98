"""A scope's journal as records that `load` replays."""

from collections.abc import Iterator
from typing import Any

from memdb.client import statements
from memdb.client.sync.database import Database
from memdb.results import Event

PAGE = 1000

# A stub matters only where it hides another version of its key.
_STUBS = """
    select stub.id, stub.valid_from, (
        select c.key from memdb.cards c where c.scope = stub.scope and c.fact = stub.fact and c.key is not null limit 1
    )
    from memdb.cards stub
    where stub.scope = :scope and stub.erased_by is not null and stub.id <= :max_event_id
    order by stub.id desc
"""


def dump(database: Database, scope: str) -> Iterator[dict[str, Any]]:
    frozen = database.scope(scope).pinned()
    stubs = database._store.all(statements.select(_STUBS, tuple, scope=scope, max_event_id=frozen.max_event_id))
    skipped = {stub_id for stub_id, _, key in stubs if key is None}
    stubs = [stub for stub in stubs if stub[0] not in skipped]

    def stubs_before(event_id: float) -> Iterator[dict[str, Any]]:
        while stubs and stubs[-1][0] < event_id:
            stub_id, valid_from, key = stubs.pop()
            yield {"event": "erased", "id": stub_id, "key": key, "valid_from": valid_from}

    after = 0
    while events := frozen.changes(after, max_events=PAGE):
        for event in events:
            yield from stubs_before(event.id)
            is_tombstone = event.type in ("retract", "forget") and (event.card_id or event.key)
            if event.type == "card" or (is_tombstone and event.card_id not in skipped):
                yield _record(event, skipped)
        after = events[-1].id
    yield from stubs_before(float("inf"))


def _record(event: Event, skipped: set[int]) -> dict[str, Any]:
    fields = vars(event) | {"sources": [source for source in event.sources or [] if source not in skipped] or None}
    kept = {name: value for name, value in fields.items() if name not in ("type", "scope", "recorded_by")}
    return {"event": event.type} | {name: value for name, value in kept.items() if value is not None}
