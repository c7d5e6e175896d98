"""Commands for links between facts."""

from typing import Annotated, Any

import typer

import memdb
from memdb._references import ambiguity, id_in, marked_key
from memdb.cli.options import AsOf, At, Json, MaxEventId, ScopeName, Url
from memdb.cli.output import console, note, say, styled, to_json
from memdb.results import Card, Link
from memdb.results.display import printable, shortened

Fact = Annotated[str, typer.Argument(help="A card's id, or a fact's key. If it could be both, write key:2024.")]


def link(
    fact: Fact,
    to: Fact,
    type_: Annotated[
        str, typer.Option("--type", help="related_to, depends_on, conflicts, achieves, or your own.")
    ] = "related_to",
    weight: Annotated[float, typer.Option(help="From 0 to 1.")] = 1,
    at: At = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Link one fact to another. The link follows both to their later versions."""
    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope)
        ends = card_id(memory, fact), card_id(memory, to)
        event = memory.link(*ends, type=type_, weight=weight, at=at)
    print(to_json({"id": event}) if as_json else printable(f"#{ends[0]} {type_} #{ends[1]}"))


def unlink(
    fact: Fact,
    to: Fact,
    type_: Annotated[str | None, typer.Option("--type", help="Only links of this type. Default: all.")] = None,
    at: At = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Remove the links between two facts, an automatic one too."""
    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope)
        ends = card_id(memory, fact), card_id(memory, to)
        event = memory.unlink(*ends, type=type_, at=at)
    print(to_json({"id": event}) if as_json else f"unlinked #{ends[0]} and #{ends[1]}")


def graph(
    fact: Fact,
    depth: Annotated[int, typer.Option(help="How many steps to walk.")] = 2,
    type_: Annotated[list[str] | None, typer.Option("--type", help="Only this type. Can be repeated.")] = None,
    k: Annotated[int, typer.Option("--k", "-k", help="How many links at most.")] = 100,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a Mermaid flowchart.")] = False,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Walk the links around a fact, and draw them as a tree."""
    with memdb.connect(url, embedder=None) as db:
        memory = db.scope(scope).pinned(max_event_id, as_of)
        links = memory.graph(card_id(memory, fact), depth=depth, types=type_, k=k)
        roots = memory._scoped.cards(memory._scoped.reader(), [link.from_id for link in links[:1]])
    if as_json:
        print(to_json(links))
    elif mermaid:
        print(flowchart(roots, links))
    elif roots:
        _show_tree(roots[0], links)
    else:
        say(f"{fact} has no links, or does not hold")


def card_id(memory: memdb.Scope, fact: str) -> int:
    if isinstance(named := id_or_key(memory, fact), int):
        return named
    if card := memory.get(named):
        return card.id
    raise memdb.NotFoundError(f"no card holds under the key {fact!r}", "Give a key that holds, or a card's id.")


def id_or_key(memory: memdb.Scope, fact: str) -> int | str:
    if key := marked_key(fact):
        return fact if memory.get(fact) else key
    if (number := id_in(fact)) is None:
        return fact
    if memory.get(fact):
        events = memory.changes(max(number - 1, 0), max_events=1)
        if (number, "card") not in [(event.id, event.type) for event in events]:
            return fact
        note(ambiguity(fact))
    return number


def parsed_link(memory: memdb.Scope, option: str) -> dict[str, Any]:
    """`12`, `a/key` or `depends_on=a/key`."""
    type_, equals, fact = option.partition("=")
    return {"to": id_or_key(memory, fact), "type": type_} if equals else {"to": id_or_key(memory, option)}


def flowchart(roots: list[Card], links: list[Link]) -> str:
    def label(text: str) -> str:  # As character codes, so that stored text cannot be Mermaid, Markdown or HTML.
        return "".join(c if c.isalnum() or c in " ,.?!/'_-" else f"#{ord(c)};" for c in printable(shortened(text)))

    cards = dict.fromkeys([*roots, *(link.card for link in links)])
    lines = [f'n{card.id}["{label(card.text)}"]' for card in cards]
    for link in links:
        start, end = (link.from_id, link.card.id) if link.is_outgoing else (link.card.id, link.from_id)
        lines.append(f'n{start} {"-.->" if link.is_automatic else "-->"}|"{label(link.type)}"| n{end}')
    return "\n    ".join(["flowchart LR", *lines])


def _show_tree(root: Card, links: list[Link]) -> None:
    from rich.tree import Tree

    branches = {root.id: Tree(styled((str(root), "bold")))}
    for link in links:
        arrow = f"{link.type} →" if link.is_outgoing else f"← {link.type}"
        weight = "" if link.weight == 1 else f" {link.weight:.2f}"
        shown = f"#{link.card.id}, as above" if link.card.id in branches else str(link.card)
        branch = branches[link.from_id].add(
            styled((arrow + weight, "dim" if link.is_automatic else "cyan"), f" {shown}")
        )
        branches.setdefault(link.card.id, branch)
    console.print(branches[root.id])
