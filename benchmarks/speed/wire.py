"""Plain SQL with parameters encoded beforehand, so that the client does next to nothing."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import psycopg
from psycopg import postgres, pq
from psycopg.adapt import Dumper

from benchmarks.speed.vectors import Vectors

Connection: TypeAlias = psycopg.Connection[tuple[Any, ...]]


class Encoded(bytes):
    """A value in PostgreSQL's binary format. The server infers its type from the statement."""


class _EncodedDumper(Dumper):
    format = pq.Format.BINARY

    def dump(self, obj: Encoded) -> bytes:
        return obj


def connect(address: str) -> Connection:
    connection = psycopg.connect(address, autocommit=True)
    connection.adapters.register_dumper(Encoded, _EncodedDumper)
    return connection


def as_real_array(vector: Vectors) -> Encoded:
    elements = np.empty(len(vector), [("size", ">i4"), ("value", ">f4")])
    elements["size"], elements["value"] = 4, vector
    return Encoded(struct.pack(">5i", 1, 0, postgres.types["float4"].oid, len(vector), 1) + elements.tobytes())


def as_pgvector(vector: Vectors) -> Encoded:
    return Encoded(struct.pack(">2h", len(vector), 0) + vector.astype(">f4").tobytes())


def fetch_ids(connection: Connection, sql: str, parameters: Sequence[object] | Mapping[str, object]) -> list[int]:
    return [row[0] for row in connection.execute(sql, parameters, prepare=True, binary=True).fetchall()]
