"""`memdb documents`: files, folders and URLs, as passages."""

import sys
from collections import Counter
from typing import Annotated, Any, cast

import typer

import memdb
from memdb.cli.options import AsOf, Json, K, MaxEventId, Reason, ScopeName, Url, parsed_json
from memdb.cli.output import note, say, to_json
from memdb.results import Indexed
from memdb.results.display import moment, printable

app = typer.Typer(no_args_is_help=True, help="Index, search and read files, folders and URLs.")

Source = Annotated[str, typer.Argument(help="The document's path, URL or name.")]
OnlySource = Annotated[str | None, typer.Option("--source", help="Only this document.")]

COLOURS = {"failed": "red", "deleted": "yellow", "empty": "yellow", "unchanged": "dim"}


@app.command()
def index(
    sources: Annotated[list[str], typer.Argument(help="Files, folders or URLs.")],
    format: Annotated[str | None, typer.Option(help="markdown, text, html, pdf or docx. Default: by name.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as windows-1251. Default: detected.")] = None,
    valid_from: Annotated[str | None, typer.Option(help="The date of this version. Default: now.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A tag for its passages. Can be repeated.")] = None,
    metadata: Annotated[str | None, typer.Option(help="A JSON object to filter by.")] = None,
    prune: Annotated[bool, typer.Option(help="Delete a folder's documents whose files are gone.")] = True,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Index documents, or bring them up to date. Only what changed is embedded."""
    results: list[Indexed] = []
    with memdb.connect(url) as db:
        for source in sources:
            results += db.scope(scope).documents.index(
                source,
                format=cast(Any, format),
                encoding=encoding,
                valid_from=valid_from,
                tags=tag,
                metadata=parsed_json("--metadata", metadata),
                prune=prune,
                progress=None if as_json else _show_indexed,
            )
    outcomes = Counter(result.outcome for result in results)
    if as_json:
        print(to_json([vars(result) | {"error": result.error and str(result.error)} for result in results]))
    elif len(results) != 1:
        say(
            ", ".join(f"{n} {outcome}" for outcome, n in outcomes.items())
            or "no Markdown, text, HTML, PDF or DOCX files"
        )
    if outcomes["failed"]:
        raise typer.Exit(1)


@app.command("list")
def list_(
    prefix: Annotated[str | None, typer.Argument(help="Only sources that start with this.")] = None,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """List the documents."""
    with memdb.connect(url, embedder=None) as db:
        documents = db.scope(scope).documents.list(prefix, as_of=as_of, max_event_id=max_event_id)
    if as_json:
        print(to_json(documents))
        return
    for document in documents:
        say((moment(document.valid_from), "cyan"), f"  {document.source}", (f"  passages: {document.passages}", "dim"))
    if not documents:
        note("no documents")


@app.command()
def search(
    query: Annotated[str, typer.Argument(help="A question, some words or an identifier.")],
    source: OnlySource = None,
    k: K = 5,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Find the passages that best match a question."""
    with memdb.connect(url) as db:
        hits = db.scope(scope).documents.search(query, source=source, k=k, as_of=as_of, max_event_id=max_event_id)
    if as_json:
        print(to_json(hits))
        return
    for hit in hits:
        place = hit.metadata
        say(
            (f"{place.get('source')}:{place.get('line')}", "magenta"),
            (f"  {place['heading']}" if "heading" in place else "", "bold"),
            (f"  evidence {hit.evidence:.2f}", "dim"),
        )
        for line in hit.text[place.get("lead", 0) :].strip("\n").split("\n"):
            say(f"    {line.expandtabs(4)}")
        say()
    if not hits:
        note("no passage matches")


@app.command()
def read(
    source: Source,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Print a document as it was indexed."""
    with memdb.connect(url, embedder=None) as db:
        document = db.scope(scope).documents.read(source, as_of=as_of, max_event_id=max_event_id)
    if as_json:
        print(to_json(document))
    elif sys.stdout.isatty():
        for line in document.text.removesuffix("\n").split("\n"):
            print(printable(line.expandtabs(4)))
    else:
        sys.stdout.buffer.write(document.text.encode())
    if not document.is_whole:
        note("some of its passages have been retracted, forgotten or erased; index it again to restore them")


@app.command()
def match(
    pattern: Annotated[str, typer.Argument(help="A regular expression.")],
    source: OnlySource = None,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="Match either case.")] = False,
    max_matches: Annotated[int | None, typer.Option(help="Stop after this many lines.")] = None,
    timeout: Annotated[float, typer.Option(help="Give up after this many seconds.")] = 5,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Print the lines that match a regular expression."""
    with memdb.connect(url, embedder=None) as db:
        lines = db.scope(scope).documents.match(
            pattern,
            source=source,
            ignore_case=ignore_case,
            max_matches=max_matches,
            timeout=timeout,
            as_of=as_of,
            max_event_id=max_event_id,
        )
    if as_json:
        print(to_json(lines))
        return
    for line in lines:
        say((f"{line.source}:{line.line}:", "magenta"), line.text.expandtabs(4))
    if not lines:
        note("no line matches")


@app.command()
def delete(
    source: Source, reason: Reason = None, scope: ScopeName = "default", url: Url = None, as_json: Json = False
) -> None:
    """Forget a document. Reads of the past still show it."""
    with memdb.connect(url, embedder=None) as db:
        passages = db.scope(scope).documents.delete(source, reason=reason)
    print(to_json({"forgotten": passages}) if as_json else f"passages forgotten: {passages}")


@app.command()
def erase(
    source: Source,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Remove every version of a document, for good."""
    if not yes:
        typer.confirm(f"Erase every version of it in scope {scope!r}? It cannot be undone", abort=True, err=True)
    with memdb.connect(url, embedder=None) as db:
        erased = db.scope(scope).documents.erase(source)
    print(to_json({"erased": erased}) if as_json else f"cards erased: {erased}")


def _show_indexed(result: Indexed) -> None:
    notes = [f"passages: {result.passages}, embedded: {result.embedded}"] if result.passages else []
    notes += [f"read as {result.encoding}; if that is wrong, give --encoding"] if result.encoding else []
    notes += [f"{result.error.message}. {result.error.hint or ''}"] if result.error else []
    say(
        (f"{result.outcome:<10}", COLOURS.get(result.outcome, "green")), result.source, (f"  {'; '.join(notes)}", "dim")
    )
