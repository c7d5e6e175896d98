"""Embeddings from any OpenAI-compatible endpoint, such as Ollama or vLLM."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from memdb.errors import ModelError
from memdb.models.arguments import as_integer, as_name, as_optional_text, as_text, as_texts
from memdb.models.embedders.prefixes import family_prefixes
from memdb.models.endpoint import Endpoint, RefusedRequestError
from memdb.models.forks import delaying_forks

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class OpenAIEmbedder:
    """`model` at `base_url`, which usually ends in `/v1`.

    Some servers cut long input without a word, so a text past `max_characters` is sent in parts, and their
    vectors are averaged. Without `dimensions`, one request finds them out. If neither prefix is given, they
    follow from the model's name.
    """

    def __init__(
        self,
        model: str,
        base_url: str,
        *,
        api_key: str | None = None,
        dimensions: int | None = None,
        query_prefix: str | None = None,
        document_prefix: str | None = None,
        max_characters: int = 1500,
        batch_size: int = 64,
        timeout: float = 60.0,
        retries: int = 3,
    ) -> None:
        self.name = as_name("model", model)
        self._endpoint = Endpoint(base_url, api_key, timeout, retries)
        self._dimensions = None if dimensions is None else as_integer("dimensions", dimensions, least=1)
        self._must_shorten = False
        query = as_optional_text("query_prefix", query_prefix)
        document = as_optional_text("document_prefix", document_prefix)
        if query is None and document is None:
            query, document = family_prefixes(model)
        self._query_prefix, self._document_prefix = query or "", document or ""
        self._max_characters = as_integer("max_characters", max_characters, least=1)
        self._batch_size = as_integer("batch_size", batch_size, least=1)

    def __repr__(self) -> str:
        return f"OpenAIEmbedder({self.name!r}, {self._endpoint.address!r})"

    @property
    def dimensions(self) -> int:
        if self._dimensions is None:
            self._dimensions = len(self.embed_query("memdb"))
        return self._dimensions

    def embed_documents(self, texts: list[str]) -> list[NDArray[np.float32]]:
        return self._embed(as_texts("texts", texts), self._document_prefix)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._embed([as_text("text", text)], self._query_prefix)[0]

    def _embed(self, texts: list[str], prefix: str) -> list[NDArray[np.float32]]:
        with delaying_forks():
            import numpy as np

        groups = [self._parts(text) for text in texts]
        vectors = iter(self._in_batches([prefix + part for group in groups for part in group]))
        return [
            np.average([next(vectors) for _ in group], axis=0, weights=[len(part) + 1 for part in group])
            for group in groups
        ]

    def _parts(self, text: str) -> list[str]:
        if len(text) <= self._max_characters:
            return [text]
        return textwrap.wrap(text, self._max_characters, replace_whitespace=False) or [""]

    def _in_batches(self, inputs: list[str]) -> list[NDArray[np.float32]]:
        """Servers differ in how many texts they take and in how they say so. Any refused batch is halved."""
        vectors: list[NDArray[np.float32]] = []
        size = self._batch_size
        while batch := inputs[len(vectors) : len(vectors) + size]:
            try:
                vectors.extend(self._of_the_right_size(batch))
            except RefusedRequestError:
                if len(batch) == 1:
                    raise
                size = (len(batch) + 1) // 2
        self._batch_size = size  # Only now is it known that the size was the trouble, and not one of the texts.
        return vectors

    def _of_the_right_size(self, inputs: list[str]) -> NDArray[np.float32]:
        """Many servers refuse `dimensions` even if it is the model's own size, so it is sent only to change that."""
        if not self._must_shorten:
            vectors = self._request(inputs)
            if self._dimensions in (None, vectors.shape[1]):
                return vectors
        vectors = self._request(inputs, dimensions=self._dimensions)
        if vectors.shape[1] != self._dimensions:
            raise ModelError(
                f"{self._endpoint.address} gave {vectors.shape[1]} dimensions when asked for {self._dimensions}",
                "Leave out `dimensions`, or use a model and a server that can shorten embeddings.",
            )
        self._must_shorten = True
        return vectors

    def _request(self, inputs: list[str], **options: Any) -> NDArray[np.float32]:
        import numpy as np

        request = {"model": self.name, "input": inputs, "encoding_format": "float", **options}
        reply = self._endpoint.post("embeddings", request)
        try:
            # Gemini leaves out an index of 0, and some servers leave out all.
            by_index = {
                place if item.get("index") is None else item["index"]: item["embedding"]
                for place, item in enumerate(reply["data"])
            }
            vectors = np.array([by_index[index] for index in range(len(inputs))], dtype=np.float32)
            if vectors.ndim == 2 and vectors.size:
                return vectors
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            pass
        raise ModelError(f"{self._endpoint.address} did not return one embedding for each of {len(inputs)} texts")
