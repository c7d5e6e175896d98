"""The public names of `memdb.models.rerankers`."""

from memdb.models.rerankers import DEFAULT_RERANKER, LocalReranker, Reranker

__all__ = ["DEFAULT_RERANKER", "LocalReranker", "Reranker"]
