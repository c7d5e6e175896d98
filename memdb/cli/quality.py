"""Commands that measure a store on labelled questions."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

import memdb
from memdb import evaluation
from memdb.cli.options import Json, JudgeSetting, K, MaxEventId, Rerank, ScopeName, Threshold, Url, Window, judge_from
from memdb.cli.output import console, progress_bar, say, styled, to_json

Questions = Annotated[
    Path, typer.Argument(help='JSON Lines: {"question": ..., "ids" or "keys": [...]}, or with "answerable": false.')
]


def eval_(
    questions: Questions,
    k: K = 10,
    max_event_id: MaxEventId = None,
    now: Annotated[str | None, typer.Option(help="The moment to treat as the present.")] = None,
    threshold: Threshold = None,
    window: Window = None,
    rerank: Rerank = False,
    judge: JudgeSetting = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Score a scope on labelled questions. It runs preflight, pins the scope, and writes nothing."""
    with memdb.connect(url) as db:
        memory = db.scope(scope).pinned(max_event_id)
        options = {"threshold": threshold, "window": window, "rerank": rerank, "judge": judge_from(judge)}
        report = _evaluated(memory, questions, k=k, now=now, **options)
    categories = {category: report.metrics(category) for category in report.categories}
    if as_json:
        print(
            to_json(
                {
                    "max_event_id": report.max_event_id,
                    "now": report.now,
                    "k": k,
                    "all": report.metrics(),
                    "categories": categories,
                }
            )
        )
        return
    say(f"{len(report.outcomes)} questions, pinned at event {report.max_event_id}; 95% intervals in brackets")
    if report.now:
        say((f"repeat it with --max-event-id {report.max_event_id} --now {report.now.isoformat()}", "dim"))
    table = Table("category", f"recall@{k}", "MRR", "answered", "abstained", box=box.SIMPLE_HEAD)
    for category, metrics in [*categories.items(), ("all", report.metrics())]:
        shown = (str(metrics[name] or "") for name in ("recall", "mrr", "answered", "abstained"))
        table.add_row(styled(category), *shown)
    console.print(table)


def calibrate(
    questions: Questions,
    error_rate: Annotated[float, typer.Option(help="The share of unanswerable questions that may be answered.")] = 0.05,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the trade-off, and store nothing.")] = False,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Fit the threshold to labelled questions, and store it with the scope and the model."""
    with memdb.connect(url) as db:
        calibration = evaluation.fit(_evaluated(db.scope(scope), questions), error_rate)
        chosen = calibration.chosen
        if not dry_run:
            db.scope(scope).set_threshold(chosen.threshold)
    if as_json:
        print(to_json(calibration))
        return
    table = Table("threshold", "answerable: answered", "unanswerable: abstained", "", box=box.SIMPLE_HEAD)
    for row in calibration.alternatives:
        table.add_row(f"{row.threshold:.3f}", str(row.answered), str(row.abstained), "← chosen" * (row == chosen))
    console.print(table)
    say(f"{'would store' if dry_run else 'stored'} {chosen.threshold:.3f}, fitted at event {calibration.max_event_id}")
    if chosen.abstained.count * error_rate < 1:
        say((f"{chosen.abstained.count} unanswerable questions are too few to vouch for that error rate", "yellow"))


def _evaluated(memory: memdb.Scope, path: Path, **options: Any) -> evaluation.Report:
    questions = evaluation.read_questions(path)
    with progress_bar() as progress:
        task = progress.add_task("Asking", total=len(questions))
        return evaluation.evaluate(memory, questions, progress=lambda count: progress.advance(task, count), **options)
