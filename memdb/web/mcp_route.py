"""The MCP tools at /mcp, on the caller's scope."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from fastapi import FastAPI
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.routing import Route

from memdb import AllowList, AsyncScope, InvalidInputError
from memdb.mcp.server import with_tools
from memdb.web.access import grant_of
from memdb.web.service import Service


def add_mcp(app: FastAPI, service: Service) -> Callable[[], AbstractAsyncContextManager[None]]:
    """Returns what has to run for as long as the app does."""

    async def scope_for(request: Request) -> AsyncScope:
        grant = grant_of(request)
        if (name := request.query_params.get("scope")) is None:
            if grant.scopes is not None and len(grant.scopes) > 1:
                raise InvalidInputError("this token has several scopes", "Name one in the address: /mcp?scope=NAME.")
            [name] = grant.scopes or ["default"]
        return service.scope(grant, name, "read")

    # Nothing is allowed, so the tools read no file and no URL. The guard has checked Host and Origin.
    sessions = StreamableHTTPSessionManager(with_tools(scope_for, AllowList()), json_response=True, stateless=True)
    app.router.routes.append(Route("/mcp", StreamableHTTPASGIApp(sessions), methods=["POST"]))
    return sessions.run
