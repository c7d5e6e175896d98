"""Each scope's last queries, with their results. They live only in this process, and go with any erasure."""

import asyncio
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from memdb import AsyncDatabase, MemdbError
from memdb._log import kind_of, log
from memdb.client import statements
from memdb.web.encoding import encoded
from memdb.web.limits import MIB

QUERIES_OF_A_SCOPE = 20
SCOPES = 1000
TOTAL_BYTES = 32 * MIB
WATCH_SECONDS = 2


@dataclass(frozen=True)
class RecentQuery:
    """`result` is the verb's reply."""

    at: datetime
    verb: str
    query: str
    arguments: dict[str, Any]
    result: Any


@dataclass
class QueryLog:
    scope: str
    head: int  # No erasure up to this event concerns these entries.
    entries: deque[bytes] = field(default_factory=deque)


class RecentQueries:
    def __init__(self, database: AsyncDatabase) -> None:
        self._store = database._store
        self._logs = OrderedDict[str, QueryLog]()  # the least lately used first
        self._bytes = 0

    async def log_of(self, scope: str) -> QueryLog:
        """Take it before the query runs: an erasure in between then discards it, and so the query's results."""
        if scope not in self._logs:
            [head] = await self._store.read(statements.scalar("head", scope=scope))
            self._logs.setdefault(scope, QueryLog(scope, head))
        self._logs.move_to_end(scope)
        queries = self._logs[scope]
        self._trim()
        return queries

    def record(self, queries: QueryLog, verb: str, query: str, arguments: dict[str, Any], reply: bytes) -> None:
        if self._logs.get(queries.scope) is not queries:
            return
        shown = {name: value for name, value in arguments.items() if name != "embedding"}
        start = encoded({"at": datetime.now(UTC), "verb": verb, "query": query, "arguments": shown})
        queries.entries.appendleft(b'%s,"result":%s}' % (start[:-1], reply))
        self._bytes += len(queries.entries[0])
        if len(queries.entries) > QUERIES_OF_A_SCOPE:
            self._bytes -= len(queries.entries.pop())
        self._trim()

    async def of(self, scope: str) -> bytes:
        """A JSON list of RecentQuery."""
        if queries := self._logs.get(scope):
            await self._follow_erasures([queries])
        is_kept = queries is not None and self._logs.get(scope) is queries
        return b"[%s]" % b",".join(queries.entries if queries and is_kept else ())

    def clear(self, scope: str) -> None:
        if queries := self._logs.pop(scope, None):
            self._bytes -= sum(map(len, queries.entries))

    async def watch(self) -> None:
        """So that what another client erases leaves this memory even if nobody looks."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            try:
                if self._logs:
                    await self._follow_erasures(list(self._logs.values()))
            except MemdbError as error:
                log.warning("could not look for erasures: %s", kind_of(error))

    async def _follow_erasures(self, logs: list[QueryLog]) -> None:
        scopes, heads = [queries.scope for queries in logs], [queries.head for queries in logs]
        news = await self._store.read(statements.request("serve", "erasures", scopes=scopes, max_event_ids=heads))
        for queries, since in zip(logs, news, strict=True):
            if not since["erased"]:
                queries.head = since["head"]
            elif self._logs.get(queries.scope) is queries:
                self.clear(queries.scope)

    def _trim(self) -> None:
        while len(self._logs) > SCOPES or self._bytes > TOTAL_BYTES:
            self.clear(next(iter(self._logs)))
