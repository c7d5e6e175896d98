"""The commands, gathered."""

from importlib import import_module
from typing import Annotated

import typer

from memdb import __version__

# For each panel of the help, its commands as module.function. A module by itself is a group, with an `app` of its own.
PANELS = {
    "Memory": "demo.demo write.remember read.recall read.history read.sift write.retract write.forget write.erase",
    "Browsing": "browse.list_cards browse.list_keys browse.list_threads browse.get_cards browse.find_text",
    "Conversations": "learn.learn learn.context learn.profile learn.lesson learn.submit",
    "Agents": "hook mcp.mcp serve.serve token",
    "Links": "links.link links.unlink links.graph",
    "Tending": "tend.consolidate tend.sleep tend.feedback tend.valence tend.status tend.configure",
    "Files": "files.import_ files.export documents",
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
