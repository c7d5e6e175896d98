"""`memdb hook`."""

import atexit
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import memdb
from memdb.cli.options import Url, scope_option
from memdb.cli.output import say
from memdb.hooks import events, project, settings_file

app = typer.Typer()

ProjectScope = Annotated[str | None, scope_option("Whose memory. Default: one for each repository.")]
User = Annotated[bool, typer.Option("--user", help="In your own settings, for every project.")]
Local = Annotated[bool, typer.Option("--local", help="In the project's settings that git ignores.")]

# The warm process keeps the last database open: a new connection would have to plan every statement of a search anew.
_open: dict[object, memdb.Database] = {}


@app.callback(invoke_without_command=True)
def hook(context: typer.Context, scope: ProjectScope = None, url: Url = None) -> None:
    """Give Claude Code a memory. With no command, answer one of its events from standard input."""
    if context.invoked_subcommand is None:
        if url:
            os.environ["MEMDB_URL"] = url
        if answer := events.answer(sys.stdin.buffer.read(), scope, _database):
            print(json.dumps(answer))


@app.command()
def install(user: User = False, local: Local = False, scope: ProjectScope = None) -> None:
    """Add the hooks to the project's .claude/settings.json, keeping all else there."""
    if scope == "":
        raise typer.BadParameter("it is empty", param_hint="--scope")
    settings_file.install(file := _settings(user, local), scope)
    say(f"installed in {file}; restart Claude Code to begin")
    say(f"this folder's memory is the scope {scope or project.scope_of(Path.cwd())}")


@app.command()
def uninstall(user: User = False, local: Local = False) -> None:
    """Take the hooks out again. The memory stays."""
    file = _settings(user, local)
    say(f"removed from {file}" if settings_file.uninstall(file) else f"{file} has no hooks of memdb's")


def _settings(user: bool, local: bool) -> Path:
    if user and local:
        raise typer.BadParameter("choose one of --user and --local")
    if user:
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"
    return project.root_of(Path.cwd()) / ".claude" / ("settings.local.json" if local else "settings.json")


def _database() -> memdb.Database:
    settings = frozenset(item for item in os.environ.items() if item[0].startswith(("MEMDB_", "PG")))
    if settings not in _open:
        _close()
        _open[settings] = memdb.connect(pool_size=1, reinforce=False)
    return _open[settings]


@atexit.register
def _close() -> None:
    while _open:
        _open.popitem()[1].close()
