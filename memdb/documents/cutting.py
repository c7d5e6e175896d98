"""Text into overlapping passages.

Where a long section is cut depends on the words at the cut, not on their distance from the start. So an edit moves
only the cuts next to it, and the other passages keep their text and their vectors.
"""

import re
import zlib
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from memdb.results.display import shortened

LONGEST = 1000
SHORTEST = 250
OVERLAP = 120

# From the best place for a cut to the worst: after a paragraph, a sentence, a line, a word.
BREAKS = [re.compile(pattern) for pattern in (r"\n(?:[ \t]*\n)+", r"[.!?…][ \n]+|[。！？]", r"\n", r"\s+")]


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    level: int
    title: str


@dataclass(frozen=True)
class Passage:
    """The pieces of a document, joined, are its text. The lead repeats headings and the end of the piece before."""

    lead: str
    piece: str
    heading: str

    @property
    def text(self) -> str:
        return self.lead + self.piece


def cut(text: str, headings: Sequence[Heading]) -> list[Passage]:
    passages = []
    for start, end, path in _sections(text, headings):
        before = ""
        for piece in _pieces(text[start:end]):
            above = _titles([heading for heading in path if before or heading.start < start])
            passages.append(Passage((f"{above}\n" if above else "") + _tail(before), piece, _titles(path)))
            before = piece
    return passages


def _sections(text: str, headings: Sequence[Heading]) -> Iterator[tuple[int, int, list[Heading]]]:
    """Each with the headings that it stands under. A heading with no text of its own goes with the next."""
    start = body = 0
    path: list[Heading] = []
    for heading in headings:
        if text[body : heading.start].strip():
            yield start, heading.start, path
            start = heading.start
        path = [*(above for above in path if above.level < heading.level), heading]
        body = heading.end
    if text[start:].strip():
        yield start, len(text), path


def _pieces(section: str) -> list[str]:
    pieces = [section]
    for pattern in BREAKS:
        pieces = [part for piece in pieces for part in _split(piece, pattern)]
    kept: list[str] = []
    for part in (piece[start : start + LONGEST] for piece in pieces for start in range(0, len(piece), LONGEST)):
        if kept and (part.isspace() or kept[-1].isspace()):  # A card cannot be blank.
            kept[-1] += part
        else:
            kept.append(part)
    return kept


def _split(text: str, pattern: re.Pattern[str]) -> list[str]:
    if len(text) <= LONGEST:
        return [text]
    places = (found.end() for found in pattern.finditer(text) if found.end() < len(text))
    cuts = [0, len(text)]
    for place in sorted(places, key=lambda place: zlib.crc32(text[max(place - 40, 0) : place + 40].encode())):
        after = bisect(cuts, place)
        start, end = cuts[after - 1], cuts[after]
        if end - start > LONGEST and min(place - start, end - place) >= SHORTEST:
            cuts.insert(after, place)
    return [text[start:end] for start, end in pairwise(cuts)]


def _tail(piece: str) -> str:
    """Its last sentence or words."""
    tail = piece[-OVERLAP:]
    for pattern in BREAKS:
        if (found := pattern.search(tail.rstrip())) and found.end() < len(tail.rstrip()):
            return tail[found.end() :]
    return tail


def _titles(path: Sequence[Heading]) -> str:
    return " > ".join(shortened(heading.title, 100) for heading in path if heading.title)
