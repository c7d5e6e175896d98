"""A short story that shows what memdb is for."""

import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

import memdb
from memdb.cli import demo_scope
from memdb.cli.options import Url
from memdb.cli.output import console, say, show_history, show_learned, show_recall, show_written
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.pin import Pin

CHAT = [  # each with how many days ago it was said
    (500, "Any ideas for dinner? I live in Porto, so fish is easy. I'm allergic to sesame."),
    (200, "If I lived in Tokyo, I would eat sushi every day"),
    (0, "Sorry, it's been a mad week. We moved to Lisbon. Where do I get curtains?"),
]
JOBS = {
    "2019-03-01": "Иван работает инженером",
    "2021-09-15": "Иван работает тимлидом",
    "2024-06-01": "Иван работает директором",
}
NOTES = [
    "Tokens are compared in constant time in src/crypto/ct_eq.rs",
    "The clinic's CT scanner is serviced every spring",
    "Мария живёт в Казани",
]


def demo(
    url: Url = None,
    keep: Annotated[bool, typer.Option("--keep", help="Instead, fill the scope demo, to look at in the page.")] = False,
) -> None:
    """See in a minute what memdb does. It leaves nothing behind."""
    if keep:
        _fill_demo_scope(url)
        return
    with memdb.connect(url) as db, suppress(_StoryOver), db.transaction() as rehearsal:
        for story in (_tell_of_a_chat, _tell_of_keys):
            story(memdb.Scope(ScopedStore(rehearsal._store, f"demo-{uuid.uuid4()}", Pin())))
        raise _StoryOver
    _chapter("Your turn")
    say('  memdb learn "I work as a nurse, and I am vegetarian"')
    say('  memdb context "Suggest a lunch"')
    _chapter("Or look around a memory in your browser, with the extra `server` installed")
    say("  memdb demo --keep")
    say("  memdb serve --open")


def _fill_demo_scope(url: str | None) -> None:
    with memdb.connect(url) as db, db.transaction() as whole:
        memory = whole.scope(demo_scope.NAME)
        is_empty = not memory.list_cards(k=1).items
        if is_empty:
            demo_scope.fill(memory)
    outcome = "now holds three years of a made-up life" if is_empty else "already holds cards, and is left as it is"
    say(f"The scope {demo_scope.NAME} {outcome}. To look at it:")
    say("  memdb serve --open", " --url …" if url else "")


class _StoryOver(Exception):
    """Rolls the story back, so that it does not even fix the store's choice of model."""


def _tell_of_a_chat(memory: memdb.Scope) -> None:
    _chapter("1. Hand over a chat, and memdb picks out the lasting facts. A daydream is not one")
    for days, text in CHAT:
        day = (datetime.now(UTC) - timedelta(days)).date() if days else None
        _command(f'learn "{text}"' + (f" --at {day}" if day else ""))
        show_learned(memory.learn([{"role": "user", "content": text, "at": day}], extractor="local"))

    _chapter("2. Ask about now, or about then. Each answer has a quote behind it")
    for question in ("Where do I live?", "Where did I live last spring?"):
        _command(f'recall "{question}"')
        show_recall(memory.recall(question, k=1))
    _command("history learned/user/home")
    home = memory.get("learned/user/home")
    show_history(memory.history("learned/user/home"), home.id if home else None)

    _chapter("3. The context for a prompt holds what matters, even if the question shares no word with it")
    _command('context "Suggest a snack" --max-tokens 120')
    for line in memory.context("Suggest a snack", max_tokens=120).splitlines():
        say(line)


def _tell_of_keys(memory: memdb.Scope) -> None:
    def ask(question: str, as_of: str | None = None) -> None:
        _command(f'recall "{question}"' + (f" --as-of {as_of}" if as_of else ""))
        show_recall(memory.recall(question, as_of=as_of, k=1))

    def write(text: str, valid_from: str) -> memdb.Card:
        _command(f'remember "{text}" --key ivan/job --valid-from {valid_from}')
        card = memory.remember(text, key="ivan/job", valid_from=valid_from)
        show_written(card)
        return card

    memory.remember_many({"text": note} for note in NOTES)

    _chapter("4. Programs can give keys: Ivan is an engineer, then a team lead, then a director")
    for valid_from, text in JOBS.items():
        write(text, valid_from)

    _chapter("5. Only the version that holds comes back, now or at any date")
    ask("Кем работает Иван?")
    ask("Кем работает Иван?", as_of="2020-01-01")
    ask("Кем работал Иван в 2022 году?")

    _chapter("6. A mistake is taken back, and the version before it returns")
    mistake = write("Иван работает космонавтом", "2025-04-01")
    _command(f'retract {mistake.id} --reason "an April Fools\' joke"')
    memory.retract(mistake.id, reason="an April Fools' joke")
    ask("Кем работает Иван?")
    _command("history ivan/job")
    current = memory.get("ivan/job")
    show_history(memory.history("ivan/job"), current.id if current else None)

    _chapter("7. An identifier is found exactly, even inside a path, and not mistaken for a CT scanner")
    ask("Where do we use ct_eq?")

    _chapter("8. It does not guess: nothing is known about Pyotr, or about a passport")
    ask("Кем работает Пётр?")
    ask("What is my passport number?")


def _chapter(title: str) -> None:
    if console.is_terminal:
        time.sleep(2)  # time to read the one before
    console.print()
    say((title, "bold blue"))


def _command(line: str) -> None:
    say(("$ memdb ", "dim"), line)
