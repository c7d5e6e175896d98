"""The routes, gathered."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from memdb import ConnectionFailedError, __version__
from memdb.web import page
from memdb.web.database_routes import add_database_routes
from memdb.web.encoding import StrictJsonRoute, json_response
from memdb.web.failures import Failure, refusal_for
from memdb.web.gate import Gate
from memdb.web.guard import Guard
from memdb.web.import_route import add_import
from memdb.web.mcp_route import add_mcp
from memdb.web.service import Service
from memdb.web.verbs import add_verbs

HEALTH_SECONDS = 5


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}, {}]
        return document


def build(service: Service, gate: Gate) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with run_mcp():
            yield

    async def refuse(request: Request, error: Exception) -> Response:
        return refusal_for(error).response()

    # FastAPI's own pages of documentation load their scripts from another site.
    app = _App(
        title="memdb",
        version=__version__,
        description="Long-term memory for AI agents.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        exception_handlers={RequestValidationError: refuse, HTTPException: refuse},
    )
    app.router.route_class = StrictJsonRoute
    add_verbs(app, service)
    add_database_routes(app, service)
    add_import(app, service)
    run_mcp = add_mcp(app, service)
    _add_monitoring(app, service)
    routes = {getattr(route, "path", "") for route in app.routes}
    page.mount(app)
    app.add_middleware(Guard, service=service, gate=gate, routes=routes)
    return app


def _add_monitoring(app: FastAPI, service: Service) -> None:
    @app.get("/healthz", operation_id="healthz", response_model=dict[str, str], responses={503: {"model": Failure}})
    async def healthz() -> Response:
        """200 if the database answers and its schema serves this server, and 503 if not."""
        try:
            await asyncio.wait_for(service.tokens.any_made(), HEALTH_SECONDS)
        except TimeoutError:
            raise ConnectionFailedError("the database does not answer") from None
        return json_response({"status": "ok"})

    @app.get("/metrics", include_in_schema=False)
    async def metrics() -> Response:
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
