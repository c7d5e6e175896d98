"""What surrounds every request: the gate, the limits, the metrics, and one shape for all errors."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memdb.web.failures import RefusalError, refusal_for
from memdb.web.gate import Gate
from memdb.web.limits import MIB
from memdb.web.service import Service

_IMPORT = "/v1/import"
_HUNG_UP = 499


class Guard:
    def __init__(self, app: ASGIApp, service: Service, gate: Gate, routes: set[str]) -> None:
        self._app = app
        self._gate = gate
        self._routes = routes
        self._limits, self._metrics = service.limits, service.metrics
        self._in_flight = Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), None

        async def watched_send(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._in_time(scope, receive, watched_send)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = refusal_for(error)
            if status is None:  # Otherwise the reply is cut short, which its reader can tell.
                await refusal.response()(scope, receive, watched_send)
        finally:
            route = scope["path"] if scope["path"] in self._routes else "other"
            self._metrics.requests.labels(route, status or _HUNG_UP).inc()
            self._metrics.seconds.labels(route).observe(time.perf_counter() - started)
        return None

    async def _in_time(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with asyncio.timeout(self._limits.seconds) as deadline:
                await self._serve(scope, receive, send, deadline)
        except TimeoutError:
            raise RefusalError(
                503,
                "timeout",
                "the request ran out of time",
                "A write may have taken effect: with an idempotency_key, it is safe to send again.",
            ) from None

    async def _serve(self, scope: Scope, receive: Receive, send: Send, deadline: asyncio.Timeout) -> None:
        limits, path, headers = self._limits, scope["path"], Headers(scope=scope)
        if not (path.startswith("/v1/") or path == "/mcp"):
            await self._gate.check_public(headers)
            return await self._app(scope, receive, send)
        with self._place("all", limits.requests, 503, "the server"), self._metrics.in_flight.track_inprogress():
            scope.setdefault("state", {})["grant"] = grant = await self._gate.grant_for(headers)
            with self._place(f"token {grant.holder}", limits.requests_of_a_token, 429, "this caller"):
                if path != _IMPORT:
                    return await self._app(scope, await _with_body(scope, receive, limits.body_bytes), send)
                if not grant.allows("write"):  # before it can take the place of one who may import
                    raise RefusalError(
                        403, "access_denied", "this token may only read", "An import needs write access."
                    )
                with self._place("imports", limits.imports, 429, "the importer"):
                    receive = await _with_body(scope, receive, limits.upload_body_bytes)
                    # An import stops by itself, and says so. This is for one that is stuck.
                    deadline.reschedule(asyncio.get_running_loop().time() + limits.import_seconds + limits.seconds)
                    return await self._app(scope, receive, send)

    @contextmanager
    def _place(self, among: str, most: int, status: int, who: str) -> Iterator[None]:
        if self._in_flight[among] >= most:
            raise RefusalError(
                status, "overloaded", f"{who} has {most} requests under way", "Nothing was done. Try again."
            )
        self._in_flight[among] += 1
        try:
            yield
        finally:
            self._in_flight[among] -= 1
            if not self._in_flight[among]:
                del self._in_flight[among]


async def _with_body(scope: Scope, receive: Receive, most: int) -> Receive:
    """Reads the whole body, within its limit, and gives a channel that plays it again."""
    request, body = Request(scope, receive), bytearray()
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if request.method == "POST" and media_type != "application/json":
        raise RefusalError(415, "not_json", "the body is not marked as JSON", "Send Content-Type: application/json.")
    declared = int(request.headers.get("content-length", 0))
    if declared <= most:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                break
    if max(declared, len(body)) > most:
        raise RefusalError(413, "too_large", f"the body is over {most / MIB:g} MiB", "Send it in parts.")
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
