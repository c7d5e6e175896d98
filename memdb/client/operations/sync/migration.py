# Generated from ../aio/migration.py by `make generate`. Do not edit.
"""Installing and upgrading the schema, and the rebuild that an upgrade may ask for."""

from collections.abc import Callable

from memdb._log import log
from memdb.client import bridge, statements
from memdb.client.connections.sync import compatibility
from memdb.client.connections.sync.runner import Runner
from memdb.client.connections.sync.store import Store
from memdb.schema import revision

Progress = Callable[[int, int], object]  # gets the cards rebuilt so far, and their total

_READ_COMMITTED = statements.script("set transaction isolation level read committed")
_LEFT_TO_REBUILD = statements.select(
    "select scopes, cards from memdb._client_rebuild_status()", lambda row: (row["scopes"], row["cards"])
)
_REBUILD_BATCH = statements.scalar("rebuild")


def migrate(store: Store, distribute: bool = False, progress: Progress | None = None) -> str:
    """Returns the schema's revision. One that is newer than this code's is left as it is."""
    from memdb.schema import install

    is_upgrade = store.run(compatibility.installed_revision, reads=True) in revision.REVISIONS[:-1]

    def upgrade(runner: Runner) -> str:
        if is_upgrade:  # It has to see what commits while it waits, whatever the role's default.
            runner.all(_READ_COMMITTED)
        runner.all(statements.script(revision.install_step("lock")))
        installed = compatibility.installed_revision(runner)
        if installed and revision.is_newer(installed) and not distribute:
            compatibility.require_served(runner)
            return installed
        runner.all(statements.script(bridge.blocking(install.script, installed, distribute)))
        return revision.HEAD

    reached = store.run(upgrade)
    log.info("the schema is at revision %s", reached)
    _rebuild(store, progress)
    return reached


def migrate_if_behind(store: Store) -> None:
    """What the embedded database does on connect."""
    if store.run(compatibility.is_up_to_date, reads=True):
        _rebuild(store, None)  # The process that upgraded it may have been killed.
    else:
        migrate(store)


def left_to_rebuild(store: Store) -> tuple[int, int]:
    """How many scopes, and how many cards."""
    return store.run(lambda runner: runner.one(_LEFT_TO_REBUILD), reads=True, join=False)


def _rebuild(store: Store, progress: Progress | None) -> None:
    scopes, total = left_to_rebuild(store)
    if not scopes:
        return
    log.info("rebuilding the text index of %d cards in %d scopes", total, scopes)
    done = 0
    while (cards := store.run(lambda runner: runner.one(_REBUILD_BATCH), single=True)) is not None:
        done += cards
        if progress:
            progress(done, max(done, total))
