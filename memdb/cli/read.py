"""Commands that ask the memory."""

from typing import Annotated, Any

import typer

import memdb
from memdb.cli.options import Json, MaxEventId, ScopeName, Url, parsed_json
from memdb.cli.output import say, show_history, show_recall, to_json

ABSTAINED = 3


def recall(
    query: Annotated[str, typer.Argument(help="A question, some words or an identifier.")],
    k: Annotated[int, typer.Option("--k", "-k", help="How many hits.")] = 10,
    as_of: Annotated[str | None, typer.Option(help="Answer as of this ISO date or time.")] = None,
    max_event_id: MaxEventId = None,
    threshold: Annotated[float | None, typer.Option(help="The evidence that an answer needs.")] = None,
    channel: Annotated[list[str] | None, typer.Option(help="Only vector, text or substring. Can be repeated.")] = None,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind. Can be repeated.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only cards with this tag. Can be repeated.")] = None,
    metadata: Annotated[str | None, typer.Option(help="Only cards whose metadata contains this JSON.")] = None,
    since: Annotated[str | None, typer.Option(help="Only cards valid from this time or later.")] = None,
    before: Annotated[str | None, typer.Option(help="Only cards valid from before this time.")] = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Answer from memory, or say "I don't know" and exit with status 3."""
    options: dict[str, Any] = {
        "k": k,
        "as_of": as_of,
        "max_event_id": max_event_id,
        "channels": channel,
        "kinds": kind,
        "tags": tag,
        "metadata": parsed_json("--metadata", metadata),
        "since": since,
        "before": before,
    }
    with memdb.connect(url) as db:
        result = db.scope(scope).recall(query, threshold=threshold, **options)
    if as_json:
        shown = {name: value for name, value in vars(result).items() if name != "candidates"}
        print(to_json({"abstained": result.abstained, **shown}))
    else:
        show_recall(result)
    if result.abstained:
        raise typer.Exit(ABSTAINED)


def history(
    key: Annotated[str, typer.Argument(help="The fact's key.")],
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Draw a fact's versions on a timeline."""
    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope).pinned(max_event_id)
        events, current = memory.history(key), memory.get(key)
    if as_json:
        print(to_json(events))
    elif events:
        show_history(events, current.id if current else None)
    else:
        say(f"scope {scope!r} has no history under the key {key!r}")
