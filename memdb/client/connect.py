"""The two ways in."""

from collections.abc import Generator
from typing import Any

from memdb.client.address import given_read_url
from memdb.client.aio.database import AsyncDatabase
from memdb.client.sync.database import Database
from memdb.embedders import Embedder


def connect(
    url: object = None, *, embedder: Embedder | str | None = "default", pool_size: int = 10, read_url: str | None = None
) -> Database:
    """Open a store: at `url`, else at $MEMDB_URL, else on the embedded server.

    `url` may also be a psycopg connection or pool, or a SQLAlchemy engine, connection or session. Calls through
    a connection or a session join its transaction, and the caller commits.

    `embedder` is an object, a model's name or folder, `http://host/v1#model`, or None for no vectors but those
    that the caller passes. The default is $MEMDB_EMBEDDER, else a small multilingual model.

    `read_url` is a hot standby. It serves the reads for which it has replayed this database's own writes and the pin.
    With $MEMDB_URL, the default is $MEMDB_READ_URL.
    """
    return Database._open(url, embedder, pool_size, read_url=given_read_url(url, read_url))


def connect_async(
    url: object = None, *, embedder: Embedder | str | None = "default", pool_size: int = 10, read_url: str | None = None
) -> "Opening":
    """As `connect`, for asyncio: await it, or use it in `async with`."""
    return Opening(url, embedder, pool_size, given_read_url(url, read_url))


class Opening:
    def __init__(self, url: object, embedder: Embedder | str | None, pool_size: int, read_url: str | None) -> None:
        self._arguments = (url, embedder, pool_size)
        self._read_url = read_url

    def __await__(self) -> Generator[Any, None, AsyncDatabase]:
        return AsyncDatabase._open(*self._arguments, read_url=self._read_url).__await__()

    async def __aenter__(self) -> AsyncDatabase:
        self._database = await self
        return self._database

    async def __aexit__(self, *exception: object) -> None:
        await self._database.close()
