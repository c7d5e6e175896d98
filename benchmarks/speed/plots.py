"""Bars of median latency, with recall beside each."""

from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.speed.timing import Score


def draw(scores: Mapping[str, Score], describe_recall: Callable[[Score], str], title: str, plot: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.7 + 0.36 * len(scores)), layout="constrained")
    axes, medians = figure.subplots(), [score.timings.p50 for score in scores.values()]
    colours = ["#1f6feb" if name.startswith("memdb") else "#afb8c1" for name in scores]
    bars = axes.barh(list(scores), medians, color=colours)
    labels = [f"{score.timings.p50:.1f} ms, {describe_recall(score)}" for score in scores.values()]
    axes.bar_label(bars, labels, padding=4, fontsize=8)
    axes.set_title(title, fontsize=9, loc="left")
    axes.set(xlim=(0, 1.5 * max(medians)), ylim=(len(scores) - 0.5, -0.5), xticks=[])
    axes.tick_params(left=False)
    axes.spines[:].set_visible(False)
    plot.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(plot, dpi=110)
