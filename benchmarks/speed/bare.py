"""The indexes that know nothing of versions: pgvector on a plain table, and FAISS with no database at all."""

import time
from collections.abc import Callable, Iterable

import faiss
from pgvector.psycopg import register_vector

from benchmarks.speed import wire
from benchmarks.speed.loading import Load
from benchmarks.speed.synthetic import Draft
from benchmarks.speed.timing import Search
from benchmarks.speed.vectors import DIMENSIONS, K, Vectors
from benchmarks.speed.view import Questions

M, EF_CONSTRUCTION, EF_SEARCH = 16, 200, 96

_SEARCH = f"select id, text from items order by embedding <=> %b limit {K}"


def load_pgvector(address: str, cards: Iterable[Draft]) -> Load:
    """Binary COPY, then the index. A row's id is its position."""
    rows = [(n, card["key"], card["text"], card["valid_from"], card["embedding"]) for n, card in enumerate(cards)]
    with connect_pgvector(address) as connection:
        connection.execute(f"""
            create table items (
                id bigint primary key, key text, text text, valid_from timestamptz, embedding vector({DIMENSIONS})
            )
        """)
        connection.execute("set maintenance_work_mem = '1GB'")
        # Before 0.8.2, pgvector has a buffer overflow in parallel builds.
        connection.execute("set max_parallel_maintenance_workers = 0")
        started = time.perf_counter()
        with connection.cursor().copy("copy items from stdin (format binary)") as copy:
            copy.set_types(["int8", "text", "text", "timestamptz", "vector"])
            for row in rows:
                copy.write_row(row)
        connection.execute(f"""
            create index on items using hnsw (embedding vector_cosine_ops)
            with (m = {M}, ef_construction = {EF_CONSTRUCTION})
        """)
        return Load(len(rows), time.perf_counter() - started)


def connect_pgvector(address: str) -> wire.Connection:
    connection = wire.connect(address)
    connection.execute("create extension if not exists vector")
    register_vector(connection)
    connection.execute(f"set hnsw.ef_search = {EF_SEARCH}")
    return connection


def pgvector_in_python(connection: wire.Connection, questions: Questions) -> Search:
    """With pgvector's own adapter for numpy."""
    return _search(questions, lambda n: wire.fetch_ids(connection, _SEARCH, [questions.queries[n].vector]))


def pgvector_in_sql(connection: wire.Connection, questions: Questions) -> Search:
    parameters = [[wire.as_pgvector(query.vector)] for query in questions.queries]
    return _search(questions, lambda n: wire.fetch_ids(connection, _SEARCH, parameters[n]))


def faiss_in_process(blocks: Iterable[Vectors], questions: Questions) -> Search:
    faiss.omp_set_num_threads(1)  # Idle threads would spin, and take a core from the server.
    index = faiss.IndexHNSWFlat(DIMENSIONS, M, faiss.METRIC_INNER_PRODUCT)
    index.hnsw.efConstruction, index.hnsw.efSearch = EF_CONSTRUCTION, EF_SEARCH
    for block in blocks:
        index.add(block)
    return _search(questions, lambda n: index.search(questions.queries[n].vector[None], K)[1][0].tolist())


def _search(questions: Questions, ask: Callable[[int], list[int]]) -> Search:
    return Search(ask, questions.nearest_facts, [[query.fact] for query in questions.queries])
