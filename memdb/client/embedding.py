"""Calls of an embedder, with its answers checked. They block, so the async API runs them in a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from memdb.client.arguments import as_vector
from memdb.errors import InvalidVectorError, MemdbError, ModelError
from memdb.models.embedders.protocol import Embedder

if TYPE_CHECKING:
    import pgvector


def dimensions_of(embedder: Embedder) -> int:
    with _blamed_on(embedder):
        return embedder.dimensions


def document_vectors(embedder: Embedder, texts: list[str], given: list[Any]) -> list["pgvector.Vector"]:
    """A vector for each text: the one given, else the embedder's."""
    wanted = list(dict.fromkeys(text for text, vector in zip(texts, given, strict=True) if vector is None))
    with _blamed_on(embedder):
        made = list(embedder.embed_documents(wanted)) if wanted else []
    if len(made) != len(wanted):
        raise ModelError(f"the embedder {embedder.name} returned {len(made)} vectors for {len(wanted)} texts")
    by_text = dict(zip(wanted, made, strict=True))
    return [
        _sized(embedder, by_text[text] if vector is None else vector) for text, vector in zip(texts, given, strict=True)
    ]


def query_vector(embedder: Embedder, query: str, given: object) -> "pgvector.Vector":
    with _blamed_on(embedder):
        return _sized(embedder, embedder.embed_query(query) if given is None else given)


def _sized(embedder: Embedder, vector: object) -> "pgvector.Vector":
    checked = as_vector("embedding", vector)
    size, expected = checked.dimensions(), dimensions_of(embedder)
    if size != expected:
        raise InvalidVectorError(
            f"the embedding has {size} dimensions, but {embedder.name} has {expected}",
            "To pass vectors of another model, connect with embedder=None.",
        )
    return checked


@contextmanager
def _blamed_on(embedder: Embedder) -> Iterator[None]:
    try:
        yield
    except MemdbError:
        raise
    except Exception as error:
        raise ModelError(f"the embedder {embedder.name} failed: {type(error).__name__}: {error}") from error
