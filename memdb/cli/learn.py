"""Commands that learn from conversation, and give back what a model should know."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import memdb
from memdb.cli.options import AsOf, Json, MaxEventId, ScopeName, Url
from memdb.cli.output import note, progress_bar, show_cards, show_learned, to_json
from memdb.results.display import printable, shortened

Thread = Annotated[str | None, typer.Option(help="The conversation. Default: `chat` for new messages, else all.")]
Speakers = Annotated[
    list[str] | None, typer.Option("--speaker", help="Whose turns teach. Can be repeated. Default: every person's.")
]
MessagesFile = Annotated[
    str | None,
    typer.Option("--file", "-f", help="A JSON list of messages, as a chat API takes them, or - for standard input."),
]


def learn(
    text: Annotated[str | None, typer.Argument(help="What the user said. Without it, unread turns are read.")] = None,
    file: MessagesFile = None,
    thread: Thread = None,
    at: Annotated[
        str | None, typer.Option(help="When the text was said, as an ISO date or time. Default: now.")
    ] = None,
    extractor: Annotated[
        str | None,
        typer.Option(help="Who reads: local, or http://host/v1#model. Default: $MEMDB_EXTRACTOR, else local."),
    ] = None,
    speaker: Speakers = None,
    again: Annotated[bool, typer.Option("--again", help="Also read what another extractor has read.")] = False,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Store turns of a conversation, and learn the lasting facts in them."""
    if text is not None and file is not None:
        raise typer.BadParameter("give a text or a file, not both", param_hint="--file")
    if text is None and at is not None:
        raise typer.BadParameter("it goes with a text; in a file, each message has its own `at`", param_hint="--at")
    messages = _messages(file) if text is None else [{"role": "user", "content": text, "at": at}]
    with memdb.connect(url) as db, progress_bar() as bar:
        task = bar.add_task("Reading turns", total=None)
        learned = db.scope(scope).learn(
            messages,
            thread=thread,
            extractor=extractor,
            speakers=speaker or None,
            again=again,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    _show(learned, as_json)


def lesson(
    file: MessagesFile = None,
    thread: Thread = None,
    speaker: Speakers = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Print a prompt with the oldest unread turns, for a model of your own. `submit` takes its reply."""
    messages = _messages(file)
    with memdb.connect(url) as db:
        unread = db.scope(scope).lesson(messages, thread=thread, speakers=speaker or None)
    if unread is None:
        print("null") if as_json else note("Every turn has been read.")
    elif as_json:
        shown = {name: getattr(unread, name) for name in ("turns", "earlier", "known", "prompt", "schema")}
        print(to_json(shown))
    else:
        _print_lines(unread.prompt)
        note(f"Then: memdb submit REPLY_FILE {' '.join(str(turn.id) for turn in unread.turns)}")


def submit(
    reply: Annotated[str, typer.Argument(help="The model's reply, or - for standard input.")],
    turns: Annotated[list[int], typer.Argument(help="The ids of the lesson's turns.")],
    speaker: Speakers = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Check and write the facts that your own model found in a lesson."""
    try:
        text = _read(reply).decode("utf-8-sig")
    except UnicodeError:
        raise memdb.InvalidInputError("the reply is not UTF-8 text", "Save it as UTF-8.") from None
    with memdb.connect(url) as db:
        learned = db.scope(scope).submit(turns, text, speakers=speaker or None)
    _show(learned, as_json)


def profile(
    k: Annotated[int, typer.Option("--k", "-k", help="How many cards.")] = 100,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """List what should always be in mind: standing instructions, constraints, then the rest by importance."""
    with memdb.connect(url, embedder=None) as db:
        cards = db.scope(scope).profile(as_of=as_of, max_event_id=max_event_id, k=k)
    show_cards(cards, as_json, "The profile is empty.")


def context(
    text: Annotated[str, typer.Argument(help="What the user has just said.")],
    max_tokens: Annotated[int, typer.Option(help="The budget.")] = 800,
    as_of: AsOf = None,
    max_event_id: MaxEventId = None,
    scope: ScopeName = "default",
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Print the profile and what bears on a text, for a prompt."""
    with memdb.connect(url) as db:
        block = db.scope(scope).context(text, max_tokens, as_of=as_of, max_event_id=max_event_id)
    print(to_json(block)) if as_json else _print_lines(block)


def _read(file: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except (OSError, ValueError) as error:
        raise memdb.InvalidInputError(f"cannot read {shortened(file)!r}: {shortened(str(error), 200)}") from None


def _messages(file: str | None) -> Any:
    if file is None:
        return None
    content = _read(file)
    try:
        messages = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise memdb.InvalidInputError(
            f"the file is not JSON: {error}", "For other formats, run `memdb import --learn`."
        ) from None
    return messages.get("messages", messages) if isinstance(messages, dict) else messages or []


def _show(learned: memdb.Learned, as_json: bool) -> None:
    print(to_json(learned)) if as_json else show_learned(learned)


def _print_lines(text: str) -> None:
    for line in text.splitlines():
        print(printable(line))
