"""Looking after a store: counting it, checking it, and keeping its searches quick."""

from typing import Any

from psycopg.pq import TransactionStatus

from memdb._failures import translated
from memdb._log import log
from memdb.client import statements
from memdb.client.aio.store import AsyncRunner, AsyncStore
from memdb.client.arguments import as_flag
from memdb.errors import InvalidInputError, LockTimeoutError
from memdb.results import Fault, ScopeStats, Verification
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
# memdb.scopes relies on the locks, and would miss rows that belong to no scope.
_EVERY_SCOPE = " union ".join(
    f"select scope from memdb.{table}"
    for table in ("events", "cards", "spans", "postings", "texts", "vectors", "derivations")
)


async def stats(store: AsyncStore, scope: str | None) -> list[ScopeStats]:
    if scope is not None:
        return await store.read(statements.rows(ScopeStats, "stats", scope=scope))
    every = f"select {statements.columns(ScopeStats)} from memdb.scopes() s, memdb.stats(s.scope) r"
    return await store.read(statements.select(every, statements.reader(ScopeStats)))


async def verify(store: AsyncStore, only: str | None, repair: bool) -> Verification:
    """A scope at a time, so that no snapshot or lock is held for long."""
    as_flag("repair", repair)
    scopes = [only] if only is not None else sorted(await store.read(statements.script(_EVERY_SCOPE)))
    faults, repaired, unembedded = [], [], 0
    for scope in scopes:
        check = statements.rows(Fault, "verify", scope=scope)
        found = await store.read(check)
        if repair and any(fault.part != "journal" for fault in found):
            await store.all(statements.rows(Fault, "repair", scope=scope))
            before, found = found, await store.read(check)
            remaining = set(found)
            repaired += [fault for fault in before if fault not in remaining]
        faults += found
        unembedded += (await stats(store, scope))[0].unembedded
    if faults or repaired:
        log.info("verify found %d faults, and repaired %d", len(faults) + len(repaired), len(repaired))
    return Verification(scopes=len(scopes), faults=faults, repaired=repaired, unembedded=unembedded)


async def require_own_transactions(store: AsyncStore, method: str) -> None:
    with translated():
        async with store.source.connection(join=False) as connection:
            if connection.info.transaction_status != TransactionStatus.IDLE:
                raise InvalidInputError(
                    f"{method} cannot run inside a transaction", "Connect with a URL, a pool or an engine."
                )
    revision.require_head(await store.run(AsyncRunner.revision, reads=True, join=False))


async def maintain(store: AsyncStore, quantize: bool | None) -> int:
    await require_own_transactions(store, "maintain")
    moved, scopes = 0, await _committed(store, statements.script(_LARGE_SCOPES))
    for scope in scopes:
        while step := sum(await _committed(store, statements.scalar("_maintain_scope", scope=scope))):
            moved += step
    if quantize is not None:
        await _committed(store, statements.scalar("_build_hnsw", quantize=quantize))
    elif scopes:
        for graph in await _committed(store, statements.script(_WORN_GRAPHS)):
            await _outside_transaction(store, f"reindex index concurrently {graph}")
        if not all(await _committed(store, statements.scalar("_ensure_hnsw", patient=True))):
            raise LockTimeoutError(
                "a writer is in the way of building the vector indexes", "Try again once it commits."
            )
    await _outside_transaction(store, "vacuum (analyze) memdb.spans, memdb.postings, memdb.texts, memdb.vectors")
    log.info("maintain moved %d vectors in %d large scopes", moved, len(scopes))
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
