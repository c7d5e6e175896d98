"""Serving over standard input and output, or over streamable HTTP."""

import hmac
import ipaddress
import re
import socket

import uvicorn
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from memdb.errors import InvalidInputError

MAKE_A_TOKEN = "Set MEMDB_MCP_TOKEN to a long random one, such as `openssl rand -hex 32` prints."


async def serve_stdio(server: Server[None]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Without a token, only on an address that other machines cannot reach."""
    if token is not None and not re.fullmatch(r"[!-~]{16,}", token):
        raise InvalidInputError("the token is under 16 characters, or has spaces or non-ASCII ones", MAKE_A_TOKEN)
    if token is None and not _address(host).is_loopback:
        raise InvalidInputError(f"{host} is not a loopback address, so a token is required", MAKE_A_TOKEN)
    return bind(host, port)


def bind(host: str, port: int) -> socket.socket:
    address = _address(host)
    try:
        return socket.create_server(
            (str(address), port), family=socket.AF_INET6 if address.version == 6 else socket.AF_INET
        )
    except OSError as error:
        raise InvalidInputError(f"cannot listen: {error.strerror}", "Choose another --port or --host.") from None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address("127.0.0.1" if host == "localhost" else host.strip("[]"))
    except ValueError:
        raise InvalidInputError(f"{host!r} is not an IP address", "Give one of this machine's, or localhost.") from None


def authority(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def http_server(server: Server[None], listener: socket.socket, token: str | None) -> uvicorn.Server:
    # A web page can point a name of its own at this machine. It cannot know the token, and a proxy needs its own name.
    hosts = [f"{name}{port}" for name in ("localhost", authority(listener).rpartition(":")[0]) for port in ("", ":*")]
    security = TransportSecuritySettings(
        validate_host=token is None, allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts]
    )
    # Stateless, so that clients outlive a restart.
    app = server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)
    guarded = app if token is None else _behind(token, app)
    return uvicorn.Server(
        uvicorn.Config(guarded, log_config=None, ws="none", lifespan="on", timeout_graceful_shutdown=5)
    )


def _behind(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not hmac.compare_digest(given.strip(), token.encode()):
                refusal = PlainTextResponse("Send Authorization: Bearer TOKEN.", 401, {"WWW-Authenticate": "Bearer"})
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guarded
