"""A judge that runs in this process."""

from memdb.judges.protocol import Task
from memdb.rerankers import Reranker, default_reranker


class LocalJudge:
    """A cross-encoder with a pass mark. It needs no server, but tells relevance better than it tells an answer."""

    name = "local"

    def __init__(self, reranker: Reranker | None = None, *, pass_mark: float = 0.0) -> None:
        self._reranker = reranker or default_reranker()
        self._pass_mark = pass_mark

    def scores(self, wording: str, texts: list[str]) -> list[float]:
        return list(self._reranker.scores(wording, texts))

    def select(self, task: Task, wording: str, texts: list[str]) -> list[int]:
        return [number for number, score in enumerate(self.scores(wording, texts), start=1) if score >= self._pass_mark]
