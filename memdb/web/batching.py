"""Concurrent queries share a pass of the local model."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from memdb import LocalEmbedder
from memdb.models.embedders.protocol import Vector


class BatchingEmbedder:
    """No query waits for company: those that come while the model is busy go together next."""

    def __init__(self, model: LocalEmbedder, on_batch: Callable[[int], object]) -> None:
        self._model = model
        self._on_batch = on_batch
        self._changed = threading.Condition()
        self._waiting: list[tuple[str, Future[Vector]]] = []
        self._is_busy = False

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def dimensions(self) -> int:
        return self._model.dimensions

    def embed_documents(self, texts: list[str]) -> Any:
        return self._model.embed_documents(texts)

    def embed_query(self, text: str) -> Vector:
        vector: Future[Vector] = Future()
        with self._changed:
            self._waiting.append((text, vector))
            self._changed.wait_for(lambda: vector.done() or not self._is_busy)
            if vector.done():
                return vector.result()
            batch, self._waiting, self._is_busy = self._waiting, [], True
        try:
            self._run(batch)
        finally:
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
        return vector.result()

    def _run(self, batch: Sequence[tuple[str, Future[Vector]]]) -> None:
        self._on_batch(len(batch))
        try:
            vectors = self._model._embed_queries([text for text, _ in batch])
        except Exception as error:
            for _, result in batch:
                result.set_exception(error)
        else:
            for (_, result), vector in zip(batch, vectors, strict=True):
                result.set_result(vector)
