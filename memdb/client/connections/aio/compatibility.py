"""Whether this client can work with the database's schema. `revision.guarded` has each call ask again."""

from memdb.client import statements
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.schema import revision


async def installed_revision(runner: AsyncRunner) -> str | None:
    if not await runner.one(statements.script(revision.HAS_LEDGER)):
        return None
    return next(iter(await runner.all(statements.script(revision.LEDGER))), None)


async def is_up_to_date(runner: AsyncRunner) -> bool:
    """False if the schema is missing or older. A newer one that no longer serves this client is an error."""
    return await _serves(runner, await installed_revision(runner))


async def require_served(runner: AsyncRunner) -> str | None:
    """Returns the schema's revision."""
    installed = await installed_revision(runner)
    if not await _serves(runner, installed):
        revision.require_head(installed)
    return installed


async def _serves(runner: AsyncRunner, installed: str | None) -> bool:
    if revision.is_newer(installed):
        return bool(await runner.one(statements.script(revision.CLIENT_CHECK)))
    return installed == revision.HEAD
