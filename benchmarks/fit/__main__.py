"""Fit the weights of ranking and evidence on all the sets, and judge them by leaving each family out."""

import re
from pathlib import Path

import numpy as np
import psycopg

import memdb
from benchmarks import harness
from benchmarks.fit import evidence, rank, rivals, sets
from benchmarks.fit.signals import Cards, Collector, Floats, Pairs

WEIGHTS = Path(__file__).parents[2] / "sql" / "search" / "weights.sql"
ROW = re.compile(r"\('(?P<stage>\w+)', +'(?P<signal>\w+)', +(?P<numbers>[-\d., ]+)\)(?P<comma>,?) +--")
Fitted = list[tuple[sets.FittingSet, list[Cards]]]


def table() -> dict[tuple[str, str], list[float]]:
    rows = ROW.finditer(WEIGHTS.read_text(encoding="utf-8"))
    return {(row["stage"], row["signal"]): [float(number) for number in row["numbers"].split(",")] for row in rows}


def write(url: str, stage: str, columns: dict[int, Floats]) -> None:
    """Changes a stage's weights in the file, and in the database for the next connection."""
    numbers = table()
    for n, name in enumerate(name for name in numbers if name[0] == stage):
        for column, weights in columns.items():
            numbers[name][column] = round(float(weights[n]), 3 if column == 2 else 1) + 0.0

    def aligned(row: re.Match[str]) -> str:
        for_rank, in_chat, for_evidence = numbers[row["stage"], row["signal"]]
        names = f"({row['stage']!r}, {row['signal']!r},"
        return f"{names:40}{for_rank:6.1f}, {in_chat:6.1f}, {for_evidence:6.3f}){row['comma']:1}  --"

    WEIGHTS.write_text(ROW.sub(aligned, WEIGHTS.read_text(encoding="utf-8")), encoding="utf-8")
    with psycopg.connect(url) as connection:
        connection.execute(WEIGHTS.read_bytes())


def fit_rank(url: str, stage: str, fitted: Fitted, leave_out: bool) -> None:
    weights = rank.fit(fitted)
    outside, more_in_chat = np.split(weights, 2)
    write(url, stage, {0: outside, 1: outside + more_in_chat})
    families = {chosen.family for chosen, _ in fitted if leave_out}
    without = {family: rank.fit([each for each in fitted if each[0].family != family]) for family in families}
    names = [signal for its_stage, signal in table() if its_stage == stage]
    alone = {name: np.eye(len(weights))[names.index(name)] for name in ("similarity_gap", "fused") if name in names}
    harness.print_table(
        [f"Recall by the signals of a {stage}", "k", "Fitted on all", "Left out", *(f"{name} alone" for name in alone)],
        (
            [chosen.name, chosen.k]
            + [
                None if each is None else rank.recall(chosen, questions, each)
                for each in (weights, without.get(chosen.family), *alone.values())
            ]
            for chosen, questions in fitted
        ),
    )


def fit_evidence(url: str, fitted: Fitted, leave_out: bool) -> None:
    start = np.array([numbers[2] for (stage, _), numbers in table().items() if stage == "hit"])
    weights = evidence.fit(fitted, start)
    write(url, "hit", {2: weights})
    families = {chosen.family for chosen, _ in fitted if leave_out}
    without = {
        family: evidence.fit([each for each in fitted if each[0].family != family], start) for family in families
    }
    harness.print_table(
        ["Answered / refused", "Floor", "Fitted on all", "Left out"],
        (
            [chosen.name, " / ".join(map(str, chosen.floors or ()))]
            + [
                None if each is None else evidence.rates(questions, each)
                for each in (weights, without.get(chosen.family))
            ]
            for chosen, questions in fitted
        ),
    )


def fit_rivals(url: str, fitted: list[tuple[sets.FittingSet, list[Pairs]]], leave_out: bool) -> None:
    weights = rivals.fit(fitted)
    outside, more_in_chat = np.split(weights, 2)
    write(url, "rivals", {0: outside, 1: outside + more_in_chat})
    families = {chosen.family for chosen, _ in fitted if leave_out}
    without = {family: rivals.fit([each for each in fitted if each[0].family != family]) for family in families}
    harness.print_table(
        ["Rivals found / right hits put back", "Fitted on all", "Left out"],
        (
            [chosen.name]
            + [None if each is None else rivals.rates(pairs, each) for each in (weights, without.get(chosen.family))]
            for chosen, pairs in fitted
        ),
    )


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--leave-out", action="store_true", help="also fit without each family, which takes longer")
    arguments = parser.parse_args()
    embedder, for_rank = harness.CachedEmbedder(), sets.for_rank(arguments.data)
    with harness.scratch_database(arguments.url) as url, memdb.connect(url, embedder=embedder) as db:
        ask = Collector(url, db, embedder).ask
        # Each stage sees what the weights of the one before it let through.
        fit_rank(url, "candidate", [(s, [a.candidates for a in ask(s)]) for s in for_rank], arguments.leave_out)
        fit_rank(url, "hit", [(s, [a.hits for a in ask(s)]) for s in for_rank], arguments.leave_out)
        fit_rivals(url, [(s, [a.pairs for a in ask(s)]) for s in sets.for_rivals(arguments.data)], arguments.leave_out)
        fit_evidence(
            url, [(s, [a.hits for a in ask(s)]) for s in sets.for_evidence(arguments.data)], arguments.leave_out
        )


if __name__ == "__main__":
    main()
