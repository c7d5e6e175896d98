"""Whether this client can work with the database's schema."""

from memdb.client import statements
from memdb.client.connections.aio.runner import AsyncRunner
from memdb.schema import revision


async def installed_revision(runner: AsyncRunner) -> str | None:
    if not await runner.one(statements.script(revision.HAS_LEDGER)):
        return None
    return next(iter(await runner.all(statements.script(revision.LEDGER))), None)


async def require_served(runner: AsyncRunner) -> None:
    revision.require_head(await installed_revision(runner))
