"""Work that keeps searches quick. No result depends on it."""

from memdb.client import statements
from memdb.client.aio.store import AsyncStore
from memdb.client.failures import translated

_LARGE_SCOPES = """
    select s.scope from memdb.scopes() s, memdb._clock(s.scope, null, null) c where memdb._is_large(c.facts)
"""
# Vacuum mends a graph node by node. Once a fifth of the rows are dead, building it anew is quicker.
_WORN_GRAPHS = """
    select i.indexrelid::regclass::text from pg_stat_all_tables t join pg_stat_all_indexes i using (relid)
    where t.relid = 'memdb.vectors'::regclass and i.indexrelname in ('live_graph', 'past_graph')
      and t.n_dead_tup > t.n_live_tup / 4
"""


async def maintain(store: AsyncStore, quantize: bool | None) -> int:
    moved, scopes = 0, await store.all(statements.select(_LARGE_SCOPES, statements.first))
    for scope in scopes:
        while step := await store.one(statements.scalar("_tidy", scope=scope)):
            moved += step
    if quantize is not None:
        await store.all(statements.scalar("_build_graphs", quantize=quantize))
    elif scopes:
        for graph in await store.all(statements.script(_WORN_GRAPHS)):
            await _outside_transaction(store, f"reindex index concurrently {graph}")
        await store.all(statements.scalar("_ensure_graphs", patient=True))
    await _outside_transaction(store, "vacuum (analyze) memdb.spans, memdb.postings, memdb.texts, memdb.vectors")
    return moved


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
