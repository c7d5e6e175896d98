"""What the commands print. Stored text is never markup, and never reaches a terminal raw."""

import dataclasses
import json
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from memdb.results import Event, Period, Recall, Remembered
from memdb.results.display import moment, printable

if TYPE_CHECKING:
    from rich.progress import Progress

console = Console(markup=False, highlight=False, emoji=False)
side_console = Console(markup=False, highlight=False, emoji=False, stderr=True)


def styled(*parts: str | tuple[str, str]) -> Text:
    return Text.assemble(*((printable(p), "") if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts))


def say(*parts: str | tuple[str, str]) -> None:
    console.print(styled(*parts), soft_wrap=True)


def to_json(data: Any) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(UTC).isoformat()
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}

    encoded = json.dumps(data, ensure_ascii=False, default=plain)
    # JSON leaves these raw, but terminals obey some, and some readers split lines at others.
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", encoded)


def progress_bar() -> "Progress":
    from rich.progress import Progress

    return Progress(console=side_console, transient=True, disable=not side_console.is_terminal, redirect_stdout=False)


def show_written(card: Remembered) -> None:
    if card.superseded:
        say((f"#{card.id}", "green"), f" supersedes #{card.superseded.id}: ", (card.superseded.text, "dim"))
    else:
        say((f"#{card.id}", "green"), " created" if card.outcome == "created" else " already says so; nothing changed")


def show_period(period: Period) -> None:
    since = f" from {moment(period.since)}" if period.since else ""
    before = f" before {moment(period.before)}" if period.before else ""
    as_of = f", with facts as of {moment(period.as_of)}" if period.as_of else ""
    say((f"“{period.phrase}” was read as{since}{before}{as_of}", "dim"))


def show_recall(result: Recall) -> None:
    if result.period:
        show_period(result.period)
    if result.abstained:
        weak = result.reason == "weak_evidence"
        say(
            (str(result), "yellow"),
            (f" Evidence {result.evidence:.2f}, needed {result.threshold:.2f}.", "dim") if weak else "",
        )
    for hit in result.hits:
        say(
            (f"#{hit.id:<4} ", "dim"),
            (f"{hit.valid_from.date()}  ", "cyan"),
            (hit.text, "bold" if hit.evidence >= result.threshold else "dim"),
            (f"  [{hit.key}]" if hit.key else "", "magenta"),
            ("" if hit.is_current else "  not current", "yellow"),
            (f"  evidence {hit.evidence:.2f}", "dim"),
        )


def show_history(events: list[Event], current_id: int | None) -> None:
    retracted = {event.card_id for event in events}
    timeline = Table.grid(padding=(0, 1))
    for overflow in ("ignore", "ignore", "ignore", "fold"):
        timeline.add_column(overflow=overflow, no_wrap=overflow == "ignore")
    for place, event in enumerate(events):
        if place:
            timeline.add_row("", styled(("│", "dim")))
        if event.type == "card":
            current = event.id == current_id
            mark = ("●", "green") if current else ("○", "")
            notes = [f"until {moment(event.valid_until)}"] if event.valid_until else []
            notes += ["retracted"] * (event.id in retracted) + ["← current"] * current
            line = styled((event.text or "", "bold" if current else ""), "  ", (", ".join(notes), mark[1] or "dim"))
        else:
            mark = ("✕", "red")
            what = f"retracted #{event.card_id}" if event.type == "retract" else "forgotten"
            line = styled((what, "red"), f": {event.reason}" if event.reason else "")
        when = moment(event.valid_from or event.at or event.recorded_at)
        timeline.add_row(styled((when, "cyan")), styled(mark), styled((f"#{event.id}", "dim")), line)
    console.print(timeline)
