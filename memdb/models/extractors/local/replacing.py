"""Whether a statement repeats an earlier quote, or gives a new value for the same thing."""

import re

import numpy as np

from memdb.models.extractors.local.attributes import ATTRIBUTES, UNKNOWN, Attribute
from memdb.models.extractors.local.classifier import inputs, trained, words
from memdb.models.extractors.local.clauses import Clause
from memdb.models.extractors.local.statements import Statement
from memdb.models.extractors.local.vectors import vectors_of

SAYS_IT_CHANGES = 0.3
SAYS_IT_ENDS = 0.7
ALL_BUT_THE_SAME = 0.8  # a cosine
ABOUT_SOMEONE = [ATTRIBUTES[name] for name in ("partner", "child", "relative", "friend", "pet", "colleague")]
NEVER_BY_GUESS = [ATTRIBUTES[name] for name in ("allergy", "condition")]  # Losing one of these could do harm.
ADDS = {"also", "too", "another", "second", "тоже", "также", "еще", "вторую", "второго"}
DENIES = {"no", "not", "never", "dont", "не", "нет"}
# The stems of words that tell two statements neither apart nor together.
COMMON = {
    *("that", "this", "with", "have", "from", "been", "just", "every", "week", "since", "about", "they", "them"),
    *("what", "still", "again", "remem", "know", "said", "меня", "тепер", "тольк", "очень", "всегд", "кажды"),
    *("недел", "года", "сейча", "этого", "больш", "прежн", "напом", "помни"),
}


def repeats(said: Statement, quote: str) -> bool:
    """Similar sentences may differ in the one word that matters, so it must bring no word of its own."""
    if (_telling(said.quote) | _values(said.quote)) - _stems(quote) or said.ends >= SAYS_IT_ENDS:
        return False
    return _has(said.quote, DENIES) == _has(quote, DENIES) and _cosine(said.quote, quote) >= ALL_BUT_THE_SAME - 0.1


def odds_of_replacing(said: Statement, quote: str, attribute: Attribute) -> float:
    """Above 0 if it likely does. The numbers are a logistic regression on benchmarks/written."""
    cosine, change = _cosine(said.quote, quote), min(said.changes + said.ends, 1)
    shares_word, is_same = bool(_telling(said.quote) & _telling(quote)), attribute == said.attribute
    have_numbers = all(re.search(r"\d", each) for each in (said.quote, quote))
    is_new_value = bool(_values(said.quote) - _stems(quote)) and not _values(quote) & _stems(said.quote)
    is_single = is_same and attribute.is_single
    if {attribute, said.attribute} - {*ATTRIBUTES.values(), UNKNOWN}:  # a user's own
        return cosine if is_single or (is_same and said.ends >= SAYS_IT_ENDS and shares_word) else -1
    if (
        not (change >= SAYS_IT_CHANGES or is_single or (have_numbers and is_same and cosine >= ALL_BUT_THE_SAME))
        or (_has(said.quote, ADDS) and change < 0.9)
        or (attribute in NEVER_BY_GUESS and not (shares_word and cosine >= 0.5 and _takes_back(said, quote)))
        or (said.attribute in ABOUT_SOMEONE and attribute not in (*ABOUT_SOMEONE, UNKNOWN))
        or (attribute in ABOUT_SOMEONE and not shares_word and cosine < 0.5)
    ):
        return -1
    vectors = vectors_of([quote])
    earlier = trained().probabilities(inputs([Clause(quote, 0, 0)], vectors))[0][0, : len(ATTRIBUTES)]
    same_attribute = float(np.sqrt(said.by_attribute * earlier / earlier.sum()).sum())
    by_wording = 4.3 * cosine + 2.3 * shares_word + 1.9 * have_numbers + 2.2 * (is_single and is_new_value)
    return by_wording + 4.9 * same_attribute + 3.4 * change - 8.7


def _takes_back(said: Statement, quote: str) -> bool:
    """A denial such as "I'm not allergic to sesame after all" names the old value, and another allergy does not."""
    return _has(said.quote, DENIES | {"outgrew", "прошла"}) and len(_telling(said.quote) & _telling(quote)) >= 2


def _cosine(first: str, second: str) -> float:
    vectors = vectors_of([first, second])
    return float(vectors[0] @ vectors[1])


def _has(text: str, any_of: set[str]) -> bool:
    return not any_of.isdisjoint(words(text))


def _stems(text: str) -> set[str]:
    return {word[:5] for word in words(text)}


def _telling(text: str) -> set[str]:
    return {stem for stem in _stems(text) if len(stem) > 3} - COMMON


def _values(text: str) -> set[str]:
    """Its names and numbers."""
    return _stems(" ".join(re.findall(r"(?<=\w )[A-ZА-ЯЁ]\w+|\w*\d\w*|(?<=[а-я] )[a-z]{3,}", text)))
