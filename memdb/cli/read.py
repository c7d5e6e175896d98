"""Commands that ask the memory."""

from dataclasses import replace
from typing import Annotated, Any

import typer

import memdb
from memdb.cli.options import (
    AsOf,
    Json,
    JudgeSetting,
    K,
    MaxEventId,
    Rerank,
    ScopeName,
    Threshold,
    Url,
    Window,
    judge_from,
    parsed_json,
)
from memdb.cli.output import say, show_explanation, show_history, show_recall, show_verdict, to_json

ABSTAINED = 3


def recall(
    query: Annotated[str, typer.Argument(help="A question, some words or an identifier.")],
    k: K = 10,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    threshold: Threshold = None,
    channel: Annotated[list[str] | None, typer.Option(help="Only vector, text or substring. Can be repeated.")] = None,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind. Can be repeated.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only cards with this tag. Can be repeated.")] = None,
    metadata: Annotated[str | None, typer.Option(help="Only cards whose metadata contains this JSON.")] = None,
    since: Annotated[str | None, typer.Option(help="Only cards valid from this time or later.")] = None,
    before: Annotated[str | None, typer.Option(help="Only cards valid from before this time.")] = None,
    read_time: Annotated[bool, typer.Option(help="Understand a time named in the question.")] = True,
    expand: Annotated[float, typer.Option(help="Move the query's vector this far toward its best hits.")] = 0,
    prefer_valence: Annotated[float, typer.Option(help="How much past outcomes count, from 0 to 1.")] = 0,
    window: Window = None,
    links: Annotated[bool, typer.Option("--links", help="Add the cards linked to the answers.")] = False,
    rerank: Rerank = False,
    judge: JudgeSetting = None,
    time_order: Annotated[bool, typer.Option("--time-order", help="Show the hits oldest first.")] = False,
    context: Annotated[int | None, typer.Option(help="Print them for a prompt, in this many tokens.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each channel's ranks and the evidence.")] = False,
    why_not: Annotated[int | None, typer.Option(help="Say why this card is not among the hits.")] = None,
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
        "read_time": read_time,
        "expand": expand,
        "prefer_valence": prefer_valence,
        "threshold": threshold,
    }
    if why_not is not None and (rerank or judge):
        raise typer.BadParameter("it explains search, without --rerank or --judge", param_hint="--why-not")
    with memdb.connect(url) as db:
        if why_not is not None:
            cause = db.scope(scope).why_not(why_not, query, **options)
            print(to_json(cause) if as_json else cause)
            return
        result = db.scope(scope).recall(
            query, window=window, links=links, rerank=rerank, judge=judge_from(judge), **options
        )
    if time_order:
        passages = sorted(result.passages, key=lambda cards: (cards[0].valid_from, cards[0].id))
        result = replace(result, hits=result.in_time_order(), passages=passages)
    if as_json:
        shown = {name: value for name, value in vars(result).items() if explain or name != "candidates"}
        print(to_json({"abstained": result.abstained, "is_unsure": result.is_unsure, **shown}))
    elif context is not None:
        for line in result.context(context).split("\n"):
            say(line)
    else:
        show_recall(result)
        if explain:
            show_explanation(result)
    if result.abstained:
        raise typer.Exit(ABSTAINED)


def sift(
    criterion: Annotated[str, typer.Argument(help="A condition in words.")],
    judge: JudgeSetting = None,
    as_of: AsOf = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Have a judge read every card, and list those that meet a condition."""
    if not (panel := judge_from(judge)):
        raise typer.BadParameter("name a judge", param_hint="--judge")
    with memdb.connect(url, embedder=None) as db:
        verdict = db.scope(scope).sift(criterion, judge=panel, as_of=as_of)
    if as_json:
        print(to_json(verdict))
        return
    for card in verdict.accepted:
        say(str(card))
    show_verdict(verdict)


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
