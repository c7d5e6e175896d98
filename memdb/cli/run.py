"""Runs a command in this process."""

import io
import os
import sys

from memdb.cli.app import command
from memdb.cli.warm_client import is_hook_event
from memdb.errors import MemdbError
from memdb.results.display import printable


def run(arguments: list[str]) -> None:
    for stream in (sys.stdout, sys.stderr):
        # A locale without Cyrillic is no reason to fail after the work is done.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        command(only=next(iter(arguments), None))(arguments, prog_name="memdb")
    except BrokenPipeError:  # `memdb export | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except SystemExit as stop:
        if (
            is_hook_event(arguments) and stop.code
        ):  # Claude Code takes status 2, wrong usage, for a refusal of the prompt.
            return
        raise
    except MemdbError as error:
        _fail(error.message, error.hint)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), None)


def _fail(message: str, hint: str | None) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)
    if hint:
        print(f"hint: {printable(hint)}", file=sys.stderr)
    sys.exit(1)
