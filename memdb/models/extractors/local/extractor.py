"""The default extractor. NumPy and the model are loaded when it first reads."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from memdb.errors import InvalidInputError
from memdb.models.arguments import as_name, as_texts
from memdb.results import Lesson


class LocalExtractor:
    """Picks out the clauses in which people state something lasting, and keeps their words. It needs no key and no LLM.

    `attributes` adds your own: each name with a few sentences that state it. A new value of one replaces the old,
    unless its name is in `several`.
    """

    def __init__(self, attributes: Mapping[str, Sequence[str]] | None = None, *, several: Sequence[str] = ()) -> None:
        if not isinstance(attributes, Mapping | None):
            raise InvalidInputError(f"attributes must be a dict, not {type(attributes).__name__}")
        self._examples = {
            as_name("an attribute's name", name): as_texts(f"the examples of {name!r}", examples)
            for name, examples in (attributes or {}).items()
        }
        self._several = as_texts("several", several)
        for name, examples in self._examples.items():
            if not (name.strip() and examples and all(map(str.strip, examples))):
                raise InvalidInputError(f"the attribute {name!r} lacks a name or examples", "Give three or more.")
        if unknown := set(self._several) - self._examples.keys():
            raise InvalidInputError(f"several names {min(unknown)!r}, which is not in attributes")
        # With other attributes it is another extractor, which `learn(again=True)` lets read the turns anew.
        own = f"+{zlib.crc32(json.dumps([self._examples, self._several]).encode()):08x}" if self._examples else ""
        self.name = f"local-1{own}"

    def __repr__(self) -> str:
        return f"LocalExtractor({self.name!r})"

    def extract(self, lesson: Lesson) -> list[dict[str, Any]]:
        from memdb.models.extractors.local.known_facts import KnownFacts
        from memdb.models.extractors.local.statements import statements

        known = KnownFacts(lesson.known)
        return [known.proposal(each) for each in statements(lesson, self._examples, self._several)]
