# Generated from ../aio/upkeep.py by `make sync`. Do not edit.
"""Work that keeps searches quick. No result depends on it."""

from typing import Any

from psycopg.pq import TransactionStatus

from memdb.client import statements
from memdb.client.failures import translated
from memdb.client.sync.store import Runner, Store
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


def require_own_transactions(store: Store, method: str) -> None:
    with translated():
        with store.source.connection(join=False) as connection:
            if connection.info.transaction_status != TransactionStatus.IDLE:
                raise InvalidInputError(
                    f"{method} cannot run inside a transaction", "Connect with a URL, a pool or an engine."
                )
    revision.require_head(store.run(Runner.revision, join=False))


def maintain(store: Store, quantize: bool | None) -> int:
    require_own_transactions(store, "maintain")
    moved, scopes = 0, _committed(store, statements.script(_LARGE_SCOPES))
    for scope in scopes:
        while step := sum(_committed(store, statements.scalar("_tidy", scope=scope))):
            moved += step
    if quantize is not None:
        _committed(store, statements.scalar("_build_graphs", quantize=quantize))
    elif scopes:
        for graph in _committed(store, statements.script(_WORN_GRAPHS)):
            _outside_transaction(store, f"reindex index concurrently {graph}")
        if not all(_committed(store, statements.scalar("_ensure_graphs", patient=True))):
            raise LockTimeoutError(
                "a writer is in the way of building the vector indexes", "Try again once it commits."
            )
    _outside_transaction(store, "vacuum (analyze) memdb.spans, memdb.postings, memdb.texts, memdb.vectors")
    return moved


def _committed(store: Store, statement: statements.Statement[Any]) -> list[Any]:
    return store.run(lambda runner: runner.all(statement), single=True, join=False)


def _outside_transaction(store: Store, sql: str) -> None:
    with translated():
        with store.source.connection(join=False) as connection:
            autocommit = connection.autocommit
            if not autocommit:
                connection.set_autocommit(True)
            try:
                connection.execute(sql, prepare=False)
            finally:
                if not autocommit:
                    connection.set_autocommit(False)
