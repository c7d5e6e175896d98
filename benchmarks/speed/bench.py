"""What the parts of one run share."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.speed.databases import Databases
from benchmarks.speed.loading import Store, imported_store
from benchmarks.speed.synthetic import VERSIONS, Facts


@dataclass
class Bench:
    databases: Databases
    data: Path
    cards: int
    queries: int
    conversations: int
    seconds: int
    rounds: int
    plots: Path | None

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.cards // VERSIONS)

    @cached_property
    def store(self) -> Store:
        """Every version of `facts`, loaded for the first part that asks. Parts that write take a copy."""
        return imported_store(self.databases, f"large_{self.cards}", self.facts.history())
