"""The commands, gathered."""

from collections.abc import Callable
from typing import Annotated

import typer

from memdb import __version__
from memdb.cli import access, admin, demo, documents, files, inspection, links, mcp, quality, read, server, tend, write

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"memdb {__version__}")
        raise typer.Exit


@app.callback()
def memdb(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Long-term memory for AI agents, inside PostgreSQL. Start with `memdb demo`."""


PANELS: dict[str, list[Callable[..., None]]] = {
    "Memory": [
        demo.demo,
        write.remember,
        read.recall,
        read.history,
        read.sift,
        write.retract,
        write.forget,
        write.erase,
    ],
    "Tending": [
        links.link,
        links.unlink,
        links.graph,
        tend.consolidate,
        tend.sleep,
        tend.feedback,
        tend.valence,
        tend.status,
        tend.configure,
    ],
    "Files": [files.import_, files.export],
    "Quality": [quality.eval_, quality.calibrate],
    "Upkeep": [admin.migrate, admin.doctor, admin.maintain, admin.embed, access.grant_access, access.revoke_access],
    "Inspection": [inspection.stats, inspection.verify, inspection.soak],
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel=panel)(command)
app.command(rich_help_panel="Upkeep", context_settings={"ignore_unknown_options": True})(admin.sql)
app.command(rich_help_panel="Memory")(mcp.mcp)
app.add_typer(documents.app, name="documents", rich_help_panel="Files")
app.add_typer(server.app, name="server", rich_help_panel="Upkeep")
