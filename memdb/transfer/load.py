"""Records into a scope, in one transaction, and never twice."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from memdb.client import drafts, statements
from memdb.client.failures import located, located_in_batch
from memdb.client.messages import message_as_card
from memdb.client.sync.database import Database
from memdb.client.sync.scope import Scope
from memdb.client.sync.store import Runner
from memdb.errors import InvalidInputError
from memdb.transfer.jsonl import Record
from memdb.transfer.ledger import Ledger

EXPORTED_EVENTS = ("card", "retract", "forget", "erased")

_IS_OWN_EVENT = """
    select exists (select from memdb.events where scope = :scope and id = :card_id and recorded_at = :recorded_at)
"""


@dataclass
class Loaded:
    outcomes: Counter[str] = field(default_factory=Counter)
    moved_to_metadata: set[str] = field(default_factory=set)


def load(database: Database, scope: str, records: Iterable[Record]) -> Loaded:
    """Give it a database without an embedder, and embed afterwards: the scope is locked meanwhile."""
    with database.transaction() as transaction, closing(Ledger()) as ledger:
        loader = _Loader(transaction.scope(scope), ledger)
        for record in records:
            loader.add(record)
        return loader.finish()


@dataclass(frozen=True)
class _Pending:
    place: str
    old_id: object
    draft: drafts.Draft


class _Loader:
    def __init__(self, scope: Scope, ledger: Ledger) -> None:
        self._loaded = Loaded()
        self._scope = scope
        self._ledger = ledger
        self._head = scope.head()
        self._pending: list[_Pending] = []

    def add(self, record: Record) -> None:
        # Tombstones and sources name earlier cards, which need their new ids first.
        is_plain = record.fields.get("event") not in EXPORTED_EVENTS[1:] and not record.fields.get("sources")
        if len(self._pending) == drafts.BATCH or not is_plain:
            self._flush()
        with located(record.place):
            self._take(record.place, record.fields)

    def finish(self) -> Loaded:
        self._flush()
        self._scope._store.all(drafts.settle(self._scope.name, self._loaded.outcomes.total()))
        return self._loaded

    def _flush(self) -> None:
        batch, self._pending = self._pending, []

        def write(runner: Runner) -> list[tuple[Any, ...]]:
            with located_in_batch(lambda index: batch[index].place):
                return runner.all(drafts.write_quietly(self._scope.name, [card.draft for card in batch]))

        for card, (outcome, new_id) in zip(batch, self._scope._store.run(write) if batch else [], strict=True):
            self._count(outcome, card.old_id, new_id)

    def _take(self, place: str, record: dict[str, Any]) -> None:
        fields = {name: value for name, value in record.items() if value is not None}
        once = fields.pop("idempotency_key", None) or self._idempotency_key(record)
        old_id = fields.get("id")
        event = fields.pop("event") if fields.get("event") in EXPORTED_EVENTS else None
        # The store assigns its own id and time. In a user's own file, fields of these names are metadata.
        if event and self._is_own(fields.pop("id", None), fields.pop("recorded_at", None)):
            self._count("unchanged", old_id, record["id"])
        elif event in (None, "card"):
            self._pending.append(_Pending(place, old_id, drafts.draft(self._draft(fields) | {"idempotency_key": once})))
        elif event == "erased":
            # The stub of an erased version has to go on hiding the versions before it.
            stub = self._scope.remember(
                f"erased {once}", key=fields.get("key"), valid_from=fields.get("valid_from"), idempotency_key=once
            )
            if stub.outcome != "unchanged":
                self._scope.erase_card(stub.id)
            self._count("unchanged" if stub.outcome == "unchanged" else "erased", old_id, stub.id)
        else:
            details = {"at": fields.get("at"), "reason": fields.get("reason"), "idempotency_key": once}
            if event == "retract":
                tombstone = self._scope.retract(self._new_id(fields.get("card_id")), **details)
            else:
                tombstone = self._scope.forget(fields.get("key", ""), **details)
            self._loaded.outcomes["tombstones" if tombstone > self._head else "unchanged"] += 1

    def _is_own(self, event_id: object, recorded_at: object) -> bool:
        """Whether an exported line came from this very scope."""
        if not isinstance(event_id, int) or event_id > self._head:
            return False
        arguments = {"scope": self._scope.name, "card_id": event_id, "recorded_at": recorded_at}
        return bool(self._scope._store.one(statements.select(_IS_OWN_EVENT, statements.first, **arguments)))

    def _draft(self, fields: dict[str, Any]) -> dict[str, Any]:
        if "speaker" in fields or fields.keys() >= {"role", "content"}:
            fields = message_as_card(fields)
        if "text" not in fields:
            raise InvalidInputError(f"there is no text among the fields {', '.join(fields)}", 'Name one "text".')
        draft = {name: value for name, value in fields.items() if name in drafts.FIELDS}
        if extra := {name: value for name, value in fields.items() if name not in draft}:
            if not isinstance(draft.get("metadata", {}), dict):
                raise InvalidInputError("metadata is not a JSON object")
            draft["metadata"] = extra | draft.get("metadata", {})
            self._loaded.moved_to_metadata |= extra.keys()
        if isinstance(draft.get("sources"), list):
            draft["sources"] = [self._new_id(source) for source in draft["sources"]]
        return draft

    def _idempotency_key(self, record: dict[str, Any]) -> str:
        content = {name: value for name, value in record.items() if name != "embedding"}
        digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).digest()[:16]
        return f"import:{digest.hex()}:{self._ledger.occurrence(digest)}"

    def _count(self, outcome: str, old_id: object, new_id: int) -> None:
        self._loaded.outcomes[outcome] += 1
        if isinstance(old_id, int):
            self._ledger.rename(old_id, new_id)

    def _new_id(self, old_id: object) -> int:
        if not isinstance(old_id, int) or (new_id := self._ledger.new_id(old_id)) is None:
            raise InvalidInputError(f"no earlier line has a card with the id {old_id!r}")
        return new_id
