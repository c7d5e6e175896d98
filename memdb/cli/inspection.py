"""Commands that look inside a store, and one that tries to break its own."""

import signal
from collections import defaultdict
from typing import Annotated

import typer
from rich.filesize import decimal
from rich.table import Column, Table

import memdb
from memdb.cli.options import Json, Url, scope_option
from memdb.cli.output import console, progress_bar, say, styled, to_json

ScopeOrAll = Annotated[str | None, scope_option("Only this scope. Default: all.")]

COUNTS = ("facts", "cards", "effective", "erased", "unembedded")
SHOWN_IDS = 8


def stats(scope: ScopeOrAll = None, url: Url = None, as_json: Json = False) -> None:
    """Count each scope's facts, versions and cards awaiting a vector, and size them."""
    with memdb.connect(url, embedder=None) as db:
        scopes = db.stats(scope)
    if as_json:
        print(to_json(scopes))
        return
    if not scopes:
        say("the store is empty")
        return
    numbers = (Column(name, justify="right", no_wrap=True) for name in (*COUNTS, "journal", "derived"))
    table = Table(Column("scope", overflow="fold"), *numbers, box=None, pad_edge=False)
    totals = [((f"all {len(scopes)}", "bold"), scopes)] if len(scopes) > 1 else []
    for label, rows in [*(((row.scope, ""), [row]) for row in scopes), *totals]:
        counts = (f"{sum(getattr(row, name) for row in rows):,}" for name in COUNTS)
        sizes = (decimal(sum(getattr(row, name) for row in rows)) for name in ("journal_bytes", "derived_bytes"))
        table.add_row(styled(label), *counts, *sizes)
    console.print(table)


def verify(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild what differs. A scope's writers wait.")] = False,
    scope: ScopeOrAll = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Check all that search relies on against the journal."""
    with memdb.connect(url, embedder=None) as db:
        report = db.verify(scope, repair=repair)
    if as_json:
        print(to_json({"ok": report.ok, **vars(report)}))
    else:
        _show_faults(("repaired ", "green"), report.repaired)
        _show_faults(("✕ ", "red"), report.faults)
        verdict = (
            ("the derived tables equal the journal", "green") if report.ok else (f"faults: {len(report.faults)}", "red")
        )
        say(verdict, f"; scopes checked: {report.scopes}")
        if any(fault.part == "journal" for fault in report.faults):
            say(("The journal itself was changed behind memdb's back. Restore a backup.", "yellow"))
        if any(fault.part != "journal" for fault in report.faults) and not repair:
            say(("Run `memdb verify --repair`.", "yellow"))
        if report.unembedded:
            say((f"cards awaiting `memdb embed`: {report.unembedded}", "yellow"))
    if not report.ok:
        raise typer.Exit(1)


def _show_faults(mark: tuple[str, str], faults: list[memdb.Fault]) -> None:
    alike = defaultdict(list)
    for fault in faults:
        alike[fault.scope, fault.part, fault.problem].append(fault.card_id)
    for (scope, part, problem), card_ids in alike.items():
        shown = "".join(f" #{card_id}" for card_id in card_ids[:SHOWN_IDS] if card_id is not None)
        more = f" and {len(card_ids) - SHOWN_IDS} more" if len(card_ids) > SHOWN_IDS else ""
        say(mark, (scope, "bold"), f": {part} {problem}{shown}{more}")


def soak(
    kills: Annotated[int, typer.Option(min=1, help="How many times to kill a client or the server.")] = 60,
    writers: Annotated[int, typer.Option(min=1, max=20, help="How many writing processes.")] = 3,
    seed: Annotated[int, typer.Option(help="For the order of the kills.")] = 0,
    as_json: Json = False,
) -> None:
    """Write and read on a throwaway server while killing it and its clients, then check every promise."""
    from memdb.soak.run import soak

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it stops its server then too
    with progress_bar() as progress:
        task = progress.add_task("Killing", total=kills)
        report = soak(kills, writers, seed, progress=lambda: progress.advance(task))
    if as_json:
        print(to_json({"ok": report.ok, **vars(report)}))
    else:
        for name in ("kills", "writes", "reads"):
            say((f"{name}: ", "bold"), ", ".join(f"{count} {what}" for what, count in getattr(report, name).items()))
        for promise, breaches in report.promises.items():
            say(("✕ ", "red") if breaches else ("✓ ", "green"), promise, *(f"; {breach}" for breach in breaches[:3]))
    if not report.ok:
        raise typer.Exit(1)
