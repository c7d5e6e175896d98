"""A simulated quarter of an agent's notes, with and without decay and sleep. The notes are model-written and labelled.

The agent gives no keys, repeats itself in other words, notes passing events, and sees some facts change.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean

import memdb
from benchmarks import harness
from memdb.results.context import estimated_tokens

SCRIPT = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
START = datetime(2024, 1, 1, 18, tzinfo=UTC)
DAYS, NOTES_A_DAY, ASIDES_A_DAY, QUESTIONS_A_DAY, SHARE_THAT_CHANGES, SEEDS, K = 91, 8, 4, 4, 0.4, 2, 5
SETUPS = {"neither": (False, False), "decay": (True, False), "sleep": (False, True), "both": (True, True)}


@dataclass
class Fact:
    service: str
    question: str
    wordings: list[str]
    values: list[str]  # before and after the change
    changes_on: int
    last_noted: str | None = None

    def note(self, day: int, chance: random.Random) -> str:
        self.last_noted = self.values[day >= self.changes_on]
        return chance.choice(self.wordings).format(service=self.service, value=self.last_noted)

    def value_in(self, text: str) -> str | None:
        """The first value that a text gives for this fact."""
        found = (
            (text.find(wording.format(service=self.service, value=value)), value)
            for wording in self.wordings
            for value in self.values
        )
        return min((place for place in found if place[0] >= 0), default=(0, None))[1]


def main() -> None:
    arguments = harness.parser(__doc__, data=False).parse_args()
    header = [
        "With",
        "Distinct current facts in the top 5",
        "Tokens in the top 5",
        "Top hit is current",
        "… if changed",
    ]
    with harness.scratch_store(arguments.url, reinforce=False) as db:
        harness.print_table(header, (row(db, name) for name in SETUPS))


def row(db: memdb.Database, setup: str) -> list[object]:
    runs = [scores for seed in range(SEEDS) for scores in live(db.scope(f"{setup} {seed}"), seed, *SETUPS[setup])]
    distinct, tokens, current, changed = (fmean(n for run in column for n in run) for column in zip(*runs, strict=True))
    return [setup, f"{distinct:.2f}", round(tokens), current, changed]


def live(memory: memdb.Scope, seed: int, decay: bool, sleep: bool) -> Iterator[list[list[int]]]:
    """Live through the quarter, and take the scores at the end of each month."""
    chance = random.Random(seed)
    facts = made_up_facts(chance)
    popularity = [1 / rank for rank in range(1, len(facts) + 1)]
    memory.configure(decay=decay)
    for day in range(DAYS):
        now = START + timedelta(days=day)
        noted = chance.choices(facts, popularity, k=NOTES_A_DAY) + [fact for fact in facts if fact.changes_on == day]
        notes = [fact.note(day, chance) for fact in noted] + [aside(chance) for _ in range(ASIDES_A_DAY)]
        memory.remember_many({"text": note, "valid_from": now} for note in notes)
        for fact in chance.choices(facts, popularity, k=QUESTIONS_A_DAY):
            result = memory.recall(fact.question, k=K, now=now)
            # What recall records by itself, but on the simulated day.
            if answers := [hit for hit in result.hits if hit.evidence >= result.threshold]:
                memory.reinforce(answers, at=now)
        if sleep:
            memory.sleep(at=now)
        if day and day % 30 == 0:
            yield scores(memory, [fact for fact in facts if fact.last_noted], day)


def aside(chance: random.Random) -> str:
    wording: str = chance.choice(SCRIPT["asides"])
    return wording.format(service=chance.choice(SCRIPT["services"]), number=chance.randrange(100, 1000))


def made_up_facts(chance: random.Random) -> list[Fact]:
    facts = [
        Fact(
            service,
            kind["question"].format(service=service),
            kind["wordings"],
            chance.sample(kind["values"], 2),
            changes_on=chance.randrange(DAYS) if chance.random() < SHARE_THAT_CHANGES else DAYS,
        )
        for service in SCRIPT["services"]
        for kind in SCRIPT["facts"]
    ]
    chance.shuffle(facts)
    return facts


def scores(memory: memdb.Scope, facts: list[Fact], day: int) -> list[list[int]]:
    def top(question: str) -> list[str]:
        return [hit.text for hit in memory.search(question, k=K, now=START + timedelta(days=day))]

    overviews = {service: top(SCRIPT["overview"].format(service=service)) for service in SCRIPT["services"]}
    is_current = [fact.value_in(top(fact.question)[0]) == fact.last_noted for fact in facts]
    return [
        [
            sum(any(f.value_in(text) == f.last_noted for text in hits) for f in facts if f.service == service)
            for service, hits in overviews.items()
        ],
        [estimated_tokens("\n".join(hits)) for hits in overviews.values()],
        list(map(int, is_current)),
        [right for right, fact in zip(is_current, facts, strict=True) if fact.changes_on <= day],
    ]


if __name__ == "__main__":
    main()
