"""What all routes under /v1 have in common."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response

from memdb.client.aio.database import Level
from memdb.web.bodies import Body

# As a model, it would be given the media type of the route's own reply. /healthz declares it.
_FAILURE = {"$ref": "#/components/schemas/Failure"}


def add_route(
    app: FastAPI,
    path: str,
    handle: Callable[[Request, Any], Awaitable[Response]],
    *,
    body: type[Body],
    reply: Any,
    level: Level,
    description: str | None = None,
    **options: Any,
) -> None:
    async def endpoint(request: Request, body: Body) -> Response:
        return await handle(request, body)

    endpoint.__annotations__["body"] = body
    description = " ".join((description or handle.__doc__ or "").split())
    app.add_api_route(
        f"/v1/{path}",
        endpoint,
        methods=["POST"],
        operation_id=path.replace("/", "_"),
        summary=path,
        description=f"{description} It needs {level} access.".strip(),
        tags=[level],
        response_model=reply,
        responses={"default": {"description": "An error", "content": {"application/json": {"schema": _FAILURE}}}},
        **options,
    )
