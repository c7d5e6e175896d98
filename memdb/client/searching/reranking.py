"""A reranker's opinion, fused with the first ranking: together they beat either alone."""

from dataclasses import replace
from typing import cast

from memdb.errors import InvalidInputError, MemdbError, ModelError
from memdb.models.rerankers import Reranker, default_reranker
from memdb.results import Hit

RERANK_DEPTH = 30
RERANKER_SHARE = 0.5


def as_reranker(rerank: bool | Reranker | None) -> Reranker | None:
    if rerank is None or (isinstance(rerank, int) and rerank in (0, 1)):
        return default_reranker() if rerank else None
    if not hasattr(rerank, "scores"):
        raise InvalidInputError(f"rerank must be True, False or a reranker, not {type(rerank).__name__}")
    return cast(Reranker, rerank)


def reranked(model: Reranker, query: str, hits: list[Hit], texts: list[str]) -> list[Hit]:
    """`texts` is what the model reads for each of the first hits."""
    best = hits[: len(texts)]
    try:
        scores = dict(zip(best, model.scores(query, texts), strict=True))
    except MemdbError:
        raise
    except Exception as error:
        raise ModelError(f"the reranker failed: {type(error).__name__}: {error}") from error
    order = sorted(best, key=lambda hit: -scores[hit]) + hits[len(texts) :]
    second_rank = {hit: rank for rank, hit in enumerate(order, start=1)}
    fused = (
        replace(hit, score=(1 - RERANKER_SHARE) / (10 + rank) + RERANKER_SHARE / (10 + second_rank[hit]))
        for rank, hit in enumerate(hits, start=1)
    )
    return sorted(fused, key=lambda hit: -hit.score)
