"""Checks for the faults that would otherwise show only as poor or empty results."""

import re
import uuid
from typing import Any

from memdb.client import bridge, embedding, statements
from memdb.client.connections.aio.compatibility import is_up_to_date, require_served
from memdb.client.connections.aio.scoped import AsyncScopedStore
from memdb.client.connections.aio.store import AsyncStore
from memdb.client.operations.aio.migration import left_to_rebuild
from memdb.client.pin import Pin
from memdb.client.searching.aio.search import AsyncSearch
from memdb.client.writing.aio.cards import remember_all
from memdb.errors import AccessDeniedError, MemdbError, ReadOnlyError, SchemaError
from memdb.results import Check, Preflight
from memdb.schema import revision

# Earlier releases can corrupt an HNSW index during vacuum, and before 0.8.2 overflow in a parallel build.
SOUND_PGVECTOR = (0, 8, 4)

CANARY = "Канарейка поёт в «ШАХТАХ» src/mine_shaft.rs"

_VERSIONS = """
    select current_setting('server_version') as server,
           (select extversion from pg_extension where extname = 'vector') as pgvector
"""


async def cheap_checks(store: AsyncStore) -> None:
    """On every connect. A missing or older schema passes for now, since the next call may be `migrate`."""
    if await store.run(is_up_to_date, reads=True, join=False):
        await _fetch(store, revision.install_step("versions") + revision.install_step("locale"))
        await _embedder(store)
        store.schema_is_current = True


async def all_checks(store: AsyncStore, strict: bool) -> Preflight:
    store.require_open()
    steps = {
        "login": _login,
        "versions": _versions,
        "schema": _schema,
        "rebuild": _rebuild,
        "locale": _locale,
        "reembed": _unfinished_change,
        "embedder": _embedder,
        "vectors": _backlog,
        "sleep": _passes,
        "canary": _canary,
    }
    checks = []
    for name, step in steps.items():
        try:
            detail, cure = await step(store)
            if detail:
                checks.append(Check(name, "warning" if cure else "ok", detail, cure))
        except MemdbError as error:
            if strict:
                raise
            checks.append(Check(name, "failed", error.message, error.hint))
            break  # Each check relies on those before it.
    return Preflight(checks)


Finding = tuple[str, str | None]  # what was found and, for a warning, its cure


async def _login(store: AsyncStore) -> Finding:
    [login] = await _fetch(store, "select current_user::text as role, current_database()::text as database")
    return f"{login['role']} in database {login['database']}", None


async def _versions(store: AsyncStore) -> Finding:
    await _fetch(store, revision.install_step("versions"))
    [versions] = await _fetch(store, _VERSIONS)
    server, pgvector = versions["server"], versions["pgvector"]
    found = f"PostgreSQL {server}, pgvector {pgvector or 'not created yet'}"
    if pgvector and tuple(map(int, re.findall(r"\d+", pgvector))) < SOUND_PGVECTOR:
        return (
            f"{found}, which can damage an HNSW index during vacuum",
            "For scopes of 2,000 facts or more, use a server with pgvector 0.8.4 or later, as compose.yaml does.",
        )
    return found, None


async def _schema(store: AsyncStore) -> Finding:
    installed = await store.run(require_served, reads=True, join=False)
    if installed != revision.HEAD:
        return f"revision {installed}, which still serves this code's {revision.HEAD}", "Upgrade the package soon."
    return f"revision {installed}", None


async def _rebuild(store: AsyncStore) -> Finding:
    scopes, cards = await left_to_rebuild(store)
    if not scopes:
        return "", None
    return (
        f"an upgrade has left the text index to be rebuilt (scopes: {scopes}, cards: {cards})",
        "Unless it is running, run `memdb migrate`. Until then those scopes cannot be searched.",
    )


async def _locale(store: AsyncStore) -> Finding:
    await _fetch(store, revision.install_step("locale"))
    return "folds and splits Cyrillic", None


async def _unfinished_change(store: AsyncStore) -> Finding:
    for change in await _look_up(store, "reembedding"):
        return (
            "a change of model to {name} ({dimensions} dimensions) is unfinished: {staged} of {total} cards".format(
                **change
            ),
            "Unless it is running, resume it with `memdb reembed --to` that model, or use `memdb reembed --cancel`.",
        )
    return "", None


async def _embedder(store: AsyncStore) -> Finding:
    filled = await _look_up(store, "embedder")
    if not filled:
        return f"{store.embedder.name if store.embedder else 'none'}; the store has no vectors yet", None
    name, dimensions = filled[0]["name"], filled[0]["dimensions"]
    if store.embedder is None:
        return f"none; the store was filled by {name or 'an unnamed model'}, {dimensions} dimensions", None
    size = await bridge.async_blocking(embedding.dimensions_of, store.embedder)
    await _look_up(store, "check_embedder", embedder=store.embedder.name, dimensions=size)
    return f"{store.embedder.name}, {dimensions} dimensions", None


async def _backlog(store: AsyncStore) -> Finding:
    [waiting] = await _look_up(store, "count_unembedded")
    if waiting and store.embedder:
        return f"cards awaiting a vector: {waiting}", "Run `memdb embed`. Until then only their words find them."
    return f"cards awaiting a vector: {waiting}", None


async def _passes(store: AsyncStore) -> Finding:
    troubled = await _look_up(store, "troubled_passes")
    if not troubled:
        return "no pass has failed or hung", None
    scope, day, error = troubled[0]["scope"], troubled[0]["started_at"][:10], troubled[0]["error"]
    others = f" (and in {len(troubled) - 1} more)" if troubled[1:] else ""
    return (
        f"the pass of {day} in scope {scope!r}{others} {f'failed: {error}' if error else 'has not finished'}",
        "It is tried again within an hour of the scope's next use. `memdb sleep` shows the whole error.",
    )


async def _canary(store: AsyncStore) -> Finding:
    vector: Any
    if store.embedder:
        [vector] = await bridge.async_blocking(embedding.document_vectors, store.embedder, [CANARY], [None])
    else:
        vector = [1.0] * next((filled["dimensions"] for filled in await _look_up(store, "embedder")), 3)
    async with store.transaction(keep=False, join=False) as rehearsal:
        scoped = AsyncScopedStore(rehearsal, f"preflight-{uuid.uuid4()}", Pin())
        try:
            [card] = await remember_all(scoped, [{"text": CANARY, "embedding": vector}])
        except AccessDeniedError:
            return "not run: the role may not write to a new scope", None
        except ReadOnlyError:
            return "not run: the connection is read-only", "Run preflight on the primary too."
        searches = {
            "vector": await AsyncSearch.of(scoped, "", {"embedding": vector, "channels": ["vector"]}),
            "text": await AsyncSearch.of(scoped, "шахта", {"channels": ["text"]}),
            "substring": await AsyncSearch.of(scoped, "MINE_SHAFT", {"channels": ["substring"]}),
        }
        found = {channel: await search.hits() for channel, search in searches.items()}
    for channel, hits in found.items():
        if [hit.id for hit in hits] != [card.id]:
            raise SchemaError(
                f"the {channel} channel did not find a card just written",
                "Run `memdb migrate` to restore the functions.",
            )
    return "found by vector, text and substring, then rolled back", None


async def _fetch(store: AsyncStore, sql: str) -> list[Any]:
    return await store.run(lambda runner: runner.all(statements.Statement(sql, None, dict)), reads=True, join=False)


async def _look_up(store: AsyncStore, name: str, /, **arguments: object) -> list[Any]:
    request = statements.request("lookup", name, **arguments)
    return await store.run(lambda runner: runner.all(request), reads=True, join=False)
