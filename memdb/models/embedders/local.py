"""Sentence-transformers models, run in this process."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memdb._process import PerProcess
from memdb.errors import InvalidInputError
from memdb.models.arguments import as_name, as_optional_text, as_text, as_texts
from memdb.models.embedders.prefixes import family_prefixes
from memdb.models.runtime.source import ModelSource
from memdb.models.runtime.supported import read_pooling

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from memdb.models.runtime.encoder import Encoder


@dataclass(frozen=True)
class _Loaded:
    encoder: Encoder
    dimensions: int
    pooling: str
    window: int
    lowercase: bool
    query_prefix: str
    document_prefix: str


class LocalEmbedder:
    """A BERT or XLM-R model, by its Hugging Face name or its folder, loaded on first use.

    Pooling, window and prefixes come from the model's files. A text longer than the window is embedded in
    equal parts, and their vectors are averaged.
    """

    def __init__(
        self,
        model: str | os.PathLike[str],
        *,
        name: str | None = None,
        query_prefix: str | None = None,
        document_prefix: str | None = None,
    ) -> None:
        self._source = ModelSource(model, check=read_pooling)
        self.name = as_name("name", "" if name is None else name) or self._source.name
        self._query_prefix = as_optional_text("query_prefix", query_prefix)
        self._document_prefix = as_optional_text("document_prefix", document_prefix)
        self._model = PerProcess(self._load)
        self._dimensions: int | None = None

    def __repr__(self) -> str:
        return f"LocalEmbedder({self.name!r})"

    @property
    def dimensions(self) -> int:
        if self._dimensions is None:
            with self._source.in_use():
                self._dimensions = int(self._source.describe("config.json")["hidden_size"])
        return self._dimensions

    def embed_documents(self, texts: list[str]) -> NDArray[np.float32]:
        texts = as_texts("texts", texts)
        with self._source.in_use():
            model = self._model.get()
            return _embed(model, texts, model.document_prefix)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self._embed_queries([as_text("text", text)])[0]
        return vector

    def _embed_queries(self, texts: list[str]) -> NDArray[np.float32]:
        with self._source.in_use():
            model = self._model.get()
            return _embed(model, texts, model.query_prefix)

    def _load(self) -> _Loaded:
        from memdb.models.runtime.encoder import Encoder

        describe = self._source.describe
        pooling = read_pooling(self.name, describe)
        prompts = describe("config_sentence_transformers.json").get("prompts") or {}
        query, document = prompts.get("query", ""), prompts.get("document") or prompts.get("passage", "")
        if not (query or document):
            query, document = family_prefixes(self.name)
        settings = describe("sentence_bert_config.json")
        encoder = Encoder(self._source)
        return _Loaded(
            encoder=encoder,
            dimensions=describe("config.json")["hidden_size"],
            pooling=pooling,
            window=min(settings.get("max_seq_length") or encoder.positions, encoder.positions),
            lowercase=settings.get("do_lower_case", False),
            query_prefix=query if self._query_prefix is None else self._query_prefix,
            document_prefix=document if self._document_prefix is None else self._document_prefix,
        )


def _embed(model: _Loaded, texts: list[str], prefix: str) -> NDArray[np.float32]:
    import numpy as np

    from memdb.models.runtime.encoder import equal_parts

    encoder = model.encoder
    opening = [encoder.opening, *encoder.tokenize(prefix.strip())]
    room = model.window - len(opening) - 1
    if room < 1:
        raise InvalidInputError(f"the prefix leaves no room for a text in the model's window of {model.window} tokens")
    owners, parts = [], []
    for owner, text in enumerate(texts):
        tokens = encoder.tokenize(text.strip().lower() if model.lowercase else text.strip())
        for part in equal_parts(tokens, room):
            owners.append(owner)
            parts.append([*opening, *part, encoder.closing])

    vectors = np.zeros((len(texts), model.dimensions), dtype=np.float32)
    for index, states in encoder.encode(parts):
        pooled = states[0] if model.pooling == "cls" else getattr(states, model.pooling)(axis=0)
        vectors[owners[index]] += pooled / np.linalg.norm(pooled)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
