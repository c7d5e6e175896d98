"""The methods of a scope that tend it: links, use, insights, outcomes and their settings."""

from collections.abc import Sequence
from typing import Any

from memdb.client import bridge, statements, summaries
from memdb.client.aio.base import AsyncScopeBase
from memdb.client.arguments import CardId, Time
from memdb.errors import ConflictError, InvalidInputError
from memdb.models.embedders.protocol import Vector
from memdb.models.summarizers import Summarizer
from memdb.results import Card, Cluster, Link, Status, Valence


class AsyncTending(AsyncScopeBase):
    async def link(
        self,
        card_id: CardId,
        to_id: CardId,
        *,
        type: str | None = None,
        weight: float | None = None,
        at: Time | None = None,
    ) -> int:
        """Link one card's fact to another's, by default as `related_to` with weight 1. Returns the event's id."""
        return await self._change("link", card_id=card_id, to_id=to_id, type=type, weight=weight, at=at)

    async def unlink(self, card_id: CardId, to_id: CardId, *, type: str | None = None, at: Time | None = None) -> int:
        """Remove the links between two facts, in both directions: those of one type, or all."""
        return await self._change("unlink", card_id=card_id, to_id=to_id, type=type, at=at)

    async def graph(
        self,
        card_ids: CardId | Sequence[CardId],
        *,
        depth: int = 1,
        types: Sequence[str] | None = None,
        k: int = 100,
        as_of: Time | None = None,
        max_event_id: int | None = None,
    ) -> list[Link]:
        """Up to `k` links around these cards' facts, nearest first, between the versions that hold."""
        starts = [card_ids] if isinstance(card_ids, int | Card) else card_ids
        clocks = self._pin.clocks(as_of, max_event_id)
        return await self._reader(max_event_id).all(
            statements.links(scope=self.name, card_ids=starts, depth=depth, types=types, k=k, **clocks)
        )

    async def reinforce(self, card_ids: Sequence[CardId], *, at: Time | None = None) -> int:
        """Record a use of these cards' facts, as `recall` does by itself. Returns the event's id."""
        return await self._change("reinforce", card_ids=card_ids, at=at)

    async def status(self, card_id: CardId, *, as_of: Time | None = None, max_event_id: int | None = None) -> Status:
        clocks = self._pin.clocks(as_of, max_event_id)
        return await self._reader(max_event_id).one(
            statements.rows(Status, "status", scope=self.name, card_id=card_id, **clocks)
        )

    async def consolidate(
        self,
        card_ids: Sequence[CardId] | None = None,
        *,
        goal: CardId | None = None,
        summary: str | None = None,
        embedding: "Vector | None" = None,
        at: Time | None = None,
        max_event_id: int | None = None,
    ) -> Card:
        """Fold cards, or a goal and those that achieve it, into one insight. Retract the insight to undo that.

        A `summary` is refused if a card has gone that held at `max_event_id`: by default, when the call began.
        """
        store = self._writable()
        arguments: dict[str, Any] = {"card_ids": card_ids, "goal": goal, "summary": summary, "at": at}
        if summary is None:
            _refuse_stray(embedding, "a summary")
        else:
            seen = await store.one(statements.scalar("head", scope=self.name)) if max_event_id is None else max_event_id
            arguments |= {"max_event_id": seen, **await self._embedded("summary", summary, embedding)}
        insight_id = await self._change("consolidate", **arguments)
        for insight in await self._cards(store, [insight_id]):
            return insight
        raise ConflictError(f"insight {insight_id} was erased with one of its sources", "Read the cards again.")

    async def sleep(
        self, *, dry_run: bool = False, at: Time | None = None, summarizer: Summarizer | None = None
    ) -> list[Cluster]:
        """Fold each cluster of recent, similar cards into an insight, or with `dry_run` only show them."""
        if dry_run:
            clocks = self._pin.clocks(at, None)
            return await self._reader().all(statements.rows(Cluster, "clusters", scope=self.name, **clocks))
        store, folded = self._writable(), []
        try:
            for cluster in await store.all(statements.rows(Cluster, "clusters", scope=self.name, as_of=at)):
                worded = await self._worded(cluster, summarizer) if summarizer else {}
                folded += await store.all(
                    statements.rows(
                        Cluster, "_consolidate_cluster", scope=self.name, card_ids=cluster.card_ids, at=at, **worded
                    )
                )
        finally:
            store.router.wrote(self.name, None)
        return folded

    async def feedback(
        self, about: CardId | str, reward: float, *, embedding: "Vector | None" = None, at: Time | None = None
    ) -> int:
        """Record how a card, or what a text describes, turned out: from -1 to 1. Returns the event's id."""
        self._writable()
        if isinstance(about, str):
            return await self._change(
                "feedback", reward=reward, text=about, at=at, **await self._point(about, embedding)
            )
        _refuse_stray(embedding, "a text")
        return await self._change("feedback", reward=reward, card_id=about, at=at)

    async def valence(
        self,
        about: CardId | str,
        *,
        embedding: "Vector | None" = None,
        as_of: Time | None = None,
        max_event_id: int | None = None,
    ) -> Valence:
        """What the outcomes near a card or a text say of it."""
        if isinstance(about, str):
            point = await self._point(about, embedding)
        else:
            _refuse_stray(embedding, "a text")
            point = {"card_id": about}
        return await self._reader(max_event_id).one(
            statements.rows(Valence, "valence", scope=self.name, **point, **self._pin.clocks(as_of, max_event_id))
        )

    async def settings(self, *, max_event_id: int | None = None) -> dict[str, Any]:
        pin = self._pin.ceiling(max_event_id)
        return dict(await self._reader(pin).one(statements.scalar("settings", scope=self.name, max_event_id=pin)))

    async def configure(self, /, **settings: float | bool | None) -> int:
        """Change some of the scope's settings; None restores a default. Returns the event's id."""
        return await self._change("configure", settings=settings)

    async def _worded(self, cluster: Cluster, summarizer: Summarizer) -> dict[str, Any]:
        texts = [card.text for card in await self._cards(self._store, cluster.card_ids)]
        summary = await bridge.async_blocking(summaries.summary_by, summarizer, texts)
        return {"summary": summary, **await self._embedded("summary", summary, None)}

    async def _point(self, text: str, given: "Vector | None") -> dict[str, Any]:
        if given is None and not self._store.embedder:
            raise InvalidInputError(
                "a text has no place in meaning without a vector", "Connect with an embedder, or pass an embedding."
            )
        return await self._embedded("text", text, given)


def _refuse_stray(embedding: object, owner: str) -> None:
    if embedding is not None:
        raise InvalidInputError(f"an embedding is given without {owner}", "Cards have vectors of their own.")
