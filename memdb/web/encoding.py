"""JSON, in and out."""

import json
import math
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response

from memdb.results.display import json_form

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=json_form).encode


def encoded(data: object) -> bytes:
    # An error may quote a lone surrogate, and Python's escape for one is JSON's too.
    return _encode(data).encode(errors="backslashreplace")


def json_response(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Bytes are JSON already."""
    body = data if isinstance(data, bytes) else encoded(data)
    return Response(body, status, {"Cache-Control": "no-store", **(headers or {})}, "application/json")


class StrictJsonRoute(APIRoute):
    """Refuses NaN and the infinities, which Python reads and JSON lacks."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            return await handle(_StrictJsonRequest(request.scope, request.receive))

        return handle_strictly


class _StrictJsonRequest(Request):
    async def json(self) -> Any:
        return json.loads(await self.body(), parse_constant=_finite, parse_float=_finite)


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise json.JSONDecodeError("a number is not finite", literal, 0)
    return number
