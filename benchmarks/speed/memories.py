"""memdb, LangGraph's store and mem0 behind one interface, each set up as its own manual says."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeAlias

import numpy as np
from psycopg.conninfo import make_conninfo

import memdb
from benchmarks import harness
from benchmarks.speed.vectors import K, Vectors, exact_nearest, unit

Turn: TypeAlias = dict[str, Any]


def spoken(turn: Turn) -> str:
    """The text that memdb makes of a turn, which the peers get too."""
    return f"{turn['speaker']}: {turn['text']}"


class Precomputed:
    """An embedder that only looks up: arrays for memdb, and the lists that its peers expect."""

    def __init__(self, texts: list[str]) -> None:
        model = harness.CachedEmbedder()
        self.name, self.dimensions = model.name, model.dimensions
        self._arrays = dict(zip(texts, model.embed_documents(texts), strict=True))
        self._lists: dict[str, list[float]] = {text.strip(): array.tolist() for text, array in self._arrays.items()}

    def embed_documents(self, texts: list[str]) -> list[Vectors]:
        return [self._arrays[text] for text in texts]

    def embed_query(self, text: str) -> Vectors:
        return self._arrays[text]

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        """mem0's interface. It strips a query first."""
        return self._lists[text.strip()]


class Memory(Protocol):
    """Searches answer with positions: a scope's turns are numbered in the order written."""

    def write(self, scope: str, turns: Sequence[Turn]) -> None: ...

    def search(self, scope: str, question: str) -> list[int]: ...

    def exact_search(self, scope: str, question: str) -> list[int]: ...


class Positions:
    """Numbers each scope's turns, and finds them again by the ids that a store gave them."""

    def __init__(self) -> None:
        self._scopes: dict[str, dict[object, int]] = {}

    def add(self, scope: str, ids: Sequence[object]) -> None:
        positions = self._scopes.setdefault(scope, {})
        positions.update({id_: position for position, id_ in enumerate(ids, len(positions))})

    def of(self, scope: str, ids: Sequence[object]) -> list[int]:
        return [self._scopes[scope][id_] for id_ in ids]


class Memdb:
    def __init__(self, db: memdb.Database) -> None:
        self._db, self._positions = db, Positions()

    @classmethod
    @contextmanager
    def open(cls, address: str, embedder: Precomputed) -> Iterator[Memory]:
        with memdb.connect(address, embedder=embedder) as db:
            db.migrate()
            yield cls(db)

    def write(self, scope: str, turns: Sequence[Turn]) -> None:
        self._positions.add(scope, [card.id for card in self._db.scope(scope).add_messages("conversation", turns)])

    def search(self, scope: str, question: str, exact_scan: bool = False) -> list[int]:
        # The candidates are the hits before the decision to abstain, which the peers do not make.
        hits = self._db.scope(scope).recall(question, k=K, exact_scan=exact_scan).candidates
        return self._positions.of(scope, [hit.id for hit in hits])

    def exact_search(self, scope: str, question: str) -> list[int]:
        return self.search(scope, question, exact_scan=True)


class LangGraph:
    def __init__(self, store: Any, embedder: Precomputed) -> None:
        from langgraph.store.base import PutOp

        self._store, self._embedder, self._put = store, embedder, PutOp
        self._texts: dict[str, list[str]] = {}

    @classmethod
    @contextmanager
    def open(cls, address: str, embedder: Precomputed) -> Iterator[Memory]:
        from langgraph.store.postgres import PostgresStore

        def embed(texts: Sequence[str]) -> list[list[float]]:
            return [embedder.embed(text) for text in texts]

        index = {"dims": embedder.dimensions, "embed": embed, "fields": ["text"]}
        with PostgresStore.from_conn_string(address, index=index) as store:
            store.setup()
            yield cls(store, embedder)

    def write(self, scope: str, turns: Sequence[Turn]) -> None:
        known, texts = self._texts.setdefault(scope, []), [spoken(turn) for turn in turns]
        # Its `put` is a batch of one.
        self._store.batch([self._put((scope,), str(n), {"text": text}) for n, text in enumerate(texts, len(known))])
        known += texts

    def search(self, scope: str, question: str) -> list[int]:
        return [int(item.key) for item in self._store.search((scope,), query=question, limit=K)]

    def exact_search(self, scope: str, question: str) -> list[int]:
        turns = unit(np.stack(self._embedder.embed_documents(self._texts[scope])))
        return list(exact_nearest(self._embedder.embed_query(question)[None], [turns])[0])


class Mem0:
    def __init__(self, memory: Any, without_indexes: Any) -> None:
        self._memory, self._without_indexes, self._positions = memory, without_indexes, Positions()

    @classmethod
    @contextmanager
    def open(cls, address: str, embedder: Precomputed) -> Iterator[Memory]:
        scanning = make_conninfo(address, options="-c enable_indexscan=off")
        with _mem0(address, embedder) as memory, _mem0(scanning, embedder) as without_indexes:
            yield cls(memory, without_indexes)

    def write(self, scope: str, turns: Sequence[Turn]) -> None:
        messages = [{"role": "user", "content": spoken(turn)} for turn in turns]
        added = self._memory.add(messages, user_id=scope, infer=False)
        self._positions.add(scope, [result["id"] for result in added["results"]])

    def search(self, scope: str, question: str) -> list[int]:
        return self._ask(self._memory, scope, question)

    def exact_search(self, scope: str, question: str) -> list[int]:
        return self._ask(self._without_indexes, scope, question)

    def _ask(self, memory: Any, scope: str, question: str) -> list[int]:
        found = memory.search(question, filters={"user_id": scope}, top_k=K)
        return self._positions.of(scope, [result["id"] for result in found["results"]])


@contextmanager
def _mem0(address: str, embedder: Precomputed) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)  # It reads both on import.
        import mem0

        # It insists on clients for a language model and an embedder. Neither is ever called.
        unused = {"provider": "openai", "config": {"api_key": "unused"}}
        pgvector = {"connection_string": address, "embedding_model_dims": embedder.dimensions, "hnsw": True}
        config = {
            "vector_store": {"provider": "pgvector", "config": pgvector},
            "llm": unused,
            "embedder": unused,
            "history_db_path": f"{folder}/history.db",
        }
        with closing(mem0.Memory.from_config(config)) as memory, closing(memory.vector_store.connection_pool):
            memory.embedding_model = embedder
            yield memory
