"""The limits are SQL's. A long text is put to it first, since a model could spend minutes on one that it refuses."""

from memdb.client import statements
from memdb.client.aio.store import AsyncStore

WORTH_ASKING = 5000  # characters: the model takes far longer over these than a round trip does


async def check_text(store: AsyncStore, text: str) -> None:
    if store.embedder and len(text) > WORTH_ASKING:
        await store.read(statements.scalar("_check_statement", text=text))


async def check_query(store: AsyncStore, query: str) -> None:
    if store.embedder and len(query) > WORTH_ASKING:
        await store.read(statements.scalar("_check_query", query=query))
