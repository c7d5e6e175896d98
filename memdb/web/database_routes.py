"""The routes that are not verbs of one Python scope."""

from dataclasses import dataclass
from datetime import datetime

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response

from memdb import AsyncDatabase, Hit, ScopeStats
from memdb.client.aio.database import Level
from memdb.web.access import grant_of
from memdb.web.bodies import Body, ScopeName, body_of
from memdb.web.encoding import json_response
from memdb.web.recent import RecentQuery
from memdb.web.routing import add_route
from memdb.web.service import Service


class ScopesRequest(Body):
    prefix: str | None = None


class ScopeRequest(Body):
    scope: ScopeName


@dataclass(frozen=True)
class GrantedScope:
    """A scope that a token names has a `head` of 0 until it is written to."""

    scope: str
    head: int
    recorded_at: datetime | None
    level: Level


def add_database_routes(app: FastAPI, service: Service) -> None:
    database = service.database

    async def scopes(request: Request, body: ScopesRequest) -> Response:
        """The scopes that the token may see, with its level."""
        grant = grant_of(request)
        if grant.scopes is None:
            return json_response(
                [GrantedScope(**vars(s), level=grant.level) for s in await database.scopes(body.prefix)]
            )
        granted = []
        for name in sorted(name for name in grant.scopes if name.startswith(body.prefix or "")):
            found = [vars(summary) for summary in await database.scopes(name) if summary.scope == name]
            granted.append(
                GrantedScope(**found[0], level=grant.level) if found else GrantedScope(name, 0, None, grant.level)
            )
        return json_response(granted)

    async def search_scopes(request: Request, body: Body) -> Response:
        """One search over several scopes."""
        arguments = body.arguments()
        for name in arguments["scopes"]:
            grant_of(request).require(name, "read")
        return json_response(await database.search_scopes(**arguments))

    async def stats(request: Request, body: ScopeRequest) -> Response:
        """How much the scope holds."""
        grant_of(request).require(body.scope, "read")
        return json_response(await database.stats(body.scope))

    async def recent_queries(request: Request, body: ScopeRequest) -> Response:
        """The scope's last queries to this server, newest first, with their results. An erasure clears them."""
        mem = service.scope(grant_of(request), body.scope, "read")
        return json_response(await service.recent.of(mem.name))

    several = body_of("SearchScopesRequest", AsyncDatabase.search_scopes, service.limits, scoped=False)
    add_route(app, "scopes", scopes, body=ScopesRequest, reply=list[GrantedScope], level="read")
    add_route(app, "search_scopes", search_scopes, body=several, reply=list[Hit], level="read")
    add_route(app, "stats", stats, body=ScopeRequest, reply=list[ScopeStats], level="read")
    add_route(app, "recent_queries", recent_queries, body=ScopeRequest, reply=list[RecentQuery], level="read")
