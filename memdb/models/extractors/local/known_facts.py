"""The key for a statement: that of a known fact which it repeats, replaces or ends, or else a new one."""

import re
import zlib
from dataclasses import dataclass, replace
from typing import Any

from memdb.models.extractors.local.attributes import ATTRIBUTES, UNKNOWN, Attribute
from memdb.models.extractors.local.classifier import words
from memdb.models.extractors.local.replacing import SAYS_IT_ENDS, odds_of_replacing, repeats
from memdb.models.extractors.local.statements import Statement
from memdb.models.extractors.local.vectors import vectors_of
from memdb.results import Card

MAY_BE_ITS_ATTRIBUTE = 0.01


@dataclass(frozen=True)
class _Fact:
    key: str
    text: str
    quote: str
    source: int = 0


class KnownFacts:
    """The facts of a lesson, kept up to date with each proposal."""

    def __init__(self, cards: list[Card]) -> None:
        facts = (
            _Fact(str(card.key).removeprefix("learned/"), card.text, str(card.metadata.get("quote", card.text)))
            for card in cards
        )
        self._facts = {fact.key: fact for fact in facts}

    def proposal(self, said: Statement) -> dict[str, Any]:
        proposed = {"source": said.source, "quote": said.quote, "importance": said.attribute.importance}
        concerned = self._concerned(said)
        vectors_of([said.quote, *(fact.quote for fact, _ in concerned)])  # in one batch
        if repeated := next((fact for fact, _ in concerned if repeats(said, fact.quote)), None):
            return proposed | {"key": repeated.key, "text": repeated.text}
        odds = {
            fact.key: odds_of_replacing(said, fact.quote, attribute)
            for fact, attribute in concerned
            if fact.source != said.source
        }
        key = max(odds, key=odds.__getitem__) if max(odds.values(), default=0) > 0 else self._new_key(said)
        if said.attribute == UNKNOWN:  # A new version is about the same thing as the old.
            said = replace(said, attribute=next((each for fact, each in concerned if fact.key == key), UNKNOWN))
        ends = key in odds and said.ends >= SAYS_IT_ENDS
        self._facts[key] = _Fact(key, _text(said), said.quote, said.source)
        if ends:
            del self._facts[key]
        return proposed | {"key": key, "text": _text(said), "ends": ends}

    def _concerned(self, said: Statement) -> list[tuple[_Fact, Attribute]]:
        """The speaker's facts of any attribute that the statement might have."""
        likely = zip(ATTRIBUTES.values(), said.by_attribute, strict=True)
        attributes = dict.fromkeys(
            [said.attribute, UNKNOWN, *(each for each, share in likely if share >= MAY_BE_ITS_ATTRIBUTE)]
        )
        keys = {f"{_key(said, attribute)}/": attribute for attribute in attributes}
        return [(fact, keys[key]) for key in keys for fact in self._facts.values() if f"{fact.key}/".startswith(key)]

    def _new_key(self, said: Statement) -> str:
        """With a hash, not words: a key outlives the version that it was made for, and any erasure of that."""
        key = _key(said, said.attribute)
        if said.attribute.is_single and key not in self._facts:
            return key
        return f"{key}/{zlib.crc32(' '.join(words(said.quote)).encode()) % 10**8}"


def _key(said: Statement, attribute: Attribute) -> str:
    subject = "-".join(words(said.speaker))[:60] or "user"
    return re.sub("^user/", f"{subject}/", attribute.key)


def _text(said: Statement) -> str:
    """The attribute leads, since a question names it more often than the person's own words do."""
    label = said.attribute.russian if re.search("[А-я]{3}", said.quote) else said.attribute.english
    lead = label if said.speaker.lower() == "user" else said.speaker
    return f"{lead}: {said.quote}" if lead else said.quote
