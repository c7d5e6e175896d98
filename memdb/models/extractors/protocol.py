from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from memdb.results import Lesson


class Extractor(Protocol):
    @property
    def name(self) -> str: ...

    def extract(self, lesson: Lesson) -> Iterable[Mapping[str, Any]]:
        """Dicts of `source`, `quote`, `key` and `text`; perhaps `valid_from`, `valid_until`, `ends`, `importance`."""
        ...
