# Generated from ../aio/learner.py by `make generate`. Do not edit.
"""The steps of learning. Each is a transaction of its own, and every model runs between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from memdb.client import bridge, embedding, statements
from memdb.client.arguments import Json
from memdb.client.connections.sync.limits import check_lengths
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.learning import proposals, rows
from memdb.client.writing import drafts
from memdb.models.extractors import Extractor
from memdb.results import Card, Dropped, Learned, Lesson

DEFAULT_THREAD = "chat"


@dataclass(frozen=True)
class Learner:
    scoped: ScopedStore
    extractor: str
    again: bool = False
    speakers: Sequence[str] | None = None

    def store(self, messages: object, thread: str) -> list[Card]:
        """Append the messages that the thread does not hold yet."""
        cards = rows.turn_cards(messages, thread)
        for card in cards:
            check_lengths(self.scoped.writer(), card)
        ready = [drafts.draft(card) for card in cards]
        history = {"thread": thread, "drafts": Json(f"[{','.join(draft.json for draft in ready)}]")}
        [new] = self._read("new_turns", **history)
        if not new:
            return []
        vectors = self._vectors([cards[n - 1]["text"] for n in new], [ready[n - 1].embedding for n in new])
        return list(map(rows.card, self._write("store_turns", vectors, embedded=new, **history)))

    def unread(self, thread: str | None) -> list[list[int]]:
        return rows.stretches(self._read("unread_turns", thread=thread))

    def lesson(self, turn_ids: list[int]) -> Lesson:
        return rows.lesson((self._read("lesson", card_ids=turn_ids))[0])

    def submit(self, turn_ids: list[int], facts: list[Any]) -> Learned:
        kept, dropped = proposals.well_formed(facts)
        vectors = self._vectors([fact["text"] for _, fact in kept], [None] * len(kept))
        done = self._write("learn", vectors, card_ids=turn_ids, drafts=[fact for _, fact in kept])
        written = list(map(rows.card, done["written"]))
        return Learned(
            facts=[card for card in written if card.valid_until != card.valid_from],
            ended=[card for card in written if card.valid_until == card.valid_from],
            dropped=dropped + [Dropped(kept[position - 1][0], reason) for position, reason in done["dropped"]],
        )

    def read_all(
        self, extractor: Extractor, thread: str | None, progress: Callable[[int, int], object] | None
    ) -> Learned:
        learned, stretches, done = Learned(), self.unread(thread), 0
        total = sum(map(len, stretches))
        for turn_ids in stretches:
            lesson = self.lesson(turn_ids)
            if lesson.turns:  # unless another learner was quicker
                facts = bridge.blocking(proposals.extracted, extractor, lesson)
                more = self.submit([turn.id for turn in lesson.turns], facts)
                learned.facts.extend(more.facts)
                learned.ended.extend(more.ended)
                learned.dropped.extend(more.dropped)
            if progress:
                progress(done := done + len(turn_ids), total)
        return learned

    def _vectors(self, texts: list[str], given: list[Any]) -> list[Any] | None:
        embedder = self.scoped.store.embedder
        if embedder and texts:
            return bridge.blocking(embedding.document_vectors, embedder, texts, given)
        return given if any(vector is not None for vector in given) else None

    def _read(self, request: str, **arguments: object) -> list[Any]:
        return self.scoped.writer().read(self._request(request, None, arguments))

    def _write(self, request: str, vectors: object, **arguments: object) -> Any:
        store = self.scoped.writer()
        try:
            return store.one(self._request(request, vectors, arguments | {"embedder": self.scoped.model_name}))
        finally:
            store.router.wrote(self.scoped.name, None)

    def _request(self, request: str, vectors: object, arguments: dict[str, object]) -> statements.Statement[Any]:
        reader = {"extractor": self.extractor, "again": self.again, "speakers": self.speakers}
        return statements.request("learn", request, vectors, scope=self.scoped.name, **reader, **arguments)
