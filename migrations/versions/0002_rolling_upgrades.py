"""Plainer private names, and what lets clients work through an upgrade."""

from collections.abc import Callable
from pathlib import Path

from memdb.schema.install import REQUEST_REBUILD

revision = "0002"
down_revision = "0001"

PARTS = ("names", "upgrades", "client_types", "words", "time", "ranking", "learning", "serving", "speed", "postings")


def upgrade(execute: Callable[[str], None]) -> None:
    for part in PARTS:
        execute((Path(__file__).with_name(revision) / f"{part}.sql").read_text(encoding="utf-8"))
    execute(REQUEST_REBUILD)
