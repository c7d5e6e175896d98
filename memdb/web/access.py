"""Who is calling, and what they may do."""

import asyncio
from dataclasses import dataclass
from typing import get_args

from starlette.requests import HTTPConnection

from memdb import AccessDeniedError, AsyncDatabase
from memdb.client import tokens
from memdb.client.aio.database import Level
from memdb.results.display import shortened

_LEVELS = get_args(Level)


@dataclass(frozen=True)
class Grant:
    holder: str  # the token's hash
    scopes: frozenset[str] | None  # None for all
    level: Level

    def allows(self, level: Level) -> bool:
        return _LEVELS.index(self.level) >= _LEVELS.index(level)

    def require(self, scope: str, level: Level) -> None:
        """The refusal is the same whether or not the scope exists."""
        if not self.allows(level) or (self.scopes is not None and scope not in self.scopes):
            raise AccessDeniedError(
                f"this token has no {level} access to scope {shortened(scope)!r}",
                "Make one that has with `memdb token create`.",
            )


EVERYTHING = Grant("", None, "erase")


def grant_of(request: HTTPConnection) -> Grant:
    grant: Grant = request.state.grant
    return grant


class TokenChecks:
    """Nothing is cached, so a revocation holds from the next request. Requests that wait together share a query."""

    def __init__(self, database: AsyncDatabase) -> None:
        self._store = database._store
        self._turn = asyncio.Lock()
        self._next: tuple[set[str], asyncio.Task[tokens.Checked]] | None = None

    async def grant_for(self, token: str) -> Grant | None:
        hashed = tokens.hashed(token)
        if found := (await self._checked({hashed}))["valid"].get(hashed):
            return Grant(hashed, None if found["scopes"] is None else frozenset(found["scopes"]), found["level"])
        return None

    async def any_made(self) -> bool:
        return (await self._checked(set()))["any_made"]

    async def _checked(self, hashes: set[str]) -> tokens.Checked:
        if self._next is None:
            gathered = set[str]()
            self._next = gathered, asyncio.create_task(self._query(gathered))
        gathered, query = self._next
        gathered |= hashes
        return await asyncio.shield(query)

    async def _query(self, hashes: set[str]) -> tokens.Checked:
        async with self._turn:
            self._next = None  # Who comes from now on may have come after a revocation that this query misses.
            return (await self._store.read(tokens.check(hashes)))[0]
