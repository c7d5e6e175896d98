"""Who reads turns and proposes facts."""

from memdb.models.extractors.chat import ChatExtractor
from memdb.models.extractors.choose import extractor_from
from memdb.models.extractors.local.extractor import LocalExtractor
from memdb.models.extractors.protocol import Extractor

__all__ = ["ChatExtractor", "Extractor", "LocalExtractor", "extractor_from"]
