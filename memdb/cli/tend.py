"""Commands that tend a memory: insights, strength, outcomes and their settings."""

import os
from typing import Annotated, Any

import typer

import memdb
from memdb.cli.links import Fact, card_id
from memdb.cli.options import AsOf, At, Json, MaxEventId, ScopeName, Url, parsed_json
from memdb.cli.output import say, to_json
from memdb.models.endpoint import split_address
from memdb.results.display import moment

About = Annotated[str | None, typer.Argument(help="What was done, in words.")]
AboutCard = Annotated[str | None, typer.Option("--card", help="Or a card's id, or a fact's key.")]


def consolidate(
    facts: Annotated[list[str] | None, typer.Argument(help="Ids of cards, or keys of facts.")] = None,
    goal: Annotated[str | None, typer.Option(help="Close this goal: fold it with the cards that achieve it.")] = None,
    summary: Annotated[str | None, typer.Option(help="The insight's text. Default: the cards' own sentences.")] = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Fold cards into one insight. Retract the insight to undo that."""
    if not facts and goal is None:
        raise typer.BadParameter("name some cards, or a --goal")
    with memdb.connect(url, embedder=None if summary is None else "default") as db:
        memory = db.scope(scope)
        insight = memory.consolidate(
            [card_id(memory, fact) for fact in facts or []],
            goal=None if goal is None else card_id(memory, goal),
            summary=summary,
        )
    if as_json:
        print(to_json(insight))
    else:
        _show_insight(f"#{insight.id} folds", insight.sources, insight.text)


def sleep(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the clusters, and write nothing.")] = False,
    summarizer: Annotated[str | None, typer.Option(help="A chat model to word them: http://host/v1#model.")] = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Fold each cluster of recent, similar cards into an insight."""
    model = None
    if summarizer:
        address, name = split_address(summarizer)
        model = memdb.ChatSummarizer(name, address, api_key=os.environ.get("MEMDB_SUMMARIZER_API_KEY"))
    with memdb.connect(url, embedder="default" if model else None) as db:
        clusters = db.scope(scope).sleep(dry_run=dry_run, summarizer=model)
    if as_json:
        print(to_json(clusters))
        return
    for cluster in clusters:
        _show_insight("would fold" if dry_run else f"#{cluster.insight_id} folds", cluster.card_ids, cluster.summary)
    if not clusters:
        say("nothing to fold")


def status(
    fact: Fact,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Show a card's state, strength and uses."""
    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope).pinned(max_event_id, as_of)
        found = memory.status(card_id(memory, fact))
    folded = f" in #{found.insight_id}" if found.insight_id else ""
    last = f", last at {moment(found.last_used_at)}" if found.last_used_at else ""
    line = f"#{found.card_id} {found.state}{folded}; strength {found.strength:.2f}; uses: {found.uses}{last}"
    print(to_json(found) if as_json else line)


def feedback(
    reward: Annotated[float, typer.Option(help="From -1, for a failure, to 1, for a success.")],
    text: About = None,
    card: AboutCard = None,
    at: At = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Record how something turned out."""
    with memdb.connect(url, embedder="default" if text else None) as db:
        event = db.scope(scope).feedback(_about(db.scope(scope), text, card), reward, at=at)
    print(to_json({"id": event}) if as_json else f"recorded as #{event}")


def valence(
    text: About = None,
    card: AboutCard = None,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Say how things like this have turned out."""
    with memdb.connect(url, embedder="default" if text else None) as db:
        memory = db.scope(scope).pinned(max_event_id, as_of)
        felt = memory.valence(_about(memory, text, card))
    print(to_json(felt) if as_json else f"valence {felt.valence:+.2f}, confidence {felt.confidence:.2f}")


def configure(
    settings: Annotated[list[str] | None, typer.Argument(help="As in half_life_days=30. null restores one.")] = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Change a scope's settings, and show them all."""
    pairs = [setting.partition("=") for setting in settings or []]
    changes = {name: _setting(name, value) for name, _, value in pairs}
    with memdb.connect(url, embedder=None) as db:
        if changes:
            db.scope(scope).configure(**changes)
        current = dict(sorted(db.scope(scope).settings().items()))
    print(to_json(current) if as_json else "\n".join(f"{name}={to_json(value)}" for name, value in current.items()))


def _setting(name: str, value: str) -> Any:
    """A time zone's name needs no JSON quotes."""
    return value.strip('"') if name == "timezone" and value != "null" else parsed_json(name, value)


def _about(memory: memdb.Scope, text: str | None, card: str | None) -> str | int:
    if text is not None and card is None:
        return text
    if card is not None and text is None:
        return card_id(memory, card)
    raise typer.BadParameter("give either a text or --card")


def _show_insight(title: str, card_ids: list[int], text: str) -> None:
    say((title, "green"), " ", ", ".join(f"#{card_id}" for card_id in card_ids))
    for line in text.splitlines():
        say(f"  {line}")
