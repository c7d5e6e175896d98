"""The `memdb` command."""

import io
import os
import sys

from memdb.errors import MemdbError
from memdb.results.display import printable


def main() -> None:
    from memdb.cli.app import build

    for stream in (sys.stdout, sys.stderr):
        if isinstance(
            stream, io.TextIOWrapper
        ):  # A locale without Cyrillic is no reason to fail after the work is done.
            stream.reconfigure(errors="backslashreplace")
    try:
        build(only=next(iter(sys.argv[1:]), None))(prog_name="memdb")
    except BrokenPipeError:  # `memdb export | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MemdbError as error:
        _fail(error.message, error.hint)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), None)


def _fail(message: str, hint: str | None) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)
    if hint:
        print(f"hint: {printable(hint)}", file=sys.stderr)
    sys.exit(1)
