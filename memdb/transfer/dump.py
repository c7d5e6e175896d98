"""A scope's journal as records that `load` replays."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from memdb.client import statements
from memdb.client.sync.database import Database
from memdb.results import Event

PAGE = 1000

# Stubs and tombstones that lost their key to an erasure. They still matter if another version shows that key.
_KEYLESS = """
    select e.id, e.is_stub, e.valid_from, e.recorded_at, (
        select c.key from memdb.cards c where c.scope = :scope and c.fact = e.fact and c.key is not null limit 1
    )
    from (
        select id, true, valid_from, recorded_at, fact from memdb.cards where scope = :scope and erased_by is not null
        union all
        select id, false, at, recorded_at, fact from memdb.tombstones
        where scope = :scope and key is null and card_id is null
    ) e (id, is_stub, valid_from, recorded_at, fact)
    where e.id <= :max_event_id
    order by e.id desc
"""


def dump(database: Database, scope: str) -> Iterator[dict[str, Any]]:
    frozen = database.scope(scope).pinned()
    keyless = database._store.all(statements.select(_KEYLESS, tuple, scope=scope, max_event_id=frozen.max_event_id))
    keys = {row[0]: row[-1] for row in keyless}
    skipped = {event_id for event_id, key in keys.items() if key is None}
    stubs = [row for row in keyless if row[1] and row[0] not in skipped]

    def stubs_before(event_id: float) -> Iterator[dict[str, Any]]:
        while stubs and stubs[-1][0] < event_id:
            stub_id, _, valid_from, recorded_at, key = stubs.pop()
            yield {"event": "erased", "id": stub_id, "recorded_at": recorded_at, "key": key, "valid_from": valid_from}

    after = 0
    while events := frozen.changes(after, max_events=PAGE):
        for event in events:
            yield from stubs_before(event.id)
            if event.type in ("card", "retract", "forget") and not skipped & {event.id, event.card_id}:
                yield _record(replace(event, key=keys.get(event.id, event.key)), skipped)
        after = events[-1].id
    yield from stubs_before(float("inf"))


def _record(event: Event, skipped: set[int]) -> dict[str, Any]:
    fields = vars(event) | {"sources": [source for source in event.sources or [] if source not in skipped] or None}
    kept = {name: value for name, value in fields.items() if name not in ("type", "scope", "recorded_by")}
    return {"event": event.type} | {name: value for name, value in kept.items() if value is not None}
