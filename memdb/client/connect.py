"""The two ways in."""

from collections.abc import Awaitable, Callable, Generator
from functools import partial
from typing import Any

from memdb.client.aio.database import AsyncDatabase
from memdb.client.connections.address import given_read_url
from memdb.client.sync.database import Database
from memdb.models.embedders import Embedder
from memdb.models.extractors import Extractor
from memdb.models.summarizers import Summarizer


def connect(
    url: object = None,
    *,
    embedder: Embedder | str | None = "default",
    pool_size: int = 10,
    read_url: str | None = None,
    reinforce: bool = True,
    sleep: bool | Summarizer = False,
    extractor: Extractor | str | None = None,
) -> Database:
    """Open a store: at `url`, else at $MEMDB_URL, else on the embedded server.

    `url` may also be a psycopg connection or pool, or a SQLAlchemy engine, connection or session. Calls through
    a connection or a session join its transaction, and the caller commits.

    `embedder` is an object, a model's name or folder, `http://host/v1#model`, or None for no vectors but those
    that the caller passes. The default is $MEMDB_EMBEDDER, else a small multilingual model.

    `read_url` is a hot standby. It serves the reads for which it has replayed this database's own writes and the pin.
    With $MEMDB_URL, the default is $MEMDB_READ_URL.

    `reinforce` has what `recall` returns recorded as used, in the background. `sleep` runs sleep there too, on the
    scopes in use: True for extractive insights, or a summariser.

    `extractor` reads the turns for `learn`: an object, `local` or `http://host/v1#model`. The default is
    $MEMDB_EXTRACTOR, else `local`.
    """
    return Database._open(
        url,
        embedder,
        pool_size,
        read_url=given_read_url(url, read_url),
        reinforce=reinforce,
        sleep=sleep,
        extractor=extractor,
    )


def connect_async(
    url: object = None,
    *,
    embedder: Embedder | str | None = "default",
    pool_size: int = 10,
    read_url: str | None = None,
    reinforce: bool = True,
    sleep: bool | Summarizer = False,
    extractor: Extractor | str | None = None,
) -> "Opening":
    """As `connect`, for asyncio: await it, or use it in `async with`."""
    return Opening(
        partial(
            AsyncDatabase._open,
            url,
            embedder,
            pool_size,
            read_url=given_read_url(url, read_url),
            reinforce=reinforce,
            sleep=sleep,
            extractor=extractor,
        )
    )


class Opening:
    def __init__(self, open_database: Callable[[], Awaitable[AsyncDatabase]]) -> None:
        self._open = open_database

    def __await__(self) -> Generator[Any, None, AsyncDatabase]:
        return self._open().__await__()

    async def __aenter__(self) -> AsyncDatabase:
        self._database = await self
        return self._database

    async def __aexit__(self, *exception: object) -> None:
        await self._database.close()
