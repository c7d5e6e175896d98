"""Sentence-transformers models, run in this process."""

from __future__ import annotations

import os
import re
import threading
from typing import TYPE_CHECKING

from memdb.errors import ModelError
from memdb.models.source import ModelSource

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from memdb.models.encoder import Encoder

# Families that were trained with prefixes, but whose files do not say so: (query, document).
FAMILY_PREFIXES = {
    r"(^|[/_-])e5-(small|base|large)(?!.*instruct)": ("query: ", "passage: "),
    r"bge-(small|base|large)-en": ("Represent this sentence for searching relevant passages: ", ""),
}
POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls", "pooling_mode_max_tokens": "max"}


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
        self._source = ModelSource(os.fspath(model))
        self.name = name or self._source.name
        self._given_prefixes = (query_prefix, document_prefix)
        self._loading = threading.Lock()
        self._encoder: Encoder | None = None
        self._dimensions: int | None = None

    def __repr__(self) -> str:
        return f"LocalEmbedder({self.name!r})"

    @property
    def dimensions(self) -> int:
        if self._dimensions is None:
            self._dimensions = int(self._source.describe("config.json")["hidden_size"])
        return self._dimensions

    def embed_documents(self, texts: list[str]) -> NDArray[np.float32]:
        encoder = self._load()
        return self._embed(encoder, texts, self._document_prefix)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        encoder = self._load()
        vector: NDArray[np.float32] = self._embed(encoder, [text], self._query_prefix)[0]
        return vector

    def _embed(self, encoder: Encoder, texts: list[str], prefix: str) -> NDArray[np.float32]:
        import numpy as np

        from memdb.models.encoder import equal_parts

        opening = [encoder.opening, *encoder.tokenize(prefix.strip())]
        room = self._window - len(opening) - 1
        owners, parts = [], []
        for owner, text in enumerate(texts):
            tokens = encoder.tokenize(text.strip().lower() if self._lowercase else text.strip())
            for part in equal_parts(tokens, room):
                owners.append(owner)
                parts.append([*opening, *part, encoder.closing])

        vectors = np.zeros((len(texts), self.dimensions), dtype=np.float32)
        for index, states in encoder.encode(parts):
            pooled = states[0] if self._pooling == "cls" else getattr(states, self._pooling)(axis=0)
            vectors[owners[index]] += pooled / np.linalg.norm(pooled)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _load(self) -> Encoder:
        with self._loading:
            if self._encoder is None:
                from memdb.models.encoder import Encoder

                self._pooling = self._read_pooling()
                self._query_prefix, self._document_prefix = self._read_prefixes()
                encoder = Encoder(self._source)
                settings = self._source.describe("sentence_bert_config.json")
                self._window = min(settings.get("max_seq_length") or encoder.positions, encoder.positions)
                self._lowercase = settings.get("do_lower_case", False)
                self._encoder = encoder
            return self._encoder

    def _read_pooling(self) -> str:
        modules = {module["type"].rpartition(".")[2] for module in self._source.describe("modules.json")}
        config = self._source.describe("1_Pooling/config.json")
        flags = [flag for flag, on in config.items() if flag.startswith("pooling_mode_") and on]
        pooling = config.get("pooling_mode") or "+".join(POOLINGS.get(flag, flag) for flag in flags) or "mean"
        unsupported = sorted(modules - {"Transformer", "Pooling", "Normalize"})
        if pooling not in POOLINGS.values():
            unsupported.append(f"{pooling} pooling")
        if unsupported:
            raise ModelError(
                f"the model {self.name} needs {', '.join(unsupported)}, which cannot run locally",
                "Serve it behind an OpenAI-compatible endpoint, or pass an embedder object of your own.",
            )
        return str(pooling)

    def _read_prefixes(self) -> tuple[str, str]:
        prompts = self._source.describe("config_sentence_transformers.json").get("prompts") or {}
        query, document = prompts.get("query", ""), prompts.get("document") or prompts.get("passage", "")
        for family, prefixes in FAMILY_PREFIXES.items():
            if not (query or document) and re.search(family, self.name, re.IGNORECASE):
                query, document = prefixes
        given_query, given_document = self._given_prefixes
        return query if given_query is None else given_query, document if given_document is None else given_document
