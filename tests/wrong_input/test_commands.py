"""Every argument and option of every command, and every MEMDB_ variable, in this process."""

import io
import os
import re
import signal
import sys
from collections import Counter
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
import typer
from typer.main import get_command

import memdb
from memdb.cli.app import build
from tests.support import ROOT
from tests.wrong_input.values import JSON_TEXTS, NUMERALS, TEXTS
from tools.generate_commands import leaves

# What a command needs to get to its work. Any other required argument is given "1".
ARGUMENTS = {"questions": "questions.jsonl", "files": "cards.csv", "sources": "a.md", "source": "a.md", "to": "2"}
OPTIONS = {
    "calibrate": ["--dry-run"],
    "consolidate": ["--goal=1"],
    "documents erase": ["--yes"],
    "erase": ["--yes"],
    "export": ["--format=csv"],
    "feedback": ["--card=1"],
    "grant-access": ["--scope=s"],
    "revoke-access": ["--scope=s"],
    "token create": ["--scope=s"],
    "mcp": ["--http"],
    "migrate": ["--sql"],
}
USAGE_ERROR = next(kind for kind in typer.BadParameter.__mro__ if kind.__name__ == "UsageError")


@pytest.fixture
def run(url, plain, escapes, monkeypatch):
    def refuse(*_, **__):
        raise memdb.ServerError("these tests start no program")

    monkeypatch.setenv("MEMDB_URL", url)
    monkeypatch.setenv("MEMDB_EMBEDDER", "none")
    monkeypatch.setattr("memdb.soak.run.soak", refuse)
    monkeypatch.setattr(os, "execve", refuse)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    Path("questions.jsonl").write_text('{"question": "tea", "ids": [1]}\n{"question": "x", "answerable": false}')
    Path("cards.csv").write_text("text,valid_from\nTea,2024-01-01\n")
    Path("a.md").write_text("Tea")
    app = get_command(build())

    def invoke(*arguments):
        """Errors of usage and of files are the ones that `main` and typer put into words."""
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
        sink = io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")
        with redirect_stdout(sink), redirect_stderr(sink):
            app.main(list(arguments), standalone_mode=False)

    invoke("remember", "Tea", "--key=1", "--kind=goal")
    invoke("remember", "Milk", "--link=achieves=1")
    invoke("documents", "index", "a.md")
    invoke.commands = {name.removeprefix("memdb "): command for name, command in leaves(app)}
    return invoke


def wrong_values(parameter):
    kinds = re.findall(r"\w+", str(parameter.type_descriptor.annotation))
    if "int" in kinds or "float" in kinds:
        return NUMERALS
    if parameter.name == "settings":
        return [*TEXTS, "self=1", *(f"half_life_days={value}" for value in [*NUMERALS, *JSON_TEXTS])]
    if parameter.name in ("judge", "summarizer") or parameter.metavar == "MODEL":
        return [*TEXTS, "http://", "http://[#m", "http://127.0.0.1:x#m", "http://\udcff#m"]
    # No system lets NUL into a command line, and only the database's arguments are checked for it again.
    if "Path" in kinds or parameter.name == "allow_folder":
        return [text for text in TEXTS if "\0" not in text] + [".", "~no-such-user"]
    return TEXTS + JSON_TEXTS * ("JSON" in (parameter.help or ""))


def command_line(name, command, wrong, value):
    options, arguments = list(OPTIONS.get(name, [])), []
    for parameter in command.params:
        if parameter is wrong or parameter.required:
            given = value if parameter is wrong else ARGUMENTS.get(parameter.name, "1")
            if parameter.param_type_name == "option":
                options.append(f"{parameter.opts[0]}={given}")
            else:
                arguments.append(given)
    if (name, wrong.name) == ("feedback", "text"):
        options.remove("--card=1")
    if name == "erase" and wrong.name not in ("card", "key", "thread", "text"):
        options.append("--key=none")
    return [*name.split(), *options, "--", *arguments]


def test_every_argument_of_every_command(run, escapes, monkeypatch):
    connect, seen = memdb.connect, Counter()
    with connect() as db:
        monkeypatch.setattr(
            memdb, "connect", lambda url=None, **given: connect(url, **given) if url is not None else nullcontext(db)
        )
        for name, command in run.commands.items():
            for parameter in (parameter for parameter in command.params if not getattr(parameter, "is_flag", False)):
                values, shared = wrong_values(parameter), (parameter.name, parameter.help)
                # An option that many commands share gets every value once, and then a different two in each command.
                if seen[shared] and not os.environ.get("MEMDB_TEST_ALL_VALUES"):
                    values = [values[(2 * seen[shared] + step) % len(values)] for step in range(2)]
                seen[shared] += 1
                for value in values:
                    with escapes.watch(f"{name} {parameter.opts[0]}", value, (USAGE_ERROR, typer.Abort, OSError)):
                        run(*command_line(name, command, parameter, value))
    assert len(seen) > 80
    escapes.assert_none()


def test_every_variable(run, escapes, monkeypatch):
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "memdb").rglob("*.py"))
    variables = set(re.findall(r'"(MEMDB_[A-Z_]+)"', sources))
    endpoint = "http://127.0.0.1:1/v1#m"
    readers = {
        "MEMDB_HOME": ["server", "status"],
        "MEMDB_MCP_TOKEN": ["mcp", "--http"],
        "MEMDB_JUDGE_API_KEY": ["sift", "x", f"--judge={endpoint}", "--scope=empty"],
        "MEMDB_SUMMARIZER_API_KEY": ["sleep", f"--summarizer={endpoint}", "--scope=empty"],
        "MEMDB_EMBEDDER_API_KEY": ["reembed", f"--to={endpoint}"],
    }
    assert variables > readers.keys()
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between attempts at the endpoint
    for variable in sorted(variables):
        for value in {*TEXTS, *NUMERALS} - {"a\0b"}:
            with monkeypatch.context() as patch, escapes.watch(variable, value, (OSError,)):
                patch.setenv(variable, value)
                run(*readers.get(variable, ["recall", "tea"]))
    escapes.assert_none()


def test_deep_json_is_a_usage_error_that_names_its_option(cli):
    assert "--value: it is nested too deeply" in cli("remember", "x", "--value", JSON_TEXTS[0], status=2).stderr
