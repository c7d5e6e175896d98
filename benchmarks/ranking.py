"""Recall on each data set with default settings. With --ablation, what each part adds, as a table and a plot."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import memdb
from benchmarks import datasets, harness
from benchmarks.datasets import Corpus, Stored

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
    with harness.scratch_store(arguments.url) as db:
        stored = {name: datasets.store_all(db, name, SETS[name][0](arguments.data)) for name in names}
        if arguments.ablation:
            ablation(db, stored, arguments.ablation)
        else:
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


def ablation(db: memdb.Database, stored: dict[str, list[Stored]], plot: Path) -> None:
    from matplotlib.figure import Figure

    recalls: dict[str, list[float]] = {}

    def rows() -> Iterator[list[object]]:
        for change, options in ABLATIONS.items():
            reports = (datasets.evaluate_all(db, stored[name], k=SETS[name][1], **options) for name in stored)
            recalls[change] = [recall.mean for report in reports if (recall := report.metrics()["recall"])]
            yield [change, *recalls[change]]

    titles = [f"{name} @{SETS[name][1]}" for name in stored]
    harness.print_table(["Recall", *titles], rows())
    figure = Figure(figsize=(1.8 + 1.7 * len(titles), 2.8), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, len(titles), sharey=True, squeeze=False)[0]):
        colours = ["#1f6feb" if change == "default" else "#afb8c1" for change in recalls]
        bars = axes.barh(list(recalls), [row[column] for row in recalls.values()], color=colours)
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
        axes.set(title=titles[column], xlim=(0, 1.25), ylim=(len(recalls) - 0.5, -0.5), xticks=[])
        axes.tick_params(left=False)
        axes.spines[:].set_visible(False)
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main()
