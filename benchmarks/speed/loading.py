"""Synthetic cards into memdb as a user would load them: from a file, through `memdb import`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass

from benchmarks.speed import peak_memory
from benchmarks.speed.databases import Databases, migrate
from benchmarks.speed.synthetic import Draft

SCOPE = "large"
MEMDB = [sys.executable, "-m", "memdb"]


@dataclass(frozen=True)
class Load:
    cards: int
    seconds: float
    peak_bytes: int | None = None

    def cells(self) -> list[object]:
        peak = self.peak_bytes and round(self.peak_bytes / 1e6)
        return [self.cards, f"{self.seconds:.1f}", round(self.cards / self.seconds), peak]


LOAD_HEADER = ["Cards", "Seconds", "Cards/s", "Client's peak, MB"]


@dataclass(frozen=True)
class Store:
    address: str
    load: Load | None  # None if an earlier run loaded it


def imported_store(databases: Databases, label: str, cards: Iterable[Draft]) -> Store:
    loads: list[Load] = []
    address = databases.filled(label, lambda empty: loads.append(import_cards(empty, cards)))
    if not loads:
        migrate(address)  # A kept store gets today's functions.
    return Store(address, loads[0] if loads else None)


def import_cards(address: str, cards: Iterable[Draft]) -> Load:
    migrate(address)
    # A file rather than a pipe, so that making the cards is not timed.
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        count = sum(file.write(as_line(card)) > 0 for card in cards)
        file.flush()
        command = [sys.executable, peak_memory.__file__, *MEMDB, "import", file.name, "--scope", SCOPE]
        environment = os.environ | {"MEMDB_URL": address, "MEMDB_EMBEDDER": "none"}
        seconds, peak_bytes = subprocess.check_output(command, env=environment).split()
    return Load(count, float(seconds), int(peak_bytes))


def as_line(card: Draft) -> str:
    embedding = card["embedding"].astype(float).round(5).tolist()
    return json.dumps({**card, "valid_from": card["valid_from"].isoformat(), "embedding": embedding}) + "\n"
