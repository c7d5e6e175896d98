"""Installing and upgrading the schema, and the rebuild that an upgrade may ask for."""

from collections.abc import Callable

from memdb._log import log
from memdb.client import bridge, statements
from memdb.client.connections.aio import compatibility
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.client.connections.aio.store import AsyncStore
from memdb.schema import revision

Progress = Callable[[int, int], object]  # gets the cards rebuilt so far, and their total

_READ_COMMITTED = statements.script("set transaction isolation level read committed")
_LEFT_TO_REBUILD = statements.select(
    "select scopes, cards from memdb._client_rebuild_status()", lambda row: (row["scopes"], row["cards"])
)
_REBUILD_BATCH = statements.scalar("rebuild")


async def migrate(store: AsyncStore, distribute: bool = False, progress: Progress | None = None) -> str:
    """Returns the schema's revision. One that is newer than this code's is left as it is."""
    from memdb.schema import install

    is_upgrade = await store.run(compatibility.installed_revision, reads=True) in revision.REVISIONS[:-1]

    async def upgrade(runner: AsyncRunner) -> str:
        if is_upgrade:  # It has to see what commits while it waits, whatever the role's default.
            await runner.all(_READ_COMMITTED)
        await runner.all(statements.script(revision.install_step("lock")))
        installed = await compatibility.installed_revision(runner)
        if installed and revision.is_newer(installed) and not distribute:
            await compatibility.require_served(runner)
            return installed
        await runner.all(statements.script(await bridge.async_blocking(install.script, installed, distribute)))
        return revision.HEAD

    reached = await store.run(upgrade)
    log.info("the schema is at revision %s", reached)
    await _rebuild(store, progress)
    return reached


async def migrate_if_behind(store: AsyncStore) -> None:
    """What the embedded database does on connect."""
    if await store.run(compatibility.is_up_to_date, reads=True):
        await _rebuild(store, None)  # The process that upgraded it may have been killed.
    else:
        await migrate(store)


async def left_to_rebuild(store: AsyncStore) -> tuple[int, int]:
    """How many scopes, and how many cards."""
    return await store.run(lambda runner: runner.one(_LEFT_TO_REBUILD), reads=True, join=False)


async def _rebuild(store: AsyncStore, progress: Progress | None) -> None:
    scopes, total = await left_to_rebuild(store)
    if not scopes:
        return
    log.info("rebuilding the text index of %d cards in %d scopes", total, scopes)
    done = 0
    while (cards := await store.run(lambda runner: runner.one(_REBUILD_BATCH), single=True)) is not None:
        done += cards
        if progress:
            progress(done, max(done, total))
