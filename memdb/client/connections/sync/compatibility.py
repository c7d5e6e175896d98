# Generated from ../aio/compatibility.py by `make generate`. Do not edit.
"""Whether this client can work with the database's schema."""

from memdb.client import statements
from memdb.client.connections.sync.runner import Runner
from memdb.schema import revision


def installed_revision(runner: Runner) -> str | None:
    if not runner.one(statements.script(revision.HAS_LEDGER)):
        return None
    return next(iter(runner.all(statements.script(revision.LEDGER))), None)


def require_served(runner: Runner) -> None:
    revision.require_head(installed_revision(runner))
