"""The server's connection to the one scope that it serves."""

import asyncio

import memdb
from memdb._log import log
from memdb.models.embedders import Embedder


class ScopeConnection:
    """Connects when needed, and anew once the database has gone away."""

    def __init__(self, url: str | None, scope: str, embedder: Embedder | None, sleep: bool) -> None:
        self._url = url
        self._scope = scope
        self._embedder = embedder
        self._sleep = sleep
        self._database: memdb.AsyncDatabase | None = None
        self._lock = asyncio.Lock()

    async def scope(self) -> memdb.AsyncScope:
        """Lost connections heal by themselves, but only connecting starts an embedded server that has stopped."""
        async with self._lock:
            if self._database:
                try:
                    await self._database.scope(self._scope).head()
                except memdb.ConnectionFailedError:
                    await self.close()
            if not self._database:
                self._database = await memdb.connect_async(self._url, embedder=self._embedder, sleep=self._sleep)
            return self._database.scope(self._scope)

    async def warm_up(self) -> None:
        """In the background: a first run downloads for longer than a client waits for its greeting."""
        try:
            await self.scope()
            if self._embedder:
                await asyncio.to_thread(self._embedder.embed_query, "ready")
        except memdb.MemdbError as error:
            log.warning("not ready yet: %s", error)

    async def close(self) -> None:
        database, self._database = self._database, None
        if database:
            await database.close()
