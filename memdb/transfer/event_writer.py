"""The events of an export into a scope. The rules are in memdb._client_restore."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from memdb.client import statements
from memdb.client.connections.sync.store import Store
from memdb.transfer.batches import Batches
from memdb.transfer.ledger import Ledger
from memdb.transfer.records import Bad, Exported, Summary

_RESTORE = """
    select outcome, id
    from memdb._client_restore(scope => :scope, lines => :lines, new_ids => :new_ids, embedder => :embedder)
"""
_COUNTED_AS = {"card": "created", "retract": "tombstones", "forget": "tombstones", "link": "links", "unlink": "links"}


@dataclass
class EventWriter:
    store: Store
    scope: str
    ledger: Ledger
    summary: Summary
    refuse: Callable[[Bad], None]
    embedder: str | None

    def __post_init__(self) -> None:
        self._batches = Batches(self._write, self.refuse)
        self.flush = self._batches.flush

    def add(self, event: Exported) -> None:
        self._batches.add(event, len(event.line))

    def _write(self, batch: Sequence[Exported]) -> None:
        mentioned = {file_id for event in batch for file_id in event.mentions}
        new_ids = {str(file_id): new_id for file_id in mentioned if (new_id := self.ledger.new_id(file_id))}
        lines = f"[{','.join(event.line for event in batch)}]"
        restore = statements.select(
            _RESTORE,
            itemgetter("outcome", "id"),
            scope=self.scope,
            lines=lines,
            new_ids=new_ids,
            embedder=self.embedder,
        )
        for event, (outcome, new_id) in zip(batch, self.store.all(restore), strict=True):
            name = outcome if outcome in ("unchanged", "erased") else _COUNTED_AS.get(outcome, "other events")
            self.summary.outcomes[name] += 1
            if outcome == "card" and event.has_vector and self.embedder not in (None, event.embedder):
                self.summary.changed[f"vectors of another model, made again by {self.embedder}"] += 1
            self.ledger.rename(event.file_id, new_id)
