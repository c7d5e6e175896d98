# Generated from ../aio/migration.py by `make generate`. Do not edit.
"""Installing and upgrading the schema."""

from memdb._log import log
from memdb.client import bridge, statements
from memdb.client.connections.sync.compatibility import installed_revision
from memdb.client.connections.sync.runner import Runner
from memdb.client.connections.sync.store import Store
from memdb.schema import revision


def migrate(store: Store, distribute: bool = False) -> None:
    from memdb.schema import install

    def upgrade(runner: Runner) -> None:
        runner.all(statements.script(revision.install_step("lock")))
        script = bridge.blocking(install.script, installed_revision(runner), distribute)
        runner.all(statements.script(script))

    store.run(upgrade)
    log.info("the schema is at revision %s", revision.HEAD)


def migrate_if_behind(store: Store) -> None:
    """What the embedded database does on connect."""
    if store.run(installed_revision, reads=True) in (None, *revision.REVISIONS[:-1]):
        migrate(store)
