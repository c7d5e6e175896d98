# Generated from ../aio/upkeep.py by `make generate`. Do not edit.
"""Looking after a store: counting it, checking it, and keeping its searches quick."""

from typing import Any

from psycopg.pq import TransactionStatus

from memdb._failures import translated
from memdb._log import log
from memdb.client import statements
from memdb.client.arguments import as_flag
from memdb.client.connections.sync.compatibility import require_served
from memdb.client.connections.sync.store import Store
from memdb.errors import InvalidInputError
from memdb.results import Fault, ScopeStats, Verification


def stats(store: Store, scope: str | None) -> list[ScopeStats]:
    if scope is not None:
        return store.read(statements.rows(ScopeStats, "stats", scope=scope))
    every = f"select {statements.columns(ScopeStats)} from memdb.scopes() s, memdb.stats(s.scope) r"
    return store.read(statements.select(every, statements.reader(ScopeStats)))


def verify(store: Store, only: str | None, repair: bool) -> Verification:
    """A scope at a time, so that no snapshot or lock is held for long."""
    as_flag("repair", repair)
    scopes = [only] if only is not None else sorted(store.read(statements.request("lookup", "every_scope")))
    faults, repaired, unembedded = [], [], 0
    for scope in scopes:
        check = statements.rows(Fault, "verify", scope=scope)
        found = store.read(check)
        if repair and any(fault.part != "journal" for fault in found):
            store.all(statements.rows(Fault, "repair", scope=scope))
            before, found = found, store.read(check)
            remaining = set(found)
            repaired += [fault for fault in before if fault not in remaining]
        faults += found
        unembedded += (stats(store, scope))[0].unembedded
    if faults or repaired:
        log.info("verify found %d faults, and repaired %d", len(faults) + len(repaired), len(repaired))
    return Verification(scopes=len(scopes), faults=faults, repaired=repaired, unembedded=unembedded)


def require_own_transactions(store: Store, method: str) -> None:
    store.require_open()
    with translated():
        with store.source.connection(join=False) as connection:
            if connection.info.transaction_status != TransactionStatus.IDLE:
                raise InvalidInputError(
                    f"{method} cannot run inside a transaction", "Connect with a URL, a pool or an engine."
                )
    store.run(require_served, reads=True, join=False)


def maintain(store: Store, quantize: bool | None) -> int:
    require_own_transactions(store, "maintain")
    quantize = None if quantize is None else as_flag("quantize", quantize)
    moved, scopes = 0, _committed(store, "begin")
    for scope in scopes:
        while step := sum(_committed(store, "step", scope=scope)):
            moved += step
    # The schema says which commands, since a function can run neither VACUUM nor a concurrent REINDEX.
    for command in _committed(store, "finish", quantize=quantize):
        _outside_transaction(store, command)
    log.info("maintain moved %d vectors in %d large scopes", moved, len(scopes))
    return moved


def _committed(store: Store, name: str, /, **arguments: object) -> list[Any]:
    request = statements.request("maintain", name, **arguments)
    return store.run(lambda runner: runner.all(request), single=True, join=False)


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
