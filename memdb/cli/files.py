"""Commands that move memories to and from files."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

import memdb
from memdb.cli.admin import embed_with_progress
from memdb.cli.options import Json, Url, scope_option
from memdb.cli.output import escaped_json, note, progress_bar, say, side_console, styled, to_json
from memdb.documents.formats import text_encoding
from memdb.models.extractors import Extractor, extractor_from

if TYPE_CHECKING:
    from rich.progress import Progress

    from memdb.transfer.records import Bad, Summary
    from memdb.transfer.source import Source

ScopeOrDefault = Annotated[str | None, scope_option("Whose memory. Default: default.")]
_FORMATS = "csv, xlsx, json, jsonl, memdb, claude-code, chatgpt, telegram, mem0 or mcp-memory"


def import_(
    files: Annotated[list[Path], typer.Argument(help="Files, folders or zips; - is standard input.", allow_dash=True)],
    scope: ScopeOrDefault = None,
    all_scopes: Annotated[
        bool, typer.Option("--all-scopes", help="Restore an export under its scopes' names.")
    ] = False,
    format_: Annotated[str | None, typer.Option("--format", help=f"{_FORMATS}. Default: by content.")] = None,
    column: Annotated[list[str] | None, typer.Option(help="Where a field is, as in text=Note. Repeat it.")] = None,
    encoding: Annotated[str | None, typer.Option(help="As in windows-1251. Default: by content.")] = None,
    timezone: Annotated[str, typer.Option(help="Of times that name none, as in Europe/Moscow or +03:00.")] = "UTC",
    date_order: Annotated[str | None, typer.Option(help="For dates like 01/02/2024: dmy, mdy or ymd.")] = None,
    with_tools: Annotated[bool, typer.Option("--with-tools", help="Keep tool calls and subagents too.")] = False,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="List bad records, and import the rest.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and count, but keep nothing.")] = False,
    learn: Annotated[
        bool, typer.Option("--learn", help="Then learn facts from the conversations. Run it again to resume.")
    ] = False,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Load tables, JSON, chats or an export: all of it or nothing. Running it again adds no duplicates."""
    from memdb.transfer.dates import ORDERS
    from memdb.transfer.load import load
    from memdb.transfer.readers import READERS
    from memdb.transfer.records import Settings, Summary
    from memdb.transfer.report import SKIPPED_IN_JSON, json_report, outcomes
    from memdb.transfer.source import sources_at

    if learn and dry_run:
        raise typer.BadParameter("a dry run keeps nothing to learn from", param_hint="--learn")
    settings = Settings(
        format=_choice("--format", "csv" if format_ == "tsv" else format_, READERS),
        encoding=_encoding(encoding),
        columns=_columns(column or []),
        timezone=_zone(timezone),
        date_order=_choice("--date-order", date_order, ORDERS),
        with_tools=with_tools,
        all_scopes=all_scopes,
    )
    target, summary, skipped = _scope(scope, all_scopes), Summary(), list["Bad"]()

    def skip(bad: "Bad") -> None:
        side_console.print(styled(("skipped ", "yellow"), f"{bad.place}: {bad.error.message}"), soft_wrap=True)
        if len(skipped) < SKIPPED_IN_JSON:
            skipped.append(bad)

    with ExitStack() as stack:
        sources = [source for file in files for source in sources_at(file, stack, summary)]
        db = stack.enter_context(memdb.connect(url))
        extractor = extractor_from(db._store.extractor) if learn else None  # A wrong setting fails before any write.
        with progress_bar() as progress:
            tracked = _tracked(sources, progress)
            scopes = load(db, target, tracked, settings, summary, skip=skip if skip_bad else None, dry_run=dry_run)
        embedded = sum(embed_with_progress(db, name) for name in scopes) if db.embedder and not dry_run else 0
        learned = _learn(db, scopes, summary.threads, extractor) if extractor else {}
    if as_json:
        print(to_json(json_report(summary, scopes, embedded, dry_run, skipped) | learned))
    else:
        where = f", in {len(scopes)} scopes" if all_scopes and len(scopes) != 1 else ""
        say(", ".join(f"{count} {name}" for name, count in outcomes(summary).items()), where)
        _show_details(summary, dry_run)
        if learned:
            say(f"facts learned: {learned['learned']}; proposals dropped: {learned['dropped']}")


def _learn(db: memdb.Database, scopes: list[str], threads: set[str | None], extractor: Extractor) -> dict[str, int]:
    """Each lesson commits by itself, and marks its turns as read. So a second run goes on where this one stops."""
    chosen = [None] if None in threads else sorted(threads, key=str)
    conversations = [(db.scope(name), thread) for name in scopes for thread in chosen]
    counts = {"learned": 0, "dropped": 0}
    with progress_bar() as progress:
        task = progress.add_task("Learning", total=len(conversations))
        for place, (memory, thread) in enumerate(conversations):

            def advance(done: int, total: int, place: int = place) -> None:
                progress.update(task, completed=place + done / total)

            try:
                learned = memory.learn(thread=thread, extractor=extractor, progress=advance)
            except (memdb.MemdbError, KeyboardInterrupt):
                note("The import is kept, and so is what was learned. Run the same command to go on.")
                raise
            progress.update(task, completed=place + 1)
            counts["learned"] += len(learned.facts) + len(learned.ended)
            counts["dropped"] += len(learned.dropped)
    return counts


def _show_details(summary: "Summary", dry_run: bool) -> None:
    if summary.formats:
        say((f"read as {', '.join(summary.formats)}", "dim"))
    if names := sorted(summary.moved_to_metadata):
        say((f"kept as metadata: {', '.join(names)}", "yellow"))
    for label, counts in (("left out", summary.left_out), ("changed", summary.changed)):
        for what, count in (+counts).most_common():
            say((f"{label}: {what}: {count}", "yellow"))
    for remark in sorted(summary.notes):
        say((f"note: {remark}", "yellow"))
    if dry_run:
        say(("a dry run: nothing was kept", "bold"))


def _tracked(sources: list["Source"], progress: "Progress") -> Iterator["Source"]:
    task, done = progress.add_task("Importing", total=sum(source.size for source in sources)), 0
    for source in sources:
        source.on_read = lambda position: progress.update(task, completed=done + position)  # noqa: B023
        yield source
        done += source.size


def export(
    file: Annotated[Path | None, typer.Argument(help="Default: standard output.", allow_dash=True)] = None,
    scope: ScopeOrDefault = None,
    all_scopes: Annotated[bool, typer.Option("--all-scopes", help="Every scope that you may read.")] = False,
    format_: Annotated[
        str | None,
        typer.Option("--format", help="memdb, or csv for the cards that hold. Default: csv for a .csv file."),
    ] = None,
    as_of: Annotated[str | None, typer.Option(help="For csv: the cards that held at this time.")] = None,
    vectors: Annotated[bool, typer.Option(help="Without them the file is far smaller, and import embeds anew.")] = True,
    url: Url = None,
) -> None:
    """Write a scope's whole history as JSON Lines, or the cards that hold as CSV. Import reads both back."""
    from memdb.transfer.dump import dump
    from memdb.transfer.spreadsheet import table_lines

    name, file = _scope(scope, all_scopes), None if str(file) == "-" else file
    by_name = "csv" if file and file.suffix.lower() == ".csv" else "memdb"
    is_table = (_choice("--format", format_, ("memdb", "csv")) or by_name) == "csv"
    if is_table and all_scopes:
        raise typer.BadParameter("a table holds one scope", param_hint="--all-scopes")
    if as_of and not is_table:
        raise typer.BadParameter("it goes with --format csv: an export holds all times", param_hint="--as-of")

    with memdb.connect(url, embedder=None) as db:
        if not all_scopes and db.scope(name).head() == 0:
            side_console.print(styled((f"scope {name!r} is empty: see --scope and --all-scopes", "yellow")))
        if is_table:
            lines = table_lines(db.scope(name).effective(as_of=as_of))
        else:
            lines = (f"{escaped_json(line)}\n" for line in dump(db, None if all_scopes else name, vectors))
        if file is None:
            if sys.stdout.isatty():  # CSV has no escapes for what would drive a terminal.
                lines = (f"{styled(line.rstrip()).plain}\n" for line in lines) if is_table else lines
            sys.stdout.buffer.writelines(line.encode() for line in lines)
            sys.stdout.flush()
            return
        with _replacing(file) as output, progress_bar() as progress:
            count = sum(output.write(line.encode()) > 0 for line in progress.track(lines, description="Exporting"))
    side_console.print(f"cards written: {count - 1}" if is_table else f"lines written: {count}")


@contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    """Written aside and then renamed, so that a failure leaves an earlier export whole."""
    if file.exists() and not file.is_file():
        with file.open("wb") as output:
            yield output
        return
    file = file.resolve()
    draft = file.with_name(f"{file.name}.partial")
    try:
        with draft.open("wb") as output:
            if file.exists():
                draft.chmod(file.stat().st_mode)
            yield output
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _scope(scope: str | None, all_scopes: bool) -> str:
    if all_scopes and scope is not None:
        raise typer.BadParameter("give it or --scope, not both", param_hint="--all-scopes")
    return "default" if scope is None else scope


def _choice(option: str, given: str | None, choices: Iterable[str]) -> str | None:
    if given is not None and given not in choices:
        raise typer.BadParameter(f"give one of {', '.join(choices)}", param_hint=option)
    return given


def _columns(pairs: list[str]) -> dict[str, str]:
    from memdb.transfer.fields import FIELDS

    columns: dict[str, str] = {}
    for field, equals, name in (pair.partition("=") for pair in pairs):
        if not equals or field not in FIELDS:
            raise typer.BadParameter(f"give FIELD=NAME, with one of {', '.join(FIELDS)}", param_hint="--column")
        if field in columns or (name and name in columns.values()):
            raise typer.BadParameter(f"{field}={name} repeats a field or a name", param_hint="--column")
        columns[field] = name
    return columns


def _encoding(name: str | None) -> str | None:
    try:
        return text_encoding(name) if name else None
    except memdb.InvalidInputError as error:
        raise typer.BadParameter(error.message, param_hint="--encoding") from None


def _zone(name: str) -> tzinfo:
    from memdb.transfer.dates import zone_named

    try:
        return zone_named(name)
    except memdb.InvalidInputError:
        raise typer.BadParameter("give a name like Europe/Moscow, or +03:00", param_hint="--timezone") from None
