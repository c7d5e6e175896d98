"""Records that an earlier import brought in, and that read otherwise now: the new card takes the old one's place."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from memdb.client import statements
from memdb.client.connections.sync.store import Store
from memdb.client.sync.database import Database
from memdb.results import Card
from memdb.transfer.records import Entry

_canonical = json.JSONEncoder(sort_keys=True, default=str).encode
_REASON = "edited in the file that it was imported from"
# Whether or not they hold. An erased one has only its id and times.
_CARDS_EVER = f"select {statements.columns(Card)} from memdb.cards r where r.scope = :scope and r.id = any (:card_ids)"
_RETRACTIONS = "select card_id, reason from memdb.tombstones where scope = :scope and card_id = any (:card_ids)"


def digest_of(identity: object) -> bytes:
    return hashlib.sha256(_canonical(identity).encode()).digest()[:16]


def import_key(digest: bytes, occurrence: int = 1) -> str:
    return f"import:{digest.hex()}:{occurrence}"


def revision_key(once: str, number: int) -> str:
    return import_key(digest_of(["revision", once]), number) if number else once


@dataclass
class Past:
    """The cards that one record has been, oldest first."""

    cards: list[Card]
    is_withdrawn: bool = False  # by an import
    is_removed: bool = False  # by a person, whose word stands

    def is_outdated_by(self, entry: Entry, may_return: bool) -> bool:
        """Only news replaces a card: an old export that is imported again must undo nothing."""
        same = [_says(card, entry) for card in self.cards]
        if self.is_removed or (same[-1] and not self.is_withdrawn):
            return False
        theirs, ours = (of.get("edited_at", "") for of in (entry.card.get("metadata") or {}, self.cards[-1].metadata))
        if entry.revisable == "text" and theirs != ours:
            return bool(theirs > ours)
        return may_return or not any(same)


def _says(card: Card, entry: Entry) -> bool:
    if entry.revisable != "text":
        return bool(getattr(card, entry.revisable or "") == entry.card.get(entry.revisable or ""))
    # A speaker may have been renamed since.
    words = entry.card["text"].removeprefix(entry.card["metadata"]["speaker"])
    return bool(card.text.removeprefix(card.metadata.get("speaker", "")) == words)


class Revisions:
    def __init__(self, store: Store, scope: str) -> None:
        self._store, self._scope = store, scope
        self._memory = Database(store).scope(scope)

    def receipts(self, keys: Sequence[str]) -> list[dict[str, Any]]:
        """For each idempotency key, the id and text of the card that it wrote."""
        return self._store.all(statements.request("lookup", "imported", scope=self._scope, idempotency_keys=keys))

    def cards(self, ids: Sequence[int | None]) -> dict[int, Card]:
        statement = statements.select(_CARDS_EVER, statements.reader(Card), scope=self._scope, card_ids=ids)
        return {card.id: card for card in self._store.all(statement)}

    def pasts(self, keys: list[str]) -> dict[str, Past]:
        """Of those of the records that are here."""
        ids = defaultdict[str, list[int]](list)
        for number in count():
            if not keys:
                break
            for once, receipt in zip(keys, self.receipts([revision_key(once, number) for once in keys]), strict=True):
                if receipt["id"]:
                    ids[once].append(receipt["id"])
            keys = [once for once in keys if len(ids.get(once, ())) > number]
        if not ids:
            return {}
        cards = self.cards([card_id for chain in ids.values() for card_id in chain])
        reasons = defaultdict[int, set[str | None]](set)
        last_ids = [chain[-1] for chain in ids.values()]
        for row in self._store.all(statements.select(_RETRACTIONS, dict, scope=self._scope, card_ids=last_ids)):
            reasons[row["card_id"]].add(row["reason"])
        return {
            once: Past(
                [cards[card_id] for card_id in chain if cards[card_id].text] or [cards[chain[-1]]],
                is_withdrawn=_REASON in reasons[chain[-1]],
                is_removed=bool(reasons[chain[-1]] - {_REASON}) or not all(cards[n].text for n in chain),
            )
            for once, chain in ids.items()
        }

    def make_way(self, past: Past, entry: Entry) -> bool:
        """False if the old card's fact has been corrected since. A key replaces a card by itself."""
        old = past.cards[-1]
        if old.key is not None:
            return self._memory.get(old.key, as_of=entry.card.get("valid_from")) == old
        self._retract(past)
        return True

    def withdraw(self, turn_ids: Iterable[Sequence[object]], first_part: int = 1) -> int:
        """Take back messages, or the end of long ones. Returns the number of cards that held."""
        taken, left = 0, list(turn_ids)
        for number in count(first_part):
            keys = {import_key(digest_of([*turn_id, number])): turn_id for turn_id in left}
            if not (pasts := self.pasts(list(keys))):
                break
            taken += sum(map(self._retract, pasts.values()))
            left = [keys[once] for once in pasts]
        return taken

    def _retract(self, past: Past) -> bool:
        if holds := not (past.is_withdrawn or past.is_removed):
            self._memory.retract(past.cards[-1].id, at=past.cards[-1].valid_from, reason=_REASON)
        return holds
