"""Making one insight of several cards: of those that the caller names, or of each cluster that sleep finds."""

from typing import Any

from memdb.client import bridge, statements
from memdb.client.arguments import Time, as_callback, as_switch
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.tending import summaries
from memdb.client.writing.aio.cards import vector_arguments
from memdb.errors import ConflictError, InvalidInputError
from memdb.models.summarizers import Summarizer
from memdb.results import Card, Cluster


async def consolidate(
    scoped: AsyncScopedStore, summary: str | None, embedding: object, max_event_id: int | None, **arguments: Any
) -> Card:
    store = scoped.writer()
    if summary is not None:
        [seen] = (
            await store.read(statements.scalar("head", scope=scoped.name)) if max_event_id is None else [max_event_id]
        )
        arguments |= {"summary": summary, "max_event_id": seen}
        arguments |= await vector_arguments(scoped, "summary", summary, embedding)
    elif embedding is not None:
        raise InvalidInputError("an embedding is given without a summary", "Cards have vectors of their own.")
    insight_id = await scoped.change("consolidate", **arguments)
    for insight in await scoped.cards(store, [insight_id]):
        return insight
    raise ConflictError(f"insight {insight_id} was erased with one of its sources", "Read the cards again.")


async def sleep(
    scoped: AsyncScopedStore, dry_run: bool, at: Time | None, summarizer: Summarizer | None
) -> list[Cluster]:
    summarizer = as_callback("summarizer", summarizer)
    if as_switch("dry_run", dry_run):
        return await scoped.read(Cluster, "clusters", at, None)
    store, made = scoped.writer(), list[Cluster]()
    try:
        for cluster in await store.read(statements.rows(Cluster, "clusters", scope=scoped.name, as_of=at)):
            worded = await _worded(scoped, cluster, summarizer) if summarizer else {}
            request = statements.request(
                "tend", "consolidate_cluster", scope=scoped.name, card_ids=cluster.card_ids, at=at, **worded
            )
            made += map(statements.reader(Cluster), await store.all(request))
    finally:
        store.router.wrote(scoped.name, None)
    return made


async def _worded(scoped: AsyncScopedStore, cluster: Cluster, summarizer: Summarizer) -> dict[str, Any]:
    texts = [card.text for card in await scoped.cards(scoped.store, cluster.card_ids)]
    summary = await bridge.async_blocking(summaries.summary_by, summarizer, texts)
    vector = await vector_arguments(scoped, "summary", summary, None)
    embedding = vector.pop("embedding")
    return {"summary": summary, "embeddings": None if embedding is None else [embedding], **vector}
