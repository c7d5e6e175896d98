"""Whether a statement repeats, replaces or ends a known fact, or adds a new one."""

import re
import zlib
from dataclasses import dataclass
from typing import Any

from memdb.models.extractors.local.attributes import ATTRIBUTES, Attribute
from memdb.models.extractors.local.classifier import words
from memdb.models.extractors.local.statements import Statement
from memdb.models.extractors.local.vectors import vectors_of
from memdb.results import Card

SAYS_IT_CHANGES = 0.4
SAYS_IT_ENDS = 0.7
# Least likeness: the cosine of two quotes, and more if they share a word.
SHARED_WORD = 0.2
REPEATS = 0.85
REPLACES = 0.3
REPLACES_ABOUT_SOMEONE = 0.6
REPLACES_IN_GROUP = 0.55
ABOUT_SOMEONE = ("user/partner", "user/child", "user/relative", "user/friend", "user/pet", "user/colleague")
COMMON = {
    *(
        "that",
        "this",
        "with",
        "have",
        "from",
        "been",
        "just",
        "every",
        "week",
        "since",
        "about",
        "they",
        "them",
        "what",
    ),
    *("меня", "тепер", "уже", "тольк", "очень", "всегд", "кажды", "недел", "года", "сейча", "этого", "больш"),
}


@dataclass(frozen=True)
class _Fact:
    key: str
    text: str
    quote: str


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
        alike = self._by_likeness(said, [said.attribute])
        if repeated := next((fact for likeness, fact in alike if _repeats(said, fact, likeness)), None):
            return proposed | {"key": repeated.key, "text": repeated.text}
        replaced = self._replaced(said, alike)
        fact = _Fact(replaced.key if replaced else self._new_key(said), _text(said), said.quote)
        ends = replaced is not None and said.ends >= SAYS_IT_ENDS
        self._facts[fact.key] = fact
        if ends:
            del self._facts[fact.key]
        return proposed | {"key": fact.key, "text": fact.text, "ends": ends}

    def _replaced(self, said: Statement, alike: list[tuple[float, _Fact]]) -> _Fact | None:
        attribute, tells_of_change = said.attribute, said.changes + said.ends >= SAYS_IT_CHANGES
        if attribute.is_single and (held := self._facts.get(_key(said, attribute))):
            old, new = _values(held.quote), _values(said.quote)
            is_another_value = bool(new - set(_stems(held.quote))) and not old & set(_stems(said.quote))
            if tells_of_change or is_another_value or attribute not in ATTRIBUTES.values():
                return held
        if not tells_of_change:
            return None
        if alike and alike[0][0] >= (REPLACES_ABOUT_SOMEONE if attribute.key in ABOUT_SOMEONE else REPLACES):
            return alike[0][1]
        group = [other for other in ATTRIBUTES.values() if attribute.group and other.group == attribute.group]
        return next((fact for likeness, fact in self._by_likeness(said, group) if likeness >= REPLACES_IN_GROUP), None)

    def _by_likeness(self, said: Statement, attributes: list[Attribute]) -> list[tuple[float, _Fact]]:
        keys = tuple(f"{_key(said, attribute)}/" for attribute in attributes)
        facts = [fact for fact in self._facts.values() if f"{fact.key}/".startswith(keys)]
        if not facts:
            return []
        vector, *others = vectors_of([said.quote, *(fact.quote for fact in facts)])
        stems = {stem for stem in _stems(said.quote) if len(stem) > 3} - COMMON
        likenesses = [
            float(vector @ other) + SHARED_WORD * (not stems.isdisjoint(_stems(fact.quote)))
            for fact, other in zip(facts, others, strict=True)
        ]
        return sorted(zip(likenesses, facts, strict=True), key=lambda pair: -pair[0])

    def _new_key(self, said: Statement) -> str:
        """With a hash, not words: a key outlives the version that it was made for, and any erasure of that."""
        key = _key(said, said.attribute)
        if said.attribute.is_single and key not in self._facts:
            return key
        return f"{key}/{zlib.crc32(' '.join(words(said.quote)).encode()) % 10**8}"


def _repeats(said: Statement, fact: _Fact, likeness: float) -> bool:
    """Similar sentences may differ in the one word that matters, so it must bring no word of its own."""
    new = {stem for stem in _stems(said.quote) if len(stem) > 3 or stem.isdigit() or stem in ("no", "not", "не")}
    new -= {*_stems(fact.quote), *COMMON, "still", "again", "reme", "remem", "known", "said", "прежн", "напом", "помни"}
    if new or _values(said.quote) - set(_stems(fact.quote)) or _denies(said.quote) != _denies(fact.quote):
        return False
    return likeness >= REPEATS and said.ends < SAYS_IT_ENDS


def _denies(quote: str) -> bool:
    return not {"no", "not", "never", "dont", "не", "нет"}.isdisjoint(words(quote))


def _key(said: Statement, attribute: Attribute) -> str:
    subject = "-".join(words(said.speaker))[:60] or "user"
    return re.sub("^user/", f"{subject}/", attribute.key)


def _text(said: Statement) -> str:
    """The attribute leads, since a question names it more often than the person's own words do."""
    label = said.attribute.russian if re.search("[А-я]{3}", said.quote) else said.attribute.english
    return f"{label}: {said.quote}" if said.speaker.lower() == "user" else f"{said.speaker}: {said.quote}"


def _stems(text: str) -> list[str]:
    return [word[:5] for word in words(text)]


def _values(quote: str) -> set[str]:
    """Its names and numbers."""
    return set(_stems(" ".join(re.findall(r"(?<=\w )[A-ZА-ЯЁ]\w+|\w*\d\w*|(?<=[а-я] )[a-z]{3,}", quote))))
