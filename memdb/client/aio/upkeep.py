"""Work that keeps searches quick. No result depends on it."""

from typing import Any

from psycopg.pq import TransactionStatus

from memdb.client import statements
from memdb.client.aio.store import AsyncRunner, AsyncStore
from memdb.client.failures import translated
from memdb.errors import InvalidInputError, LockTimeoutError
from memdb.schema import revision

_LARGE_SCOPES = """
    select s.scope from memdb.scopes() s, memdb._clock(s.scope, null, null) c where memdb._is_large(c.facts)
"""
# Vacuum mends a graph node by node. Once a fifth of the rows are dead, building it anew is quicker.
_WORN_GRAPHS = """
    select i.indexrelid::regclass::text from pg_stat_all_tables t join pg_stat_all_indexes i using (relid)
    where t.relid = 'memdb.vectors'::regclass and i.indexrelname in ('live_graph', 'past_graph')
      and t.n_dead_tup > t.n_live_tup / 4
"""


async def require_own_transactions(store: AsyncStore, method: str) -> None:
    with translated():
        async with store.source.connection(join=False) as connection:
            if connection.info.transaction_status != TransactionStatus.IDLE:
                raise InvalidInputError(
                    f"{method} cannot run inside a transaction", "Connect with a URL, a pool or an engine."
                )
    revision.require_head(await store.run(AsyncRunner.revision, join=False))


async def maintain(store: AsyncStore, quantize: bool | None) -> int:
    await require_own_transactions(store, "maintain")
    moved, scopes = 0, await _committed(store, statements.script(_LARGE_SCOPES))
    for scope in scopes:
        while step := sum(await _committed(store, statements.scalar("_tidy", scope=scope))):
            moved += step
    if quantize is not None:
        await _committed(store, statements.scalar("_build_graphs", quantize=quantize))
    elif scopes:
        for graph in await _committed(store, statements.script(_WORN_GRAPHS)):
            await _outside_transaction(store, f"reindex index concurrently {graph}")
        if not all(await _committed(store, statements.scalar("_ensure_graphs", patient=True))):
            raise LockTimeoutError(
                "a writer is in the way of building the vector indexes", "Try again once it commits."
            )
    await _outside_transaction(store, "vacuum (analyze) memdb.spans, memdb.postings, memdb.texts, memdb.vectors")
    return moved


async def _committed(store: AsyncStore, statement: statements.Statement[Any]) -> list[Any]:
    return await store.run(lambda runner: runner.all(statement), single=True, join=False)


async def _outside_transaction(store: AsyncStore, sql: str) -> None:
    with translated():
        async with store.source.connection(join=False) as connection:
            autocommit = connection.autocommit
            if not autocommit:
                await connection.set_autocommit(True)
            try:
                await connection.execute(sql, prepare=False)
            finally:
                if not autocommit:
                    await connection.set_autocommit(False)
