"""Commands for the embedded server."""

from typing import TYPE_CHECKING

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
