"""A judge that runs in this process."""

from memdb.errors import InvalidInputError
from memdb.models.arguments import as_number, as_text, as_texts
from memdb.models.judges.protocol import Task, check_task
from memdb.models.rerankers import Reranker, default_reranker


class LocalJudge:
    """A cross-encoder with a pass mark. It needs no server, but tells relevance better than it tells an answer."""

    name = "local"

    def __init__(self, reranker: Reranker | None = None, *, pass_mark: float = 0.0) -> None:
        if reranker is not None and not callable(getattr(reranker, "scores", None)):
            raise InvalidInputError("reranker has no `scores` method", "Pass a LocalReranker or the like, or None.")
        self._reranker = default_reranker() if reranker is None else reranker
        self._pass_mark = as_number("pass_mark", pass_mark)

    def scores(self, wording: str, texts: list[str]) -> list[float]:
        return list(self._reranker.scores(as_text("wording", wording), as_texts("texts", texts)))

    def select(self, task: Task, wording: str, texts: list[str]) -> list[int]:
        check_task(task)
        return [number for number, score in enumerate(self.scores(wording, texts), start=1) if score >= self._pass_mark]
