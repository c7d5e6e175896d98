"""The server's hold on its one scope."""

import asyncio
import logging

import memdb
from memdb.embedders import Embedder

log = logging.getLogger("memdb.mcp")


class Link:
    """Connects when needed, and anew once the database has gone away. That also starts the embedded server again."""

    def __init__(self, url: str | None, scope: str, embedder: Embedder | None, sleep: bool) -> None:
        self._url = url
        self._scope = scope
        self._embedder = embedder
        self._sleep = sleep
        self._database: memdb.AsyncDatabase | None = None
        self._turn = asyncio.Lock()

    async def scope(self) -> memdb.AsyncScope:
        """Tried before each call, since a write that fails on a dead connection cannot safely be repeated."""
        async with self._turn:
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
