"""What every benchmark needs: arguments, a scratch database, remembered vectors and a table."""

import argparse
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psycopg
from numpy.typing import NDArray
from platformdirs import user_cache_path
from psycopg.conninfo import make_conninfo

import memdb
from memdb.embedders import DEFAULT_MODEL
from memdb.server import EmbeddedServer


def parser(description: str | None, data: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    if data:
        parser.add_argument("data", type=Path, help="the folder with a subfolder for each data set")
    parser.add_argument("--url", help="a role that may create databases with pgvector; default: the embedded server")
    return parser


class CachedEmbedder:
    """A model that needs no prefixes, with its vectors kept on disk, so that a second run takes seconds."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = memdb.LocalEmbedder(model)
        self.name, self.dimensions = self._model.name, self._model.dimensions
        file = user_cache_path("memdb", ensure_exists=True) / f"benchmark-vectors-{self.name.replace('/', '--')}.sqlite"
        self._cache = sqlite3.connect(file, timeout=60)
        self._cache.execute("create table if not exists vectors (text text primary key, vector blob)")

    def embed_documents(self, texts: list[str]) -> list[NDArray[np.float32]]:
        lookup = "select vector from vectors where text = ?"
        if new := [text for text in set(texts) if not self._cache.execute(lookup, [text]).fetchone()]:
            rows = zip(new, map(bytes, self._model.embed_documents(new)), strict=True)
            with self._cache:
                self._cache.executemany("insert or ignore into vectors values (?, ?)", rows)
        return [np.frombuffer(self._cache.execute(lookup, [text]).fetchone()[0], np.float32) for text in texts]

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self.embed_documents([text])[0]


@contextmanager
def scratch_database(url: str | None) -> Iterator[str]:
    """The address of a new database with memdb in it, dropped afterwards."""
    server, name = url or EmbeddedServer().start(), f"memdb_benchmark_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"create database {name}")
        try:
            address = make_conninfo(server, dbname=name)
            with memdb.connect(address, embedder=None) as db:
                db.migrate()
            yield address
        finally:
            admin.execute(f"drop database {name}")


@contextmanager
def scratch_store(url: str | None, reinforce: bool = True, model: str = DEFAULT_MODEL) -> Iterator[memdb.Database]:
    embedder = CachedEmbedder(model)
    with scratch_database(url) as address, memdb.connect(address, embedder=embedder, reinforce=reinforce) as db:
        yield db


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Markdown, a row at a time as they are measured."""
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        cells = ("" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
