"""`memdb mcp`."""

import os
import sys
from importlib.util import find_spec
from typing import Annotated

import typer

import memdb
from memdb.cli.options import ScopeName, Url
from memdb.models.embedders import embedder_from


def mcp(
    allow_folder: Annotated[
        list[str] | None, typer.Option(help="A folder that the model may index. Can be repeated.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A host that it may fetch from, or *.example.com. Can be repeated.")
    ] = None,
    sleep: Annotated[bool, typer.Option(help="Merge near-duplicates in the background.")] = True,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP, not standard input and output.")] = False,
    host: Annotated[
        str | None, typer.Option(help="With --http. Default: 127.0.0.1. Beyond loopback it needs $MEMDB_MCP_TOKEN.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="With --http. Default: 8765.")] = None,
    scope: ScopeName = "default",
    url: Url = None,
) -> None:
    """Serve one scope to an agent, over the Model Context Protocol."""
    if not http and (host, port) != (None, None):
        raise typer.BadParameter("--host and --port need --http")
    if not scope:
        raise typer.BadParameter("it is empty", param_hint="--scope")
    if find_spec("mcp") is None:
        raise memdb.InvalidInputError("the MCP SDK is not installed", "pip install 'memdb-pg[mcp]'")
    import asyncio

    from memdb.mcp import transports
    from memdb.mcp.connection import ScopeConnection
    from memdb.mcp.server import build

    allowed = memdb.AllowList(folders=allow_folder or [], hosts=allow_host or [])
    server = build(ScopeConnection(url, scope, embedder_from("default"), sleep), allowed)
    if not http:
        asyncio.run(transports.serve_stdio(server))
        return
    token = os.environ.get("MEMDB_MCP_TOKEN")
    with transports.listen(host or "127.0.0.1", 8765 if port is None else port, token) as listener:
        print(f"serving scope {scope!r} at http://{transports.authority(listener)}/mcp", file=sys.stderr, flush=True)
        transports.http_server(server, listener, token).run([listener])
