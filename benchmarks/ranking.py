"""Recall on each data set with default settings. With --ablation, what each part adds, as a table and a plot."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import memdb
from benchmarks import datasets, harness
from benchmarks.datasets import Corpus, Stored
from memdb.evaluation import Outcome

# Each set with its k. In a small set nearly everything is in the top 10, so the top hit tells more.
SETS: dict[str, tuple[Callable[[Path], list[Corpus]], int]] = {
    "locomo": (datasets.locomo, 10),
    "rubq": (lambda data: [datasets.rubq(data)], 10),
    "xquad-ru": (lambda data: [datasets.xquad(data, "ru")[0]], 1),
    "xquad-en": (lambda data: [datasets.xquad(data, "en")[0]], 1),
    "xquad-ru-on-en": (lambda data: [datasets.xquad(data, "en", "ru")[0]], 1),
    "xquad-ru-typos": (lambda data: [datasets.xquad(data, "ru")[0].mistyped()], 1),
    "mquake": (lambda data: [datasets.mquake(data)], 1),
    "longmemeval": (datasets.longmemeval, 10),
}
ABLATIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "vector channel alone": {"channels": ["vector"]},
    "text channel alone": {"channels": ["text"]},
    "no substring channel": {"channels": ["vector", "text"]},
    "no time in questions": {"read_time": False},
    "expand=0.2": {"expand": 0.2},
    "expand=0.5": {"expand": 0.5},
}
GATED = "expand=0.5 if evidence ≥ 1"
UNTHREADED = "no threads"


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("sets", nargs="*", help=f"default: all of {', '.join(SETS)}")
    parser.add_argument("--window", type=int, help="score passages of this many turns instead of single ones")
    parser.add_argument("--rerank", action="store_true")
    parser.add_argument("--ablation", type=Path, metavar="PLOT", help="where to draw the plot")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - SETS.keys():
        parser.error(f"no such set: {', '.join(unknown)}")
    names = arguments.sets or [name for name in SETS if not (arguments.ablation and name == "longmemeval")]
    corpora = {name: SETS[name][0](arguments.data) for name in names}
    with harness.scratch_store(arguments.url) as db:
        if arguments.ablation:
            recalls, titles = ablations(db, corpora), [f"{name} @{SETS[name][1]}" for name in names]
            harness.print_table(["Recall", *titles], ([change, *row] for change, row in recalls.items()))
            draw(recalls, titles, arguments.ablation)
        else:
            stored = {name: datasets.store_all(db, name, parts) for name, parts in corpora.items()}
            header = ["Set", "Questions", "k", "Recall (95% interval)", "recall_any", "recall_all", "MRR"]
            harness.print_table(header, scores(db, stored, window=arguments.window, rerank=arguments.rerank))


def scores(db: memdb.Database, stored: dict[str, list[Stored]], **options: Any) -> Iterator[list[object]]:
    for name, scopes in stored.items():
        report = datasets.evaluate_all(db, scopes, k=SETS[name][1], **options)
        for category in [None, *report.categories]:
            metrics = report.metrics(category)
            if recall := metrics["recall"]:
                others = [estimate.mean for key in ("recall_any", "recall_all", "mrr") if (estimate := metrics[key])]
                yield [f"{name}, {category}" if category else name, recall.count, SETS[name][1], recall, *others]


def ablations(db: memdb.Database, corpora: dict[str, list[Corpus]]) -> dict[str, list[float]]:
    outcomes: dict[str, list[list[Outcome]]] = {change: [] for change in [*ABLATIONS, GATED, UNTHREADED]}
    for name, parts in corpora.items():
        stored, k = datasets.store_all(db, name, parts), SETS[name][1]
        runs = {
            change: datasets.evaluate_all(db, stored, k=k, **options).outcomes for change, options in ABLATIONS.items()
        }
        pairs = zip(runs["default"], runs["expand=0.5"], strict=True)
        runs[GATED] = [expanded if (plain.evidence or 0) >= 1 else plain for plain, expanded in pairs]
        runs[UNTHREADED] = runs["default"]
        if "thread" in parts[0].cards[0]:
            loose = [Corpus([card | {"thread": None} for card in part.cards], part.questions) for part in parts]
            runs[UNTHREADED] = datasets.evaluate_all(db, datasets.store_all(db, f"loose {name}", loose), k=k).outcomes
        for change, run in runs.items():
            outcomes[change].append(run)
    return {
        change: [fmean(outcome.recall for outcome in run if outcome.question.answerable) for run in by_set]
        for change, by_set in outcomes.items()
    }


def draw(recalls: dict[str, list[float]], titles: list[str], plot: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2 + 1.6 * len(titles), 3.2), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, len(titles), sharey=True, squeeze=False)[0]):
        colours = ["#1f6feb" if change == "default" else "#afb8c1" for change in recalls]
        bars = axes.barh(list(recalls), [row[column] for row in recalls.values()], color=colours)
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
        axes.set_title(titles[column], fontsize=9, loc="left")
        axes.set(xlim=(0, 1.25), ylim=(len(recalls) - 0.5, -0.5), xticks=[])
        axes.tick_params(left=False)
        axes.spines[:].set_visible(False)
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main()
