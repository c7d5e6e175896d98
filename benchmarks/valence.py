"""An agent meets the same problems again, with its three options worded anew each time. Only one of them works.

The options are model-written, and which one works is drawn by lot.
"""

import random
from collections.abc import Iterator
from statistics import fmean

import memdb
from benchmarks import harness
from benchmarks.quarter import SCRIPT

AGENTS = 30


def main() -> None:
    arguments = harness.parser(__doc__, data=False).parse_args()
    rounds = len(SCRIPT["problems"][0][0])
    with harness.scratch_store(arguments.url) as db:
        harness.print_table(
            ["Chooses", *(f"Successes in round {n + 1}" for n in range(rounds)), "Repeats what failed"],
            (row(db, rounds, by_valence) for by_valence in (False, True)),
        )


def row(db: memdb.Database, rounds: int, by_valence: bool) -> list[object]:
    tries = [
        attempt for seed in range(AGENTS) for attempt in act(db.scope(f"{by_valence} {seed}"), seed, rounds, by_valence)
    ]
    successes = (fmean(worked for round_, worked, _ in tries if round_ == n) for n in range(rounds))
    repeats = fmean(repeated for _, _, repeated in tries if repeated is not None)
    return ["by valence" if by_valence else "at random", *successes, repeats]


def act(memory: memdb.Scope, seed: int, rounds: int, by_valence: bool) -> Iterator[tuple[int, bool, bool | None]]:
    """Each try's round, whether it worked and, once an option has failed, whether it was one that had."""
    chance = random.Random(seed)
    problems = [(options, chance.randrange(len(options)), set[int]()) for options in SCRIPT["problems"]]
    for round_ in range(rounds):
        for options, right, failed in problems:
            order = chance.sample(range(len(options)), len(options))
            choice = max(order, key=lambda n: memory.valence(options[n][round_]).valence) if by_valence else order[0]
            yield round_, choice == right, choice in failed if failed else None
            memory.feedback(options[choice][round_], 1 if choice == right else -1)
            failed.update({choice} - {right})


if __name__ == "__main__":
    main()
