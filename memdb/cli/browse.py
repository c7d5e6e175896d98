"""Commands that look through a scope, with no ranking."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

import memdb
from memdb.cli.options import AsOf, Json, MaxEventId, ScopeName, Url, parsed_json
from memdb.cli.output import note, say, show_cards, to_json
from memdb.results.display import moment, shortened

T = TypeVar("T")

Cursor = Annotated[str | None, typer.Option(help="Go on from an earlier page.")]
PageSize = Annotated[int, typer.Option("--k", "-k", help="How many on a page.")]


def get_cards(
    card_ids: Annotated[list[int], typer.Argument(help="The cards' ids.")],
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Show cards by id, whether or not they still hold."""
    with memdb.connect(url, embedder=None) as db:
        cards = db.scope(scope).get_cards(card_ids)
    show_cards(cards, as_json, "They have been erased.")


def find_text(
    text: Annotated[str, typer.Argument(help="Words, a name or a number.")],
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Show every card, of any time, that holds some words."""
    with memdb.connect(url, embedder=None) as db:
        cards = db.scope(scope).find_text(text)
    show_cards(cards, as_json, "No card holds those words.")


def list_cards(
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind. Can be repeated.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only cards with this tag. Can be repeated.")] = None,
    metadata: Annotated[str | None, typer.Option(help="Only cards whose metadata contains this JSON.")] = None,
    key_prefix: Annotated[str | None, typer.Option(help="Only keys that start so.")] = None,
    thread: Annotated[str | None, typer.Option(help="Only this thread.")] = None,
    contains: Annotated[str | None, typer.Option(help="Only cards whose text holds these words.")] = None,
    since: Annotated[str | None, typer.Option(help="Only cards valid from this time or later.")] = None,
    before: Annotated[str | None, typer.Option(help="Only cards valid from before this time.")] = None,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    cursor: Cursor = None,
    k: PageSize = 50,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """List the cards that hold, newest first."""
    with memdb.connect(url, embedder=None) as db:
        page = db.scope(scope).list_cards(
            kinds=kind,
            tags=tag,
            metadata=parsed_json("--metadata", metadata),
            key_prefix=key_prefix,
            thread=thread,
            contains=contains,
            since=since,
            before=before,
            as_of=as_of,
            max_event_id=max_event_id,
            cursor=cursor,
            k=k,
        )
    _show_page(page, as_json, "cards", str)


def list_keys(
    prefix: Annotated[str | None, typer.Option(help="Only keys that start so.")] = None,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    cursor: Cursor = None,
    k: PageSize = 50,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """List the keys, with the most lately changed first."""

    def line(key: memdb.KeySummary) -> str:
        state = f"versions: {key.versions}{'' if key.is_current else ', ended'}"
        return f"{moment(key.valid_from)} [{key.key}] {shortened(key.text)} ({state})"

    with memdb.connect(url, embedder=None) as db:
        page = db.scope(scope).list_keys(prefix=prefix, as_of=as_of, max_event_id=max_event_id, cursor=cursor, k=k)
    _show_page(page, as_json, "keys", line)


def list_threads(
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    cursor: Cursor = None,
    k: PageSize = 50,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """List the conversations, with the most lately continued first."""

    def line(thread: memdb.ThreadSummary) -> str:
        return f"{moment(thread.valid_from)} [{thread.thread}] {shortened(thread.text)} (cards: {thread.cards})"

    with memdb.connect(url, embedder=None) as db:
        page = db.scope(scope).list_threads(as_of=as_of, max_event_id=max_event_id, cursor=cursor, k=k)
    _show_page(page, as_json, "threads", line)


def _show_page(page: memdb.Page[T], as_json: bool, what: str, line: Callable[[T], str]) -> None:
    if as_json:
        print(to_json(page))
        return
    for item in page.items:
        say(line(item))
    if page.cursor:
        note(f"There are more: add --cursor {page.cursor}")
    elif not page.items:
        note(f"There are no such {what}.")
