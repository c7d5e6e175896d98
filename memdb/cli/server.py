"""Commands for the embedded server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import memdb
from memdb.cli.options import Json
from memdb.cli.output import say, to_json

if TYPE_CHECKING:
    from memdb.server import EmbeddedServer

app = typer.Typer(help="Run the embedded PostgreSQL, whose data is in $MEMDB_HOME.", no_args_is_help=True)


def _server() -> "EmbeddedServer":
    from memdb.server import EmbeddedServer

    return EmbeddedServer()


def _started() -> str:
    address = _server().start()
    with memdb.Database._open(address, None, 1, check=False, self_migrating=True):
        return address


@app.command()
def start() -> None:
    """Start it. Any other command does so too, when it has no URL."""
    say(("running", "green"), f" at {_started()}")


@app.command()
def stop() -> None:
    """Stop it. The data stays."""
    say("stopped" if _server().stop() else "it was not running")


@app.command()
def status(as_json: Json = False) -> None:
    """Say whether it is running, and where its data is."""
    server = _server()
    running, version = server.is_running(), server.major_version()
    if as_json:
        print(to_json({"running": running, "home": str(server.home), "postgresql": version, "url": server.url()}))
    else:
        say(("running", "green") if running else ("stopped", "yellow"), f": PostgreSQL {version} in {server.home}")


@app.command()
def url() -> None:
    """Print its address for any other client, starting it if need be."""
    print(_started())


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="Where to write it, in pg_dump's custom format.")]) -> None:
    """Save all of the database to a file, while it goes on working."""
    from memdb.server.backup import backup

    server = _server()
    backup(server, file)
    say(f"saved the database in {server.home} to {file}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `memdb server backup`.", exists=True, dir_okay=False)],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Replace the database with a backup. If that fails, the database stays as it was."""
    from memdb.server.backup import restore

    server = _server()
    if server.exists() and not yes:
        typer.confirm(f"Replace the database in {server.home}? All that is newer will be lost", abort=True, err=True)
    restore(server, file)
    say(f"restored {file} into {server.home}")
