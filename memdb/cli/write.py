"""Commands that add to the journal."""

import sys
from typing import Annotated

import typer

import memdb
from memdb.cli.links import parsed_link
from memdb.cli.options import At, Json, Reason, ScopeName, Url, parsed_json
from memdb.cli.output import note, say, show_written, to_json


def remember(
    text: Annotated[str, typer.Argument(help="The statement, or - to read it from standard input.")],
    key: Annotated[str | None, typer.Option(help="The fact that this is a version of, such as ivan/job.")] = None,
    valid_from: Annotated[str | None, typer.Option(help="When it became true. Default: now.")] = None,
    valid_until: Annotated[str | None, typer.Option(help="When it expires.")] = None,
    value: Annotated[str | None, typer.Option(help="Any JSON to keep with it.")] = None,
    kind: Annotated[str | None, typer.Option(help="Its kind. Default: fact.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A tag. Can be repeated.")] = None,
    metadata: Annotated[str | None, typer.Option(help="A JSON object to filter by.")] = None,
    importance: Annotated[float | None, typer.Option(help="From 0 to 1.")] = None,
    thread: Annotated[str | None, typer.Option(help="The conversation or document that it is part of.")] = None,
    link: Annotated[list[str] | None, typer.Option(help="An id or a key, or TYPE=ID. Can be repeated.")] = None,
    idempotency_key: Annotated[str | None, typer.Option(help="Makes a retry of this write harmless.")] = None,
    expected_id: Annotated[int | None, typer.Option(help="Write only if the key is at this card (0: none).")] = None,
    find_similar: Annotated[
        bool, typer.Option("--find-similar", help="List facts it may repeat or contradict.")
    ] = False,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Store a statement, or a new version of a fact."""
    with memdb.connect(url) as db:
        card = db.scope(scope).remember(
            sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").rstrip() if text == "-" else text,
            key=key,
            value=parsed_json("--value", value),
            valid_from=valid_from,
            valid_until=valid_until,
            kind=kind,
            tags=tag,
            metadata=parsed_json("--metadata", metadata),
            importance=importance,
            thread=thread,
            links=[parsed_link(db.scope(scope), option) for option in link] if link else None,
            idempotency_key=idempotency_key,
            expected_id=expected_id,
            find_similar=find_similar,
        )
        ended = key is not None and card.outcome == "unchanged" and db.scope(scope).get(key) != card
    if as_json:
        print(to_json(card))
    else:
        show_written(card)
        if ended:
            say(("that card does not hold now: to make it hold, leave out --valid-from", "yellow"))


def retract(
    card_id: Annotated[int, typer.Argument(help="The card's id.")],
    at: At = None,
    reason: Reason = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Take a card back, so that the version before it holds again."""
    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope)
        tombstone = memory.retract(card_id, at=at, reason=reason)
        key = next((event.key for event in memory.changes(tombstone - 1, max_events=1)), None)
        current = memory.get(key) if key else None
    if as_json:
        print(to_json({"id": tombstone, "current": current}))
    else:
        say(f"retracted #{card_id}", f"; now current: {current}" if current else "")


def forget(
    key: Annotated[str, typer.Argument(help="The fact's key.")],
    at: At = None,
    reason: Reason = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """End a fact. Reads of the past still show it."""
    with memdb.connect(url, embedder=None) as db:
        ended = db.scope(scope).get(key, as_of=at)
        tombstone = db.scope(scope).forget(key, at=at, reason=reason)
    if as_json:
        print(to_json({"id": tombstone, "ended": ended}))
    else:
        say(f"forgot {ended}" if ended else (f"forgot {key}, though no card held under that key", "yellow"))


def erase(
    card: Annotated[list[int] | None, typer.Option(help="Erase this card. Can be repeated.")] = None,
    key: Annotated[str | None, typer.Option(help="Erase every version of this fact.")] = None,
    thread: Annotated[str | None, typer.Option(help="Erase this conversation.")] = None,
    text: Annotated[str | None, typer.Option(help="Show every card that holds these words, and erase those.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase the whole scope.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Remove content from all time, for good."""
    if sum(choice is not None for choice in (card or None, key, thread, text)) + everything != 1:
        raise typer.BadParameter("give exactly one of --card, --key, --thread, --text and --all")

    def confirm(what: str) -> None:
        if not yes:
            typer.confirm(f"Erase {what} in scope {scope!r}? It cannot be undone", abort=True, err=True)

    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope)
        if card:
            confirm(f"card {', '.join(map(str, card))}")
            erased = memory.erase_cards(card)
        elif key is not None:
            confirm(f"every version of {key!r}")
            erased = memory.erase_key(key)
        elif thread is not None:
            confirm(f"the thread {thread!r}")
            erased = memory.erase_thread(thread)
        elif text is not None:
            shown = memory.find_text(text)
            for holder in shown:
                note(str(holder))
            if shown:
                confirm("the cards above, and what derives from them,")
            erased = memory.erase_cards(shown)
        else:
            confirm("every card")
            erased = memory.erase_scope()
    print(to_json({"erased": erased}) if as_json else f"cards erased: {erased}")
