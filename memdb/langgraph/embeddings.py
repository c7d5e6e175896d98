"""The model of a LangGraph index configuration, as a memdb embedder."""

from functools import cached_property

from langgraph.store.base import IndexConfig, ensure_embeddings


class IndexEmbedder:
    def __init__(self, index: IndexConfig) -> None:
        embed = index["embed"]
        self._model = ensure_embeddings(embed)
        self._dimensions = index.get("dims")
        # The store records the name, so it has to tell models apart and stay the same from run to run.
        names = (embed, *(getattr(embed, attribute, None) for attribute in ("model", "model_name", "__name__")))
        self.name = next((name for name in names if isinstance(name, str) and name), type(embed).__name__)

    @cached_property
    def dimensions(self) -> int:
        return self._dimensions or len(self.embed_query("size"))

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return self._model.embed_documents(texts)

    def embed_query(self, text: str) -> list[float]:
        return self._model.embed_query(text)
