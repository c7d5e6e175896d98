"""The cards of one file into a scope, and never twice."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from memdb.client import statements
from memdb.client.connections.sync.store import Store
from memdb.client.writing import drafts
from memdb.errors import InvalidInputError, InvalidVectorError
from memdb.results import Card
from memdb.transfer.batches import Batches
from memdb.transfer.ledger import Ledger
from memdb.transfer.records import Bad, Entry, Summary

_canonical = json.JSONEncoder(sort_keys=True, default=str).encode
_UNSET: dict[str, Any] = {"kind": "fact", "tags": [], "metadata": {}, "importance": 0.5}
# Whether or not they hold. An erased one has only its id and times.
_CARDS_EVER = f"select {statements.columns(Card)} from memdb.cards r where r.scope = :scope and r.id = any (:card_ids)"
_COMPARED = ("text", "key", "value", "valid_from", "valid_until", "kind", "tags", "metadata", "importance", "thread")


@dataclass(frozen=True)
class _Pending:
    """Not the entry itself, whose embedding is a long list."""

    place: str
    draft: drafts.Draft
    once: str
    file_id: object
    wording: str | None
    exported: Entry | None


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
        digest = hashlib.sha256(_canonical(entry.identity).encode()).digest()[:16]
        occurrence = self.ledger.occurrence(digest)
        if occurrence > 1 and not entry.may_repeat:
            self.summary.outcomes["unchanged"] += 1
            return None
        once = f"import:{digest.hex()}:{occurrence}"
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
        return _Pending(entry.place, draft, once, entry.file_id, entry.wording, entry if entry.memdb_id else None)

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
        new = [card.draft for card in batch if card.once not in known]
        written = iter(self.store.all(drafts.write_quietly(self.scope, new)) if new else [])
        for card in batch:
            outcome, card_id = known.get(card.once) or next(written)
            if outcome == "edited":
                self.summary.left_out["edits of messages that an earlier import brought in"] += 1
            else:
                self.summary.outcomes[outcome] += 1
            if isinstance(card.file_id, int):
                self.ledger.rename(card.file_id, card_id)

    def _known(self, batch: Sequence[_Pending]) -> dict[str, tuple[str, int]]:
        """Those that are here already, even if a chat has been renamed since, or a number respelt."""
        keys = [card.once for card in batch]
        receipts = self.store.all(statements.request("lookup", "imported", scope=self.scope, idempotency_keys=keys))
        found = [(receipt["id"], receipt["text"]) for receipt in receipts]
        known = {
            card.once: (
                "edited" if text and card.wording and not text.endswith(f": {card.wording}") else "unchanged",
                id_,
            )
            for card, (id_, text) in zip(batch, found, strict=True)
            if id_
        }
        if rows := {card.once: card.exported for card in batch if card.exported}:
            ids = [row.memdb_id for row in rows.values()]
            held = {
                c.id: c
                for c in self.store.all(
                    statements.select(_CARDS_EVER, statements.reader(Card), scope=self.scope, card_ids=ids)
                )
            }
            for once, row in rows.items():
                if (origin := held.get(row.memdb_id or 0)) and _is_unedited(row.card, origin):
                    known[once] = ("unchanged", origin.id)
        return known


def _is_unedited(row: dict[str, Any], origin: Card) -> bool:
    """Whether a row of a CSV export still says what its card does. Nor may it bring back one that was erased."""
    names = _COMPARED if origin.text else ("valid_from",)
    return all(row.get(name, _UNSET.get(name)) == getattr(origin, name) for name in names)
