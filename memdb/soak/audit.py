"""Sets what the clients were told against what the store holds."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import memdb
from memdb.soak.clients import SCOPES, answer
from memdb.soak.diary import Diary

MOST_REPEATED_READS = 300


@dataclass(frozen=True)
class Report:
    kills: dict[str, int]
    writes: dict[str, int]
    reads: dict[str, int]
    promises: dict[str, list[str]]  # each with its breaches

    @property
    def ok(self) -> bool:
        return not any(self.promises.values())


def audit(db: memdb.Database, folder: Path, kills: dict[str, int]) -> Report:
    writer = Diary(folder, "writer")
    sizes: dict[str, int] = dict(writer.entries("tried"))
    told = {name: sorted(map(tuple, events)) for name, events in writer.entries("acknowledged")}
    refused, unknown = ([name for (name,) in writer.entries(kind)] for kind in ("refused", "unknown"))

    journal = {scope: db.scope(scope).changes() for scope in SCOPES}
    stored, mid_batch = defaultdict(list), set()
    for event in (event for scope in SCOPES for event in journal[scope]):
        stored[str(event.metadata["write"] if event.metadata else event.reason)].append((event.scope, event.id))
        if event.metadata and event.metadata["to_come"]:
            mid_batch.add((event.scope, event.id))

    followed = followed_ids(folder)
    reads = Diary(folder, "reader").entries("read")
    repeated = reads[:: len(reads) // MOST_REPEATED_READS + 1]
    return Report(
        kills=kills,
        writes={
            "acknowledged": len(told),
            "refused": len(refused),
            "of unknown fate": len(unknown),
            "killed in flight": len(sizes) - len(told) - len(refused) - len(unknown),
            "events in the journal": sum(map(len, journal.values())),
        },
        reads={
            "pinned searches": len(reads),
            "asked again": len(repeated),
            "events followed": sum(map(len, followed.values())),
        },
        promises={
            "every acknowledged write survives": [name for name in told if not set(told[name]) <= set(stored[name])],
            "no write is doubled": [name for name in stored if len(stored[name]) > sizes.get(name, 0)],
            "no refused write took effect": [name for name in refused if stored[name]],
            "no batch is half there": [name for name in sizes if 0 < len(stored[name]) < sizes[name]],
            "no reader saw half a batch": [
                f"{scope} at {pin}" for scope, pin, *_ in reads if (scope, pin) in mid_batch
            ],
            "pinned searches answer as they did": [
                f"{scope} at {pin}" for scope, pin, query, ids in repeated if answer(db, scope, pin, query) != ids
            ],
            "the follower missed and repeated nothing": [
                scope for scope in SCOPES if followed[scope] != [event.id for event in journal[scope]]
            ],
            "the derived tables equal the journal": [str(fault) for fault in db.verify().faults],
        },
    )


def followed_ids(folder: Path) -> dict[str, list[int]]:
    followed: dict[str, list[int]] = {scope: [] for scope in SCOPES}
    for scope, ids in Diary(folder, "follower").entries("followed"):
        followed[scope] += ids
    return followed
