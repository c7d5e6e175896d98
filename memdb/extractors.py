"""The public names of `memdb.models.extractors`."""

from memdb.models.extractors import ChatExtractor, Extractor, LocalExtractor

__all__ = ["ChatExtractor", "Extractor", "LocalExtractor"]
