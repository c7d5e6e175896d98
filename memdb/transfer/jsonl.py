"""Reading JSON Lines, one record at a time."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from memdb.errors import InvalidInputError

MARKS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}


@dataclass(frozen=True)
class Record:
    place: str  # the file and line, for errors
    fields: dict[str, Any]


def read_jsonl(stream: BinaryIO, name: str) -> Iterator[Record]:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    # Windows PowerShell redirects output as UTF-16.
    encoding = MARKS.get(buffered.peek(2)[:2], "utf-8-sig")
    errors = "strict" if encoding == "utf-16" else "surrogateescape"
    number = 0
    try:
        for number, line in enumerate(io.TextIOWrapper(buffered, encoding, errors), start=1):
            if line.strip():
                yield Record(f"{name}, line {number}", _parse(line.lstrip("\ufeff"), f"{name}, line {number}"))
    except UnicodeDecodeError:
        raise InvalidInputError(f"{name} is broken UTF-16 after line {number}", "Save it as UTF-8.") from None


def _parse(line: str, place: str) -> dict[str, Any]:
    try:
        line.encode()
        fields = json.loads(line)
    except UnicodeEncodeError:
        raise InvalidInputError(f"{place}: not UTF-8", "Save the file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise InvalidInputError(f"{place}: not JSON: {cause}", "Put one whole JSON object on each line.") from None
    if not isinstance(fields, dict):
        raise InvalidInputError(f"{place}: not a JSON object", 'Put one on each line, as in {"text": "..."}.')
    return fields
