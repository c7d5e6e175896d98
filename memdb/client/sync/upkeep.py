# Generated from ../aio/upkeep.py by `make sync`. Do not edit.
"""Work that keeps searches quick. No result depends on it."""

from memdb.client import statements
from memdb.client.failures import translated
from memdb.client.sync.store import Store

_LARGE_SCOPES = """
    select s.scope from memdb.scopes() s, memdb._clock(s.scope, null, null) c where memdb._is_large(c.facts)
"""
# Vacuum mends a graph node by node. Once a fifth of the rows are dead, building it anew is quicker.
_WORN_GRAPHS = """
    select i.indexrelid::regclass::text from pg_stat_all_tables t join pg_stat_all_indexes i using (relid)
    where t.relid = 'memdb.vectors'::regclass and i.indexrelname in ('live_graph', 'past_graph')
      and t.n_dead_tup > t.n_live_tup / 4
"""


def maintain(store: Store, quantize: bool | None) -> int:
    moved, scopes = 0, store.all(statements.select(_LARGE_SCOPES, statements.first))
    for scope in scopes:
        while step := store.one(statements.scalar("_tidy", scope=scope)):
            moved += step
    if quantize is not None:
        store.all(statements.scalar("_build_graphs", quantize=quantize))
    elif scopes:
        for graph in store.all(statements.script(_WORN_GRAPHS)):
            _outside_transaction(store, f"reindex index concurrently {graph}")
        store.all(statements.scalar("_ensure_graphs", patient=True))
    _outside_transaction(store, "vacuum (analyze) memdb.spans, memdb.postings, memdb.texts, memdb.vectors")
    return moved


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
