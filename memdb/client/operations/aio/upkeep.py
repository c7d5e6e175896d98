"""Looking after a store: counting it, checking it, and keeping its searches quick."""

from typing import Any

from psycopg.pq import TransactionStatus

from memdb._failures import translated
from memdb._log import log
from memdb.client import statements
from memdb.client.arguments import as_flag
from memdb.client.connections.aio.compatibility import require_served
from memdb.client.connections.aio.store import AsyncStore
from memdb.errors import InvalidInputError
from memdb.results import Fault, ScopeStats, Verification


async def stats(store: AsyncStore, scope: str | None) -> list[ScopeStats]:
    if scope is not None:
        return await store.read(statements.rows(ScopeStats, "stats", scope=scope))
    every = f"select {statements.columns(ScopeStats)} from memdb.scopes() s, memdb.stats(s.scope) r"
    return await store.read(statements.select(every, statements.reader(ScopeStats)))


async def verify(store: AsyncStore, only: str | None, repair: bool) -> Verification:
    """A scope at a time, so that no snapshot or lock is held for long."""
    as_flag("repair", repair)
    scopes = [only] if only is not None else sorted(await store.read(statements.request("lookup", "every_scope")))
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
    store.require_open()
    with translated():
        async with store.source.connection(join=False) as connection:
            if connection.info.transaction_status != TransactionStatus.IDLE:
                raise InvalidInputError(
                    f"{method} cannot run inside a transaction", "Connect with a URL, a pool or an engine."
                )
    await store.run(require_served, reads=True, join=False)


async def maintain(store: AsyncStore, quantize: bool | None) -> int:
    await require_own_transactions(store, "maintain")
    quantize = None if quantize is None else as_flag("quantize", quantize)
    moved, scopes = 0, await _committed(store, "begin")
    for scope in scopes:
        while step := sum(await _committed(store, "step", scope=scope)):
            moved += step
    # The schema says which commands, since a function can run neither VACUUM nor a concurrent REINDEX.
    for command in await _committed(store, "finish", quantize=quantize):
        await _outside_transaction(store, command)
    log.info("maintain moved %d vectors in %d large scopes", moved, len(scopes))
    return moved


async def _committed(store: AsyncStore, name: str, /, **arguments: object) -> list[Any]:
    request = statements.request("maintain", name, **arguments)
    return await store.run(lambda runner: runner.all(request), single=True, join=False)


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
