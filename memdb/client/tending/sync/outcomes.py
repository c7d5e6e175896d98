# Generated from ../aio/outcomes.py by `make generate`. Do not edit.
"""What an outcome is about: a card, or the meaning of a text."""

from typing import Any

from memdb.client.arguments import CardId
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.writing.sync.cards import vector_arguments
from memdb.errors import InvalidInputError


def subject_arguments(scoped: ScopedStore, about: CardId | str, embedding: object) -> dict[str, Any]:
    if not isinstance(about, str):
        if embedding is not None:
            raise InvalidInputError("an embedding is given without a text", "Cards have vectors of their own.")
        return {"card_id": about}
    if embedding is None and not scoped.store.embedder:
        raise InvalidInputError(
            "a text has no place in meaning without a vector", "Connect with an embedder, or pass an embedding."
        )
    return vector_arguments(scoped, "text", about, embedding)
