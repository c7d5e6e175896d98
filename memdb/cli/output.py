"""What the commands print. Stored text is never markup, and never reaches a terminal raw."""

import json
import re
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from memdb.results import Card, Event, Hit, Learned, Period, Recall, Remembered, Verdict
from memdb.results.display import json_form, moment, printable, shortened
from memdb.results.recall import UNSURE

if TYPE_CHECKING:
    from rich.progress import Progress

console = Console(markup=False, highlight=False, emoji=False)
side_console = Console(markup=False, highlight=False, emoji=False, stderr=True)


def look_at_terminal() -> None:
    """Anew, for a process that serves another command. Other modules hold these two, so they are changed in place."""
    for each in (console, side_console):
        Console.__init__(each, markup=False, highlight=False, emoji=False, stderr=each is side_console)


def styled(*parts: str | tuple[str, str]) -> Text:
    return Text.assemble(*((printable(p), "") if isinstance(p, str) else (printable(p[0]), p[1]) for p in parts))


def say(*parts: str | tuple[str, str]) -> None:
    console.print(styled(*parts), soft_wrap=True)


def note(message: str) -> None:
    side_console.print(styled((message, "yellow")), soft_wrap=True)


def to_json(data: Any) -> str:
    # Any other encoding would write what it lacks as \xfc, which is not JSON.
    return escaped_json(json.dumps(data, ensure_ascii=console.encoding != "utf-8", default=json_form))


def escaped_json(encoded: str) -> str:
    # JSON leaves these raw, but terminals obey some, and some readers split lines at others.
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", encoded)


def progress_bar() -> "Progress":
    from rich.progress import Progress

    return Progress(console=side_console, transient=True, disable=not side_console.is_terminal, redirect_stdout=False)


def show_cards(cards: list[Card], as_json: bool, if_none: str) -> None:
    if as_json:
        print(to_json(cards))
        return
    for card in cards:
        say(str(card))
    if not cards:
        note(if_none)


def show_written(card: Remembered) -> None:
    if card.superseded:
        say((f"#{card.id}", "green"), f" supersedes #{card.superseded.id}: ", (card.superseded.text, "dim"))
    else:
        say((f"#{card.id}", "green"), " created" if card.outcome == "created" else " already says so; nothing changed")
    for hit in card.similar:
        say(("may repeat or contradict ", "yellow"), str(hit))


def show_learned(learned: Learned) -> None:
    for card in learned.facts:
        say((f"#{card.id} ", "green"), card.text, (f"  [{card.key}]", "magenta"))
    for card in learned.ended:
        say((f"#{card.id} ends ", "yellow"), (f"[{card.key}]", "magenta"), f": {card.text}")
    for dropped in learned.dropped:
        say((f"dropped, since {dropped.reason}: ", "yellow"), shortened(str(dropped.fact), 200))
    say((f"turns stored: {len(learned.messages)}; facts learned: {len(learned.facts) + len(learned.ended)}", "dim"))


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
    elif result.is_unsure:
        say((UNSURE, "yellow"))
    hits = {hit.id: hit for hit in result.hits}
    for passage in result.passages:
        for card in passage:
            _show_card(hits.pop(card.id, card), result.threshold)
        say()
    for hit in hits.values():
        _show_card(hit, result.threshold)
    for link in result.links:
        say((str(link), "dim"))
    if result.verdict:
        show_verdict(result.verdict)


def _show_card(card: Card, threshold: float) -> None:
    hit = card if isinstance(card, Hit) else None
    say(
        (f"#{card.id:<4} ", "dim"),
        (f"{card.valid_from.date()}  ", "cyan"),
        (card.text, "bold" if hit and hit.evidence >= threshold else "dim"),
        (f"  [{card.key}]" if card.key else "", "magenta"),
        (hit._caveat() if hit else "", "yellow"),
        (f"  evidence {hit.evidence:.2f}" if hit else "", "dim"),
        (f"  valence {hit.valence:+.2f}" if hit and hit.valence else "", "dim"),
    )


def show_verdict(verdict: Verdict) -> None:
    trouble = f"; {verdict.stray_ids} stray ids, {verdict.malformed_replies} malformed replies"
    troubled = verdict.stray_ids or verdict.malformed_replies
    say((f"the judge passed {len(verdict.accepted)} of {verdict.reviewed} cards{trouble if troubled else ''}", "dim"))
    for failure in verdict.failures:
        say((f"outvoted failure: {failure}", "yellow"))


def show_explanation(result: Recall) -> None:
    table = Table(
        "id",
        "vector",
        "text",
        "substr",
        "score",
        "sim",
        "cover",
        "evidence",
        "strength",
        "card",
        box=None,
        pad_edge=False,
    )
    for hit in result.candidates:
        ranks = (str(rank or "-") for rank in (hit.vector_rank, hit.text_rank, hit.substring_rank))
        measures = (
            "-" if value is None else f"{value:.2f}"
            for value in (hit.similarity, hit.coverage, hit.evidence, hit.strength)
        )
        card = styled(shortened(hit.text, 40), (hit._caveat(), "yellow"))
        table.add_row(str(hit.id), *ranks, f"{hit.score:.4f}", *measures, card)
    say()
    say((f"Each channel's ranks, and the evidence against a threshold of {result.threshold:.2f}:", "dim"))
    console.print(table)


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
        if event.sources and isinstance(quote := (event.metadata or {}).get("quote"), str):
            timeline.add_row("", "", "", styled((f"“{quote}”, said in #{event.sources[0]}", "dim")))
    console.print(timeline)
