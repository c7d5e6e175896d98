"""A script: one client, at work until it is killed. No write has an idempotency key, so a blind retry shows."""

import itertools
import logging
import os
import random
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import memdb
from memdb.soak.diary import Diary

SCOPES = ("north", "south")


def write(db: memdb.Database, diary: Diary) -> None:
    mine: list[memdb.Remembered] = []
    while True:
        name = uuid.uuid4().hex
        act = random.choice(["one", "one", "batch", "both scopes", "retract" if mine else "one", "forget"])
        size = {"batch": random.randint(2, 20), "both scopes": 2}.get(act, 1)
        diary.note("tried", name, size)
        try:
            diary.note("acknowledged", name, _act(db, act, name, size, mine))
        except memdb.UnknownFateError:
            diary.note("unknown", name)
        except memdb.ConnectionFailedError:
            diary.note("refused", name)


def _act(db: memdb.Database, act: str, name: str, size: int, mine: list[memdb.Remembered]) -> list[tuple[str, int]]:
    """Returns the scope and id of each event. They all carry the write's name."""
    mem = db.scope(random.choice(SCOPES))
    if act == "forget":
        return [(mem.name, mem.forget(_key(), reason=name))]
    if act == "retract":
        card = random.choice(mine)
        return [(card.scope, db.scope(card.scope).retract(card.id, reason=name))]
    if act == "both scopes":
        with db.transaction() as together:
            cards = [together.scope(scope).remember(**_card(name, 0)) for scope in SCOPES]
    else:
        cards = mem.remember_many(_card(name, to_come) for to_come in reversed(range(size)))
    mine += cards
    return [(card.scope, card.id) for card in cards]


def _card(name: str, to_come: int) -> dict[str, Any]:
    return {
        "text": f"заметка word{random.randrange(50)} word{random.randrange(50)}",
        "key": random.choice([None, _key()]),
        "valid_from": random.choice([None, f"{random.randint(2000, 2020)}-01-01"]),
        "embedding": [random.gauss(0, 1) for _ in range(8)],
        "metadata": {"write": name, "to_come": to_come},
    }


def _key() -> str:
    return f"key{random.randrange(40)}"


def follow(db: memdb.Database, diary: Diary) -> None:
    after = dict.fromkeys(SCOPES, 0) | {scope: ids[-1] for scope, ids in diary.entries("followed")}
    for scope in itertools.cycle(SCOPES):
        with suppress(memdb.ConnectionFailedError):
            if ids := [event.id for event in db.scope(scope).changes(after[scope], max_events=200)]:
                diary.note("followed", scope, ids)
                after[scope] = ids[-1]
        time.sleep(0.01)


def read(db: memdb.Database, diary: Diary) -> None:
    """Notes each answer with its pin, to be asked again at the end."""
    for scope in itertools.cycle(SCOPES):
        with suppress(memdb.ConnectionFailedError):
            if head := db.scope(scope).head():
                query = f"word{random.randrange(50)}"
                diary.note("read", scope, head, query, answer(db, scope, head, query))
        time.sleep(0.05)


def answer(db: memdb.Database, scope: str, pin: int, query: str) -> list[int]:
    hits = db.scope(scope).search(query, embedding=[1.0] * 8, exact_scan=True, max_event_id=pin)
    return [hit.id for hit in hits]


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    role, url, folder = sys.argv[1:]
    logging.disable()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        with suppress(memdb.ConnectionFailedError), memdb.connect(url, embedder=None, pool_size=1) as database:
            {"writer": write, "follower": follow, "reader": read}[role](database, Diary(Path(folder), role))
        time.sleep(0.05)
