"""The journal, the tables derived from it, and the public types."""

from collections.abc import Callable
from pathlib import Path

revision = "0001"
down_revision = None


def upgrade(execute: Callable[[str], None]) -> None:
    for part in ("journal", "derived", "types", "search_types", "tending", "access", "upkeep_types"):
        execute((Path(__file__).with_name(revision) / f"{part}.sql").read_text(encoding="utf-8"))
