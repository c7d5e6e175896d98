"""What the routes share: one database, and what the server keeps in memory."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import memdb
from memdb.client import embedding
from memdb.client.aio.database import Level
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.connections.aio.store import AsyncStore
from memdb.client.tending.aio.background import AsyncBackground
from memdb.web.access import Grant, TokenChecks
from memdb.web.batching import BatchingEmbedder
from memdb.web.limits import Limits
from memdb.web.metrics import Metrics
from memdb.web.recent import RecentQueries


class _ForReading(AsyncScopedStore):
    """For MCP's tools, where the arguments decide whether a call writes."""

    def writer(self) -> AsyncStore:
        raise memdb.AccessDeniedError("this token may only read", "Make one with `memdb token create --level write`.")


@dataclass(frozen=True)
class Service:
    database: memdb.AsyncDatabase
    connect_sync: Callable[[], memdb.Database]  # for imports, which run in a thread
    limits: Limits
    metrics: Metrics
    tokens: TokenChecks
    recent: RecentQueries

    def scope(self, grant: Grant, name: str, level: Level) -> memdb.AsyncScope:
        grant.require(name, level)
        mem, store = self.database.scope(name), self.database._store
        if grant.allows("write"):
            return mem
        # A reader's recall is not recorded as a use, since that would move the ranking.
        return memdb.AsyncScope(_ForReading(store, name, store.pin), AsyncBackground(store, reinforce=False))


@asynccontextmanager
async def opened(
    url: str | None, embedder: memdb.Embedder | None, limits: Limits, pool_size: int = 10
) -> AsyncIterator[Service]:
    metrics = Metrics()
    if isinstance(embedder, memdb.LocalEmbedder):
        # Loaded now, so that no request's time goes on a download.
        await asyncio.to_thread(embedding.query_vector, embedder, "ready", None)
        embedder = BatchingEmbedder(embedder, metrics.batch_size.observe)
    async with memdb.connect_async(url, embedder=embedder, pool_size=pool_size) as database:
        tokens, recent = TokenChecks(database), RecentQueries(database)
        await tokens.any_made()  # A store that cannot be served fails here, and not on each request.
        connect_sync = partial(memdb.connect, url, embedder=embedder, pool_size=2)
        watching = asyncio.create_task(recent.watch())
        try:
            yield Service(database, connect_sync, limits, metrics, tokens, recent)
        finally:
            watching.cancel()
            await asyncio.wait([watching])
