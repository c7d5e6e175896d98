"""`memdb serve`."""

import signal
import sys
import threading
import webbrowser
from importlib.util import find_spec
from typing import Annotated, Any

import typer

import memdb
from memdb.cli.options import Url
from memdb.models.embedders import embedder_from


def serve(
    host: Annotated[str, typer.Option(help="Beyond loopback, every request needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8420,
    open_page: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    timeout: Annotated[int, typer.Option(min=1, max=86400, help="The seconds that a request may take.")] = 60,
    pool_size: Annotated[int, typer.Option(min=1, max=1000, help="Connections to the database.")] = 10,
    url: Url = None,
) -> None:
    """Serve every scope over HTTP: a JSON API, MCP, and a page for people."""
    if missing := [name for name in ("fastapi", "mcp", "prometheus_client", "uvicorn") if find_spec(name) is None]:
        raise memdb.InvalidInputError(f"{missing[0]} is not installed", "pip install 'memdb-pg[server]'")
    import asyncio

    from memdb.mcp import transports
    from memdb.web import serving
    from memdb.web.limits import Limits

    def on_ready(server: Any) -> None:
        # uvicorn puts these back once it has drained, and raises the signal again. The default would end the process
        # before the database has recorded what it has gathered.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        address = f"http://{transports.authority(listener)}"
        print(f"serving at {address}", file=sys.stderr, flush=True)
        if open_page:  # In a thread, since opening a terminal's browser waits for it to end.
            page = address.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
            threading.Thread(target=webbrowser.open, args=(f"{page}/",), daemon=True).start()

    with transports.bind(host, port) as listener:
        asyncio.run(
            serving.serve(listener, url, embedder_from("default"), Limits(seconds=timeout), pool_size, on_ready)
        )
