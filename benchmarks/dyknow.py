"""Real timelines of office holders, loaded in shuffled order: who held the office on a sampled date?"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean

from benchmarks import datasets, harness

LAST_DAY = date(2024, 1, 1)  # Terms that were open when the set was made are sampled up to here.


@dataclass(frozen=True)
class Term:
    question: str
    holder: str
    start: date
    end: date | None

    def covers(self, day: date) -> bool:
        return self.start <= day < (self.end or date.max)


def terms(data: Path) -> Iterator[Term]:
    def day(answer: str, mark: str) -> date | None:
        found = re.search(rf"\|{mark}: \+(\d{{4}})-(\d\d)-(\d\d)", answer)
        return date(*(max(1, int(part)) for part in found.groups())) if found else None

    for group in datasets.read(data / "dyknow", "qa_generated.json").values():
        for office in (office for offices in group.values() for office in offices.values()):
            for answer in office["answers"]:
                start, end = day(answer, "S"), day(answer, "E")
                if start and start < (end or LAST_DAY):
                    yield Term(office["questions"][0], answer.split("|")[0].strip(), start, end)


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    chance, timeline = random.Random(1), list(terms(arguments.data))
    chance.shuffle(timeline)
    results: defaultdict[str, list[tuple[bool, ...]]] = defaultdict(list)
    with harness.scratch_store(arguments.url) as db:
        memory = db.scope("dyknow")
        memory.remember_many(
            {
                "text": f"{term.holder} is {term.question.removeprefix('Who is ').rstrip('?')}",
                "key": term.question,
                "value": term.holder,
                "valid_from": term.start,
                "valid_until": term.end,
            }
            for term in timeline
        )
        for term in timeline:
            day = term.start + timedelta(chance.randrange(((term.end or LAST_DAY) - term.start).days))
            rivals = [other for other in timeline if other.question == term.question and other is not term]
            overlaps = any(other.covers(term.start) or term.covers(other.start) for other in rivals)
            right = {each.holder for each in [term, *rivals] if each.covers(day)}
            by_key = memory.get(term.question, as_of=day)
            by_question = memory.search(term.question, as_of=day)[0]
            in_words = memory.search(
                f"{term.question.replace(' is ', ' was ', 1).rstrip('?')} on {day.day} {day:%B %Y}?"
            )[0]
            found = tuple(card is not None and card.value in right for card in (by_key, by_question, in_words))
            results["overlap another" if overlaps else "overlap no other"].append(found)
    harness.print_table(
        ["Terms that", "Dates", "By key", "By question and `as_of`", "By the date in the question"],
        (
            [name, len(found), *map(fmean, zip(*found, strict=True))]
            for name, found in sorted(results.items(), reverse=True)
        ),
    )


if __name__ == "__main__":
    main()
