"""What an outcome is about: a card, or the meaning of a text."""

from typing import Any

from memdb.client.arguments import CardId
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.writing.aio.cards import vector_arguments
from memdb.errors import InvalidInputError


async def subject_arguments(scoped: AsyncScopedStore, about: CardId | str, embedding: object) -> dict[str, Any]:
    if not isinstance(about, str):
        if embedding is not None:
            raise InvalidInputError("an embedding is given without a text", "Cards have vectors of their own.")
        return {"card_id": about}
    if embedding is None and not scoped.store.embedder:
        raise InvalidInputError(
            "a text has no place in meaning without a vector", "Connect with an embedder, or pass an embedding."
        )
    return await vector_arguments(scoped, "text", about, embedding)
