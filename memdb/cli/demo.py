"""A short story that shows what memdb is for."""

import time
import uuid
from contextlib import suppress

import memdb
from memdb.cli.options import Url
from memdb.cli.output import console, say, show_history, show_recall, show_written
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.pin import Pin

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


def demo(url: Url = None) -> None:
    """See in a minute what memdb does. It leaves nothing behind."""
    with memdb.connect(url) as db, suppress(_StoryOver), db.transaction() as rehearsal:
        _tell(memdb.Scope(ScopedStore(rehearsal._store, f"demo-{uuid.uuid4()}", Pin())))
        raise _StoryOver
    _chapter("Your turn")
    say('  memdb remember "Anna lives in Lisbon" --key anna/city')
    say('  memdb recall "Where does Anna live?"')


class _StoryOver(Exception):
    """Rolls the story back, so that it does not even fix the store's choice of model."""


def _tell(memory: memdb.Scope) -> None:
    def ask(question: str, as_of: str | None = None) -> None:
        _command(f'recall "{question}"' + (f" --as-of {as_of}" if as_of else ""))
        show_recall(memory.recall(question, as_of=as_of, k=1))

    def write(text: str, valid_from: str) -> memdb.Card:
        _command(f'remember "{text}" --key ivan/job --valid-from {valid_from}')
        card = memory.remember(text, key="ivan/job", valid_from=valid_from)
        show_written(card)
        return card

    memory.remember_many({"text": note} for note in NOTES)

    _chapter("1. A fact changes: Ivan is an engineer, then a team lead, then a director")
    for valid_from, text in JOBS.items():
        write(text, valid_from)

    _chapter("2. Only the version that holds comes back, now or at any date")
    ask("Кем работает Иван?")
    ask("Кем работает Иван?", as_of="2020-01-01")
    ask("Кем работал Иван в 2022 году?")

    _chapter("3. A mistake is taken back, and the version before it returns")
    mistake = write("Иван работает космонавтом", "2025-04-01")
    _command(f'retract {mistake.id} --reason "an April Fools\' joke"')
    memory.retract(mistake.id, reason="an April Fools' joke")
    ask("Кем работает Иван?")
    _command("history ivan/job")
    current = memory.get("ivan/job")
    show_history(memory.history("ivan/job"), current.id if current else None)

    _chapter("4. An identifier is found exactly, even inside a path, and not mistaken for a CT scanner")
    ask("Where do we use ct_eq?")

    _chapter("5. It does not guess: nothing is known about Pyotr, or about a passport")
    ask("Кем работает Пётр?")
    ask("What is my passport number?")


def _chapter(title: str) -> None:
    if console.is_terminal:
        time.sleep(2)  # time to read the one before
    console.print()
    say((title, "bold blue"))


def _command(line: str) -> None:
    say(("$ memdb ", "dim"), line)
