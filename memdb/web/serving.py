"""Runs the app on a socket, until it is told to stop."""

import asyncio
import ipaddress
import math
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import uvicorn

from memdb import Embedder
from memdb._log import log
from memdb.mcp.transports import authority
from memdb.web import app, service
from memdb.web.gate import Gate
from memdb.web.limits import Limits

# A query waits for the model in a thread, so this is also the largest batch.
THREADS = 64


async def serve(
    listener: socket.socket,
    url: str | None,
    embedder: Embedder | None,
    limits: Limits,
    pool_size: int,
    on_ready: Callable[[uvicorn.Server], object],
) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS, "memdb"))
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms between head and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    is_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    async with service.opened(url, embedder, limits, pool_size) as opened:
        if not is_loopback and not await opened.tokens.any_made():
            log.warning("beyond loopback each request needs a token, and there is none yet: run `memdb token create`")
        gate = Gate(opened.tokens, authority(listener).rpartition(":")[0], is_loopback)
        config = uvicorn.Config(
            app.build(opened, gate),
            log_config=None,
            access_log=False,
            ws="none",
            lifespan="on",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than clients and proxies keep theirs, so that they close first
            timeout_graceful_shutdown=math.ceil(limits.seconds) + 1,
        )
        server = uvicorn.Server(config)
        on_ready(server)
        await server.serve([listener])
