"""Embedders turn text into vectors. Nothing heavy is imported or loaded until one is used."""

from memdb.embedders.choose import DEFAULT_MODEL, embedder_from
from memdb.embedders.endpoint import OpenAIEmbedder
from memdb.embedders.local import LocalEmbedder
from memdb.embedders.protocol import Embedder

__all__ = ["DEFAULT_MODEL", "Embedder", "LocalEmbedder", "OpenAIEmbedder", "embedder_from"]
