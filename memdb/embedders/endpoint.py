"""Embeddings from any OpenAI-compatible endpoint, such as Ollama or vLLM."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from memdb.errors import ModelError
from memdb.models.endpoint import Endpoint

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class OpenAIEmbedder:
    """`model` at `base_url`, which usually ends in `/v1`.

    Some servers cut long input without a word, so a text past `max_characters` is sent in parts, and their
    vectors are averaged. Without `dimensions`, one request finds them out.
    """

    def __init__(
        self,
        model: str,
        base_url: str,
        *,
        api_key: str | None = None,
        dimensions: int | None = None,
        query_prefix: str = "",
        document_prefix: str = "",
        max_characters: int = 1500,
        batch_size: int = 64,
        timeout: float = 60.0,
        retries: int = 3,
    ) -> None:
        self.name = model
        self._endpoint = Endpoint(base_url, api_key, timeout, retries)
        self._dimensions = dimensions
        self._query_prefix = query_prefix
        self._document_prefix = document_prefix
        self._max_characters = max_characters
        self._batch_size = batch_size

    def __repr__(self) -> str:
        return f"OpenAIEmbedder({self.name!r}, {self._endpoint.address!r})"

    @property
    def dimensions(self) -> int:
        if self._dimensions is None:
            self._dimensions = len(self.embed_query("memdb"))
        return self._dimensions

    def embed_documents(self, texts: list[str]) -> list[NDArray[np.float32]]:
        return self._embed(texts, self._document_prefix)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._embed([text], self._query_prefix)[0]

    def _embed(self, texts: list[str], prefix: str) -> list[NDArray[np.float32]]:
        import numpy as np

        groups = [self._parts(text) for text in texts]
        inputs = [prefix + part for group in groups for part in group]
        batches = (inputs[start : start + self._batch_size] for start in range(0, len(inputs), self._batch_size))
        vectors = (vector for batch in batches for vector in self._request(batch))
        return [
            np.average([next(vectors) for _ in group], axis=0, weights=[len(part) + 1 for part in group])
            for group in groups
        ]

    def _parts(self, text: str) -> list[str]:
        if len(text) <= self._max_characters:
            return [text]
        return textwrap.wrap(text, self._max_characters, replace_whitespace=False) or [""]

    def _request(self, inputs: list[str]) -> NDArray[np.float32]:
        import numpy as np

        reply = self._endpoint.post("embeddings", {"model": self.name, "input": inputs, "encoding_format": "float"})
        try:
            by_index = {item["index"]: item["embedding"] for item in reply["data"]}
            return np.array([by_index[index] for index in range(len(inputs))], dtype=np.float32)
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(
                f"{self._endpoint.address} did not return one embedding for each of {len(inputs)} texts"
            ) from error
