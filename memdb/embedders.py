"""The public names of `memdb.models.embedders`."""

from memdb.models.embedders import DEFAULT_MODEL, Embedder, LocalEmbedder, OpenAIEmbedder, embedder_from

__all__ = ["DEFAULT_MODEL", "Embedder", "LocalEmbedder", "OpenAIEmbedder", "embedder_from"]
