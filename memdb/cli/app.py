"""The commands, gathered."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.main import get_command

from memdb import __version__

# For each panel of the help, its commands as module.function. A module by itself is a group, with an `app` of its own.
PANELS = {
    "Every day": "demo.demo learn.learn read.recall learn.context learn.profile write.remember read.history",
    "Correcting": "write.retract write.forget write.erase",
    "Agents and the page": "hook serve.serve mcp.mcp token",
    "Files": "files.import_ files.export documents",
    "Browsing": "browse.list_cards browse.list_keys browse.list_threads browse.get_cards browse.find_text",
    "With a model of your own": "learn.lesson learn.submit read.sift",
    "Links": "links.link links.unlink links.graph",
    "Tending": "tend.consolidate tend.sleep tend.feedback tend.valence tend.status tend.configure",
    "Quality": "quality.eval_ quality.calibrate",
    "Inspection": "admin.doctor inspection.stats inspection.verify inspection.soak admin.sql",
    "Upkeep": "admin.migrate admin.maintain admin.embed reembed.reembed server",
    "Access": "access.grant_access access.revoke_access",
}
COMMANDS = {
    path.rpartition(".")[2].rstrip("_").replace("_", "-"): (panel, path)
    for panel, paths in PANELS.items()
    for path in paths.split()
}


def build(only: str | None = None) -> typer.Typer:
    """Given a command's name, it loads no other: that would take longer than most of them run."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_memdb)
    for name in [only] if only in COMMANDS else COMMANDS:
        panel, path = COMMANDS[name]
        module, _, function = path.partition(".")
        command = getattr(import_module(f"memdb.cli.{module}"), function or "app")
        if function:
            app.command(name, rich_help_panel=panel, context_settings={"ignore_unknown_options": name == "sql"})(
                command
            )
        else:
            app.add_typer(command, name=name, rich_help_panel=panel)
    return app


def command(only: str | None = None) -> Any:
    """The program to run."""
    return _with_plain_help(get_command(build(only)))


def _with_plain_help(built: Any) -> Any:
    """Typer would show each option's Python type, `<bool>` for a flag too."""
    for option in built.get_params(typer.Context(built)):
        if getattr(option, "is_flag", False):
            option.metavar = ""
        elif option.multiple:
            option.metavar = "<value>"
    for inner in getattr(built, "commands", {}).values():
        _with_plain_help(inner)
    return built


def _print_version(asked: bool) -> None:
    if asked:
        print(f"memdb {__version__}")
        raise typer.Exit


def _memdb(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Long-term memory for AI agents, inside PostgreSQL. Start with `memdb demo`."""
