"""One tenant's memory: the SQL verbs, under the same names."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from memdb._failures import located
from memdb.client import bridge, drafts, statements
from memdb.client.aio import writing
from memdb.client.aio.chores import AsyncChores
from memdb.client.aio.documents import AsyncDocuments
from memdb.client.aio.searching import AsyncSearch, search_arguments
from memdb.client.aio.store import AsyncStore
from memdb.client.aio.tending import AsyncTending
from memdb.client.arguments import CardId, Time, as_id, as_items, as_text, as_time
from memdb.client.messages import message_as_card
from memdb.client.options import Pin, SearchOptions
from memdb.models.embedders.protocol import Vector
from memdb.models.judges import Judge, Panel
from memdb.models.judges.panel import as_panel
from memdb.models.rerankers import Reranker
from memdb.results import Card, Event, Hit, Recall, Remembered, Verdict, WhyNot

PAGE = 1000
LONGEST_QUERY = 2000

_EFFECTIVE_IDS = "select array(select id from memdb.effective(:scope, :as_of, :max_event_id) order by valid_from, id)"
_PRESENT = "select max_event_id, nullif(present, '-infinity') from memdb._clock(:scope, null, :max_event_id)"


class AsyncScope(AsyncTending):
    """Made by `db.scope(name)`."""

    def __init__(
        self, store: AsyncStore, name: str, pin: Pin, read_only: bool = False, chores: AsyncChores | None = None
    ) -> None:
        super().__init__(store, name, pin, read_only)
        self._chores = chores or AsyncChores()

    @property
    def documents(self) -> AsyncDocuments:
        """Files, folders and URLs, as passages."""
        return AsyncDocuments(self)

    async def remember(
        self,
        text: str,
        *,
        key: str | None = None,
        value: Any = None,
        valid_from: Time | None = None,
        valid_until: Time | None = None,
        embedding: "Vector | None" = None,
        kind: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        importance: float | None = None,
        thread: str | None = None,
        idempotency_key: str | None = None,
        expected_id: int | None = None,
        sources: Sequence[CardId] | None = None,
        links: Sequence[CardId | str | Mapping[str, Any]] | None = None,
        find_similar: bool = False,
    ) -> Remembered:
        """Append a card. With a `key`, it is a new version of that fact.

        `links` are ids, keys, or dicts with `to` and perhaps `type` and `weight`.
        `find_similar` reports, in `similar`, other facts that it probably repeats or contradicts. It merges nothing.
        """
        arguments = locals()
        draft = {name: arguments[name] for name in drafts.FIELDS}
        self._writable()  # A pinned scope refuses before any search.
        similar = []
        if find_similar and as_text("text", text).strip():  # first, so that a failure here leaves nothing written
            search = await self._search(
                as_text("text", text)[:LONGEST_QUERY], {"embedding": embedding, "read_time": False}
            )
            similar = await search.similar()
        [card] = await self._remember_all([draft])
        others = tuple(hit for hit in similar if hit.id != card.id and (key is None or hit.key != key))
        return replace(card, similar=others) if others else card

    async def remember_many(self, cards: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Append cards, each a dict of `remember`'s arguments, in one transaction."""
        return await self._remember_all(cards, "cards[{}]".format)

    async def add_messages(self, thread: str, messages: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Append turns of a conversation: dicts with `speaker` (or `role`), `text` (or `content`) and perhaps `at`."""
        cards = []
        for index, message in enumerate(as_items("messages", messages)):
            with located(f"messages[{index}]"):
                cards.append(message_as_card(message, as_text("thread", thread)))
        return await self._remember_all(cards, "messages[{}]".format)

    async def retract(
        self, card_id: CardId, *, at: Time | None = None, reason: str | None = None, idempotency_key: str | None = None
    ) -> int:
        """Take a card back, so that the version before it holds again. Returns the tombstone's id."""
        return await self._change("retract", card_id=card_id, at=at, reason=reason, idempotency_key=idempotency_key)

    async def forget(
        self, key: str, *, at: Time | None = None, reason: str | None = None, idempotency_key: str | None = None
    ) -> int:
        """End a fact, so that no version holds. Returns the tombstone's id."""
        return await self._change("forget", key=key, at=at, reason=reason, idempotency_key=idempotency_key)

    async def erase_card(self, card_id: CardId) -> int:
        """Remove a card's content from all time. Like the other erasures, it returns the number of cards erased."""
        return await self._change("erase_card", card_id=card_id)

    async def erase_key(self, key: str) -> int:
        return await self._change("erase_key", key=key)

    async def erase_scope(self) -> int:
        return await self._change("erase_scope")

    async def embed(self, *, progress: Callable[[int], object] | None = None) -> int:
        """Give a vector to each card that lacks one, and return how many. `progress` gets each batch's size."""
        store = self._writable()
        try:
            return await writing.fill_vectors(store, self.name, progress)
        finally:
            store.router.wrote(self.name, None)

    async def get(self, key: str, *, as_of: Time | None = None, max_event_id: int | None = None) -> Card | None:
        clocks = self._pin.clocks(as_of, max_event_id)
        cards = await self._reader(max_event_id).all(statements.rows(Card, "get", scope=self.name, key=key, **clocks))
        return next(iter(cards), None)

    async def effective(self, *, as_of: Time | None = None, max_event_id: int | None = None) -> AsyncIterator[Card]:
        """Every card that holds, oldest first. They come in pages, and no connection is kept in between."""
        clocks = self._pin.clocks(as_of, max_event_id)
        reader = self._reader(max_event_id)
        ids = await reader.one(statements.select(_EFFECTIVE_IDS, statements.first, scope=self.name, **clocks))
        for start in range(0, len(ids), PAGE):
            for card in await self._cards(reader, ids[start : start + PAGE]):
                yield card

    async def history(self, key: str, *, max_event_id: int | None = None) -> list[Event]:
        """A fact's versions and tombstones, in the order in which they take effect."""
        pin = self._pin.ceiling(max_event_id)
        return await self._reader(pin).all(
            statements.rows(Event, "history", scope=self.name, key=key, max_event_id=pin)
        )

    async def changes(
        self, after: int = 0, *, max_event_id: int | None = None, max_events: int | None = None
    ) -> list[Event]:
        """The events after an id, in commit order."""
        pin = self._pin.ceiling(max_event_id)
        return await self._reader(pin).all(
            statements.rows(Event, "changes", scope=self.name, after=after, max_event_id=pin, max_events=max_events)
        )

    async def head(self, recorded_at: Time | None = None) -> int:
        """The newest event's id (by `recorded_at`, if given), or 0."""
        head = statements.scalar("head", scope=self.name, recorded_at=recorded_at, max_event_id=self.max_event_id)
        return int(await self._reader().one(head))

    async def search(
        self, query: str, *, rerank: bool | Reranker = False, **options: Unpack[SearchOptions]
    ) -> list[Hit]:
        """The best visible cards. It never abstains."""
        return await (await self._search(query, options)).hits(rerank)

    async def recall(
        self,
        query: str,
        *,
        threshold: float | None = None,
        window: int | None = None,
        links: bool = False,
        rerank: bool | Reranker = False,
        judge: Judge | Panel | None = None,
        **options: Unpack[SearchOptions],
    ) -> Recall:
        """Search, and abstain unless some hit's evidence reaches the threshold.

        `window` also widens hits to passages of that many turns. A `judge` decides where the evidence is doubtful.
        `links` adds the cards linked to the answers. Unless the read is pinned, the answers count as used.
        """
        search = await self._search(query, options)
        result = await search.recall(threshold, window, rerank, judge)
        answers = [hit.id for hit in result.hits if result.verdict or hit.evidence >= result.threshold]
        if links and answers:
            result = replace(result, links=await search.links(answers, result.period))
        if search.arguments["max_event_id"] is None:
            self._chores.after_call(self.name, answers)
        return result

    async def why_not(
        self, card_id: CardId, query: str, *, threshold: float | None = None, **options: Unpack[SearchOptions]
    ) -> WhyNot:
        """Say why `recall` with these arguments does or does not return a card."""
        return await (await self._search(query, options)).why_not(as_id("card_id", card_id), threshold)

    async def sift(
        self, criterion: str, *, judge: Judge | Panel, as_of: Time | None = None, max_event_id: int | None = None
    ) -> Verdict:
        """Have a judge read every effective card, and keep those that meet a condition in words."""
        cards = [card async for card in self.effective(as_of=as_of, max_event_id=max_event_id)]
        return await bridge.async_blocking(as_panel(judge)._review, "criterion", as_text("criterion", criterion), cards)

    async def threshold(self) -> float:
        """The evidence that an answer needs here with this embedder, unless an argument or the environment says."""
        model = self._store.embedder and self._store.embedder.name
        stored = statements.scalar("threshold", scope=self.name, embedder=model, max_event_id=self.max_event_id)
        return float(await self._reader().one(stored))

    async def set_threshold(self, threshold: float | None) -> int:
        """Store a threshold for this scope and embedder; None restores the default. Returns the event's id."""
        model = self._store.embedder and self._store.embedder.name
        return await self._change("set_threshold", threshold=threshold, embedder=model)

    async def pinned(self, max_event_id: int | None = None, as_of: Time | None = None) -> "AsyncScope":
        """A read-only scope that later writes cannot change: by default, at this head and this moment."""
        ceiling = self._pin.ceiling(max_event_id)
        clock = statements.select(_PRESENT, tuple, scope=self.name, max_event_id=ceiling)
        head, present = await self._reader(ceiling).one(clock)
        pin = Pin(
            max_event_id=head if ceiling is None else ceiling,
            as_of=self._pin.as_of if as_of is None else as_time("as_of", as_of),
            now=self._pin.now if max_event_id is None and self._pin.now else present,
        )
        return AsyncScope(self._store, self.name, pin, read_only=True)

    async def _search(self, query: str, options: SearchOptions) -> AsyncSearch:
        arguments = await search_arguments(self._store, self._pin, query, options)
        return AsyncSearch(self._reader(arguments["max_event_id"]), self.name, arguments)

    async def _remember_all(
        self, cards: Iterable[Mapping[str, Any]], place: Callable[[int], str] | None = None
    ) -> list[Remembered]:
        store, event_id = self._writable(), None
        try:
            written = await writing.remember_all(store, self.name, cards, place)
            # A no-op returns an old id, though a later event may be what made it a no-op.
            if written and written[-1].outcome != "unchanged":
                event_id = max(card.id for card in written)
            self._chores.after_call(self.name)
            return written
        finally:  # A write that failed may have committed all the same, or met a version that the caller will ask for.
            store.router.wrote(self.name, event_id)
