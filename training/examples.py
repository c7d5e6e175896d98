"""The training files, as clauses with their labels. README.md gives their formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from memdb.models.extractors.local.clauses import Clause, clauses

FOLDER = Path(__file__).parent
MARKS = "=>x"
NOTHING = "nothing"  # a clause of a turn that has no fact, for a reason that the file does not give
SPAN = re.compile(r"\{(?P<label>\w+) (?P<mark>[=>x])[^|{}]*\|(?P<words>[^}]*)\}")


@dataclass(frozen=True)
class Example:
    """A turn. A clause's label is None if a fact only touches it, and its mark is -1 if it has no fact."""

    clauses: list[Clause]
    labels: list[str | None]
    marks: list[int]


def examples() -> Iterator[Example]:
    for file in sorted(FOLDER.glob("sentences-*.tsv")):
        for label, mark, sentence in (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()):
            yield Example([Clause(sentence, 0, 0)], [label], [MARKS.find(mark)])
    for file in sorted(FOLDER.glob("turns-*.txt")):
        yield from map(marked_turn, filter(None, file.read_text(encoding="utf-8").splitlines()))


def marked_turn(line: str) -> Example:
    spans = []
    for span in SPAN.finditer(line):
        start = len(SPAN.sub(r"\g<words>", line[: span.start()]))
        spans.append((start, start + len(span["words"]), span["label"], MARKS.index(span["mark"])))
    example = Example(clauses(SPAN.sub(r"\g<words>", line)), [], [])
    for clause in example.clauses:
        shared, length, label, mark = max(
            (
                (min(end, clause.end) - max(start, clause.start), end - start, name, sign)
                for start, end, name, sign in spans
            ),
            default=(0, 0, NOTHING, -1),
        )
        is_the_fact = shared > 0 and shared >= 0.4 * length
        example.labels.append(label if is_the_fact else NOTHING if shared <= 0 else None)
        example.marks.append(mark if is_the_fact else -1)
    return example
