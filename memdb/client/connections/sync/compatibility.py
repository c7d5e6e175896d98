# Generated from ../aio/compatibility.py by `make generate`. Do not edit.
"""Whether this client can work with the database's schema. `revision.guarded` has each call ask again."""

from memdb.client import statements
from memdb.client.connections.sync.runner import Runner
from memdb.schema import revision


def installed_revision(runner: Runner) -> str | None:
    if not runner.one(statements.script(revision.HAS_LEDGER)):
        return None
    return next(iter(runner.all(statements.script(revision.LEDGER))), None)


def is_up_to_date(runner: Runner) -> bool:
    """False if the schema is missing or older. A newer one that no longer serves this client is an error."""
    return _serves(runner, installed_revision(runner))


def require_served(runner: Runner) -> str | None:
    """Returns the schema's revision."""
    installed = installed_revision(runner)
    if not _serves(runner, installed):
        revision.require_head(installed)
    return installed


def _serves(runner: Runner, installed: str | None) -> bool:
    if revision.is_newer(installed):
        return bool(runner.one(statements.script(revision.CLIENT_CHECK)))
    return installed == revision.HEAD
