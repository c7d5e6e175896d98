"""A turn, cut into the clauses that are classified one by one."""

import re
from dataclasses import dataclass

MOST_CLAUSES = 60  # A longer turn is mostly pasted, so only its start and its end are read.
LONGEST_CLAUSE = 300
FEWEST_WORDS = 4

# Code, quoted lines, and long passages in quotation marks are not the speaker's own statements.
_NOT_SAID = re.compile(
    r'```.*?(?:```|\Z)|^[ \t]*>[^\n]*|"[^"\n]{40,}"|“[^”]{40,}”|«[^»]{40,}»', re.DOTALL | re.MULTILINE
)
_ABBREVIATIONS = ("dr", "mr", "mrs", "ms", "st", "vs", "prof", "e.g", "i.e", "ул", "им", "г", "т.е", "т.к", "пр")
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS) + r"(?<=[.!?…;)])(?<!\w\))\s+|\s*[\n\0]\s*",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r",\s+(?!(?:not|а не|который|которая|которое|которые|чтобы)\b|что\b[^?]*$)"
    r"|\s+(?=(?:but|so|because|cos|and (?:i|im|we|my|our)|и (?:я|мы|у меня))\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    text: str
    start: int
    sentence: int  # its number in the turn

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def clauses(turn: str) -> list[Clause]:
    own = _NOT_SAID.sub(lambda found: "\0" * len(found[0]), turn)
    found = [
        Clause(turn[start:end], start, number)
        for number, sentence in enumerate(_between(_SENTENCE_END, own, 0, len(own)))
        for start, end in _joined(own, _between(_CLAUSE_END, own, *sentence))
        if end - start <= LONGEST_CLAUSE
    ]
    return found if len(found) <= MOST_CLAUSES else found[: MOST_CLAUSES // 2] + found[-MOST_CLAUSES // 2 :]


def _between(separator: re.Pattern[str], text: str, start: int, end: int) -> list[tuple[int, int]]:
    edges = [start, *(edge for found in separator.finditer(text, start, end) for edge in found.span()), end]
    return [
        (first, last) for first, last in zip(edges[::2], edges[1::2], strict=True) if re.search(r"\w", text[first:last])
    ]


def _joined(text: str, pieces: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A piece of a few words says nothing by itself: "my GP, Dr Lane"."""
    joined: list[tuple[int, int]] = []
    for start, end in pieces:
        is_question = text[start:end].endswith("?") and len(text[start:end].split()) > 1
        if (
            joined
            and not is_question
            and min(len(text[start:end].split()), len(text[slice(*joined[-1])].split()) + 1) < FEWEST_WORDS
        ):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined
