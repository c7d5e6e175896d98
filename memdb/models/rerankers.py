"""Rerankers read the question and a card together: slower than search, and sharper."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from memdb._process import PerProcess
from memdb.errors import ModelError
from memdb.models.arguments import as_text, as_texts
from memdb.models.runtime.source import ModelSource

if TYPE_CHECKING:
    from memdb.models.runtime.encoder import Encoder

DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class Reranker(Protocol):
    def scores(self, query: str, texts: list[str]) -> Sequence[float]:
        """One number for each text: the higher, the more relevant."""


class LocalReranker:
    """A BERT or XLM-R cross-encoder, by name or folder, loaded on first use. A long text scores as its best part."""

    def __init__(self, model: str | os.PathLike[str] = DEFAULT_RERANKER) -> None:
        self._source = ModelSource(model)
        self.name = self._source.name
        self._model = PerProcess(self._load)

    def __repr__(self) -> str:
        return f"LocalReranker({self.name!r})"

    def scores(self, query: str, texts: list[str]) -> list[float]:
        query, texts = as_text("query", query), as_texts("texts", texts)
        with self._source.in_use():
            return self._scores(query, texts)

    def _scores(self, query: str, texts: list[str]) -> list[float]:
        import numpy as np

        from memdb.models.runtime.encoder import equal_parts

        encoder, (dense, dense_bias, output, output_bias) = self._model.get()
        opening = [encoder.opening, *encoder.tokenize(query)[: encoder.positions // 2], *encoder.separator]
        owners, pairs = [], []
        for owner, text in enumerate(texts):
            for part in equal_parts(encoder.tokenize(text), encoder.positions - len(opening) - 1):
                owners.append(owner)
                pairs.append([*opening, *part, encoder.closing])

        best = [-np.inf] * len(texts)
        for index, states in encoder.encode(pairs, second_from=len(opening)):
            score = float((output @ np.tanh(dense @ states[0] + dense_bias) + output_bias)[-1])
            best[owners[index]] = max(best[owners[index]], score)
        return best

    def _load(self) -> tuple[Encoder, list[Any]]:
        import numpy as np

        from memdb.models.runtime.encoder import Encoder

        head = self._source.converted() / "head.npz"
        if not head.exists():
            raise ModelError(f"the model {self.name} is not a cross-encoder", f"Try {DEFAULT_RERANKER}.")
        with np.load(head) as layers:
            return Encoder(self._source), list(layers.values())


@cache
def default_reranker() -> LocalReranker:
    return LocalReranker()
