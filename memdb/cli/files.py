"""Commands that move a scope to and from a file."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import memdb
from memdb.cli.admin import embed_with_progress
from memdb.cli.options import Json, ScopeName, Url
from memdb.cli.output import progress_bar, say, side_console, to_json
from memdb.transfer.dump import dump
from memdb.transfer.jsonl import read_jsonl
from memdb.transfer.load import load


def import_(
    file: Annotated[Path, typer.Argument(help="JSON Lines, or - for standard input.", allow_dash=True)],
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Load facts, conversations or an export: all of the file or nothing. Running it again adds no duplicates."""
    with ExitStack() as stack:
        piped = str(file) == "-"
        stream = sys.stdin.buffer if piped else stack.enter_context(file.open("rb"))
        db = stack.enter_context(memdb.connect(url))
        if db.embedder:
            db.embedder.embed_query("memdb")  # A model that cannot run should fail before anything is written.
        with memdb.connect(url, embedder=None) as text_only, progress_bar() as progress:
            if not piped and file.is_file():
                stream = progress.wrap_file(stream, file.stat().st_size, description="Importing")
            loaded = load(text_only, scope, read_jsonl(stream, "standard input" if piped else str(file)))
        embedded = embed_with_progress(db, scope) if db.embedder else 0
    counts = {name: loaded.outcomes[name] for name in ("created", "superseded", "unchanged")} | loaded.outcomes
    if as_json:
        print(to_json({**counts, "embedded": embedded, "moved_to_metadata": sorted(loaded.moved_to_metadata)}))
        return
    say(", ".join(f"{count} {name}" for name, count in counts.items()))
    if loaded.moved_to_metadata:
        say((f"kept as metadata: {', '.join(sorted(loaded.moved_to_metadata))}", "yellow"))


def export(
    file: Annotated[Path, typer.Argument(help="Where to write. Default: standard output.", allow_dash=True)] = Path(
        "-"
    ),
    scope: ScopeName = "default",
    url: Url = None,
) -> None:
    """Write a scope's cards and tombstones as JSON Lines, which import reads back."""
    with memdb.connect(url, embedder=None) as db:
        lines = (f"{to_json(record)}\n".encode() for record in dump(db, scope))
        if str(file) == "-":
            sys.stdout.buffer.writelines(lines)
            sys.stdout.flush()
            return
        # Written aside and then renamed, so that a failure leaves an earlier export whole.
        draft = file.with_name(f"{file.name}.partial") if file.is_file() or not file.exists() else file
        try:
            with draft.open("wb") as output, progress_bar() as progress:
                count = sum(output.write(line) > 0 for line in progress.track(lines, description="Exporting"))
            if draft != file:
                draft.replace(file)
        finally:
            if draft != file:
                draft.unlink(missing_ok=True)
    side_console.print(f"records written: {count}")
