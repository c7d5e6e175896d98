"""memdb's own adapters. They go on its cursors only, so a lent connection is left as it was."""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from psycopg import pq
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.types import TypeInfo

_POSTGRES_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)

# SQL can store an integer with more digits than int() reads from text.
_decode = json.JSONDecoder(parse_int=lambda digits: int(Decimal(digits))).decode


class VectorType(NamedTuple):
    """The ids that one database gives pgvector's type."""

    oid: int
    array_oid: int


class UtcLoader(Loader):
    """psycopg's loader uses the connection's zone, in which the first and last hours of the calendar overflow."""

    format = pq.Format.BINARY

    def load(self, data: Buffer) -> datetime:
        return _POSTGRES_EPOCH + timedelta(0, 0, int.from_bytes(data, signed=True))


class JsonbLoader(Loader):
    """Most cards have empty metadata, and starting a parser for each is much of a search's time in the client."""

    format = pq.Format.BINARY

    def load(self, data: Buffer) -> Any:
        text = str(data[1:], "utf-8")  # after the format's version
        return {} if text == "{}" else _decode(text)


def register(adapters: AdaptersMap) -> None:
    adapters.register_loader("timestamptz", UtcLoader)
    adapters.register_loader("jsonb", JsonbLoader)


def register_vectors(adapters: AdaptersMap, vector_type: VectorType) -> None:
    """Not pgvector's `register_vector`, which changes the connection and needs the extension on the search path."""
    from pgvector import Vector

    info, dumper = _vector_adapters(vector_type)
    adapters.types.add(info)  # for lists of vectors
    adapters.register_dumper(Vector, dumper)


@cache
def _vector_adapters(vector_type: VectorType) -> tuple[TypeInfo, type[Dumper]]:
    from pgvector.psycopg.vector import VectorBinaryDumper

    return TypeInfo("vector", *vector_type), type("VectorDumper", (VectorBinaryDumper,), {"oid": vector_type.oid})
