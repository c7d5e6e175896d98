"""JSON in flat memory, with the line of each record: JSON Lines, or chosen parts of one large document."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from memdb.errors import InvalidInputError
from memdb.transfer.records import Bad, Record, UnreadableFileError, as_record
from memdb.transfer.source import Source

# Keys and list indexes, from the top. The first is the number of the top-level value, since several may follow.
JsonPath = tuple[str | int, ...]

_UNDECODED = re.compile("[\udc80-\udcff]")
_ENCODING_HINT = "Save the file as UTF-8. For an import, --encoding can name another."
_ESCAPE = re.compile(r"\\(?:\\|x([01][0-9A-Fa-f]))")
_CHUNK = 1 << 16
_DEEPEST = 200


def numbered_lines(source: Source) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place."""
    with source.text() as text:
        for number, line in enumerate(text, start=1):
            # Files that were joined have a byte order mark in the middle.
            if content := line.lstrip("\ufeff").rstrip():
                yield f"{source.name}, line {number}", content


def json_lines(source: Source) -> Iterator[Record | Bad]:
    return (parsed_line(place, line) for place, line in numbered_lines(source))


def parsed_line(place: str, line: str) -> Record | Bad:
    try:
        line.encode()
        return as_record(place, json.loads(line))
    except UnicodeEncodeError:
        return Bad(place, InvalidInputError("not UTF-8", _ENCODING_HINT))
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        return Bad(place, InvalidInputError(f"not JSON: {cause}", "Put one whole JSON object on each line."))


def dotted(path: JsonPath) -> str:
    """As in "chats.list.*.name"."""
    return ".".join("*" if isinstance(step, int) else step for step in path[1:])


def json_values(
    source: Source, wanted: Callable[[str], bool], hex_escapes: bool = False
) -> Iterator[tuple[str, JsonPath, Any]]:
    """The place, path and value of each outermost part whose dotted path is wanted. Only one is in memory at a time.

    `hex_escapes` admits control characters written as in C, which JSON forbids and Telegram Desktop has written.
    """
    from ijson import ObjectBuilder

    events = json_events(source, hex_escapes)
    for line, path, event, value in events:
        if event.startswith(("end_", "map_key")) or not wanted(dotted(path)):
            continue
        place = f"{source.name}, line {line}"
        if path[1:] and isinstance(path[-1], int):  # A whole export is often one line.
            place += f", record {path[-1] + 1}"
        if event.startswith("start_"):
            builder, depth = ObjectBuilder(), len(path)
            builder.event(event, value)
            for _, inner, inner_event, inner_value in events:
                builder.event(inner_event, inner_value)
                if len(inner) == depth and inner_event.startswith("end_"):
                    break
            value = builder.value
        yield place, path, value


def json_events(source: Source, hex_escapes: bool = False) -> Iterator[tuple[int, JsonPath, str, Any]]:
    """The parser's events, each with its line and the path of the value that it belongs to."""
    path: list[Any] = [-1]
    for line, event, value in _parsed(source, hex_escapes):
        if event == "map_key":
            path[-1] = value
        elif event.startswith("end_"):
            path.pop()
        elif isinstance(path[-1], int):
            path[-1] += 1
        yield line, tuple(path), event, value
        if event.startswith("start_"):
            path.append(-1 if event == "start_array" else "")
            if len(path) > _DEEPEST:
                raise UnreadableFileError(f"{source.name}, line {line}: JSON is nested over {_DEEPEST} deep")


def _parsed(source: Source, hex_escapes: bool) -> Iterator[tuple[int, str, Any]]:
    import ijson

    events = ijson.sendable_list()
    # Not the C backend: it turns a lone surrogate and its neighbour into another letter, and refuses large integers.
    parser = ijson.get_backend("python").basic_parse_coro(events, multiple_values=True, use_float=True)
    line, ended = 0, True
    with source.text() as text:
        try:
            while chunk := text.readline(_CHUNK):
                line += ended
                if hex_escapes:
                    while "\\" in chunk[-3:] and not chunk.endswith("\n") and (rest := text.readline(3)):
                        chunk += rest
                    chunk = _ESCAPE.sub(lambda found: f"\\u00{found[1]}" if found[1] else found[0], chunk)
                if _UNDECODED.search(chunk):
                    raise UnreadableFileError(f"{source.name}, line {line}: not UTF-8", _ENCODING_HINT)
                # The parser lets go of what it has read only when a piece ends between two values.
                pieces = (chunk.lstrip("\ufeff") if ended else chunk).rpartition("},")
                for piece in filter(None, (pieces[0] + pieces[1], pieces[2])):
                    parser.send(piece.encode())
                yield from ((line, event, value) for event, value in events)
                events.clear()
                ended = chunk.endswith("\n")
            parser.close()
        except (ijson.JSONError, ValueError) as error:
            if isinstance(error, InvalidInputError | UnicodeError):
                raise
            cause = re.sub(r"( at \d+|: line \d+ column .*)$", "", str(error))[:200]
            raise UnreadableFileError(
                f"{source.name}, line {line}: not JSON: {cause}",
                "Mend it there or, if it was cut short, export it again.",
            ) from None
        finally:
            _abandon(parser)
    yield from ((line, event, value) for event, value in events)


def _abandon(parser: Any) -> None:
    """A parser that is closed in mid-document complains, which means nothing when we chose to stop."""
    import ijson

    with suppress(ijson.JSONError, ValueError):
        parser.close()
