"""Embedders turn text into vectors. Nothing heavy is imported or loaded until one is used."""

from memdb.models.embedders.choose import DEFAULT_MODEL, embedder_from
from memdb.models.embedders.endpoint import OpenAIEmbedder
from memdb.models.embedders.local import LocalEmbedder
from memdb.models.embedders.protocol import Embedder

__all__ = ["DEFAULT_MODEL", "Embedder", "LocalEmbedder", "OpenAIEmbedder", "embedder_from"]
