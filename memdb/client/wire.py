"""memdb's own adapters. They go on its cursors only, so a lent connection is left as it was."""

import json
import struct
from datetime import UTC, datetime, timedelta
from typing import Any

from psycopg import postgres, pq
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader

_POSTGRES_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class Floats(bytes):
    """The cells of a real[] in PostgreSQL's binary format: far quicker than printing and parsing the numbers."""

    @property
    def count_of_numbers(self) -> int:
        return len(self) // 8


class FloatsDumper(Dumper):
    format = pq.Format.BINARY
    oid = postgres.types["float4"].array_oid

    def dump(self, obj: Floats) -> bytes:
        return struct.pack(">5i", 1, 0, postgres.types["float4"].oid, obj.count_of_numbers, 1) + obj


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
        return {} if text == "{}" else json.loads(text)


def register(adapters: AdaptersMap) -> None:
    adapters.register_dumper(Floats, FloatsDumper)
    adapters.register_loader("timestamptz", UtcLoader)
    adapters.register_loader("jsonb", JsonbLoader)
