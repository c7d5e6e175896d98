"""Installing and upgrading the schema."""

from memdb._log import log
from memdb.client import bridge, statements
from memdb.client.connections.aio.compatibility import installed_revision
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.client.connections.aio.store import AsyncStore
from memdb.schema import revision


async def migrate(store: AsyncStore, distribute: bool = False) -> None:
    from memdb.schema import install

    async def upgrade(runner: AsyncRunner) -> None:
        await runner.all(statements.script(revision.install_step("lock")))
        script = await bridge.async_blocking(install.script, await installed_revision(runner), distribute)
        await runner.all(statements.script(script))

    await store.run(upgrade)
    log.info("the schema is at revision %s", revision.HEAD)


async def migrate_if_behind(store: AsyncStore) -> None:
    """What the embedded database does on connect."""
    if await store.run(installed_revision, reads=True) in (None, *revision.REVISIONS[:-1]):
        await migrate(store)
