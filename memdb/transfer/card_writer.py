"""The cards of one file into a scope, and never twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from memdb.client.connections.sync.store import Store
from memdb.client.writing import drafts
from memdb.errors import InvalidInputError, InvalidVectorError
from memdb.results import Card
from memdb.transfer.batches import Batches
from memdb.transfer.ledger import Ledger
from memdb.transfer.records import Bad, Entry, Summary, Withdrawn
from memdb.transfer.revisions import Past, Revisions, digest_of, import_key, revision_key

_UNSET: dict[str, Any] = {"kind": "fact", "tags": [], "metadata": {}, "importance": 0.5}
_COMPARED = ("text", "key", "value", "valid_from", "valid_until", "kind", "tags", "metadata", "importance", "thread")


@dataclass(frozen=True)
class _Pending:
    entry: Entry  # without its embedding, which is a long list
    draft: drafts.Draft
    once: str
    may_return: bool  # though an earlier import withdrew it

    @property
    def place(self) -> str:
        return self.entry.place


@dataclass
class CardWriter:
    store: Store
    scope: str
    ledger: Ledger
    summary: Summary
    refuse: Callable[[Bad], None]
    is_fresh: bool  # The scope was empty, so there is nothing to look up.
    dimensions: int | None  # of the model that will embed the rest

    def __post_init__(self) -> None:
        self._batches = Batches(self._write, self.refuse)
        self.flush = self._batches.flush
        self._revisions = Revisions(self.store, self.scope)
        self._rebranched_thread: str | None = None

    def withdraw(self, messages: Withdrawn) -> None:
        if not self.is_fresh and (taken := self._revisions.withdraw(messages.turn_ids)):
            self.summary.changed["messages of an earlier import taken back, since others replace them"] += taken
            self._rebranched_thread = messages.thread

    def add(self, entry: Entry) -> None:
        if entry.card.get("sources") or entry.card.get("links"):
            self.flush()  # The cards that it names need their ids.
        try:
            pending = self._pending(entry)
        except (InvalidInputError, RecursionError) as error:
            self.flush()  # Errors come in the order of the file.
            cause = error if isinstance(error, InvalidInputError) else InvalidInputError("it is nested too deep")
            self.refuse(Bad(entry.place, cause))
            return
        if pending:
            self._batches.add(pending, len(pending.draft.json))

    def _pending(self, entry: Entry) -> _Pending | None:
        digest = digest_of(entry.identity)
        occurrence = self.ledger.occurrence(digest)
        if occurrence > 1 and not entry.may_repeat:
            self.summary.outcomes["unchanged"] += 1
            return None
        once = import_key(digest, occurrence)
        card = {"idempotency_key": once} | entry.card
        if isinstance(card.get("sources"), list):
            card["sources"] = [self._new_id(source) for source in card["sources"]]
        if isinstance(card.get("links"), list):
            card["links"] = [self._link(link) for link in card["links"]]
        draft = drafts.draft(card)
        if (
            self.dimensions
            and draft.embedding is not None
            and (size := draft.embedding.dimensions()) != self.dimensions
        ):
            raise InvalidVectorError(
                f"the embedding has {size} dimensions, but the embedder has {self.dimensions}",
                "To bring vectors of another model, set MEMDB_EMBEDDER=none.",
            )
        card.pop("embedding", None)
        if card.get("thread") or card.get("kind") == "message":
            self.summary.threads.add(card.get("thread"))
        may_return = self._rebranched_thread is not None and card.get("thread") == self._rebranched_thread
        return _Pending(replace(entry, card=card), draft, once, may_return)

    def _link(self, link: object) -> object:
        if isinstance(link, dict):
            return link | {"to": self._link(link.get("to"))}
        return self._new_id(link) if isinstance(link, int) else link

    def _new_id(self, file_id: object) -> int:
        if not isinstance(file_id, int) or (new_id := self.ledger.new_id(file_id)) is None:
            raise InvalidInputError(
                f"no earlier record has the id {file_id!r}",
                'Sources and links name the "id" of a record above. To keep them as metadata: --column sources=',
            )
        return new_id

    def _write(self, batch: Sequence[_Pending]) -> None:
        known = {} if self.is_fresh else self._known(batch)
        pasts = self._revisions.pasts([card.once for card in batch if card.entry.revisable and card.once in known])
        new = [card.draft for card in batch if card.once not in known]
        written = iter(self.store.all(drafts.write_quietly(self.scope, new)) if new else [])
        for card in batch:
            if past := pasts.get(card.once):
                outcome, card_id = self._revise(card, past)
            else:
                outcome, card_id = ("unchanged", known[card.once]) if card.once in known else next(written)
            self.summary.outcomes[outcome] += 1
            if isinstance(card.entry.file_id, int):
                self.ledger.rename(card.entry.file_id, card_id)

    def _revise(self, pending: _Pending, past: Past) -> tuple[str, int]:
        entry, old = pending.entry, past.cards[-1]
        if not past.is_outdated_by(entry, pending.may_return) or not self._revisions.make_way(past, entry):
            return "unchanged", old.id
        card = entry.card | {"idempotency_key": revision_key(pending.once, len(past.cards)), "expected_id": None}
        if old.key is None:
            card["valid_from"] = old.valid_from  # its place in the thread
        draft = replace(drafts.draft(card), embedding=pending.draft.embedding)
        [(_, card_id)] = self.store.all(drafts.write_quietly(self.scope, [draft]))
        if entry.is_last_part:
            *turn_id, number = entry.identity
            self._revisions.withdraw([turn_id], first_part=number + 1)
        return "superseded", card_id

    def _known(self, batch: Sequence[_Pending]) -> dict[str, int]:
        """The ids of those that are here already, even if a chat has been renamed since, or a number respelt."""
        receipts = self._revisions.receipts([card.once for card in batch])
        known = {card.once: receipt["id"] for card, receipt in zip(batch, receipts, strict=True) if receipt["id"]}
        # SQL would refuse a record's own idempotency key, if an earlier release took its value for a number.
        if respelt := [card for card in batch if _has_own_key_and_respelt_value(card)]:
            receipts = self._revisions.receipts([card.entry.card["idempotency_key"] for card in respelt])
            held = self._revisions.cards([receipt["id"] for receipt in receipts if receipt["id"]])
            for card, receipt in zip(respelt, receipts, strict=True):
                if origin := held.get(receipt["id"]):
                    as_then = {"valid_from": origin.valid_from} | card.entry.card
                    if _is_unedited(as_then | {"value": card.entry.identity["value"]}, origin):
                        known[card.once] = origin.id
        if rows := [card for card in batch if card.entry.memdb_id]:
            held = self._revisions.cards([row.entry.memdb_id for row in rows])
            for row in rows:
                if (origin := held.get(row.entry.memdb_id or 0)) and _is_unedited(row.entry.card, origin):
                    known[row.once] = origin.id
        return known


def _has_own_key_and_respelt_value(pending: _Pending) -> bool:
    entry = pending.entry
    has_own_key = entry.card["idempotency_key"] != pending.once
    return has_own_key and entry.revisable == "value" and entry.card["value"] != entry.identity["value"]


def _is_unedited(row: dict[str, Any], origin: Card) -> bool:
    """Whether a row of a CSV export still says what its card does. Nor may it bring back one that was erased."""
    names = _COMPARED if origin.text else ("valid_from",)
    return all(row.get(name, _UNSET.get(name)) == getattr(origin, name) for name in names)
