"""The SQL that installs or upgrades memdb: checks, then alembic's revisions, then every file in sql/."""

import io
import json
from collections.abc import Callable
from typing import Any

from alembic.runtime.migration import MigrationContext, MigrationStep
from alembic.script import ScriptDirectory
from sqlalchemy import text

from memdb.schema import sources
from memdb.schema.revision import HEAD, OLDEST_CLIENT, install_step, refuse_newer, source_folder

VERSION_TABLE: dict[str, Any] = {"version_table_schema": "memdb"}

# A revision executes this to have memdb.texts and memdb.postings made anew once the upgrade has committed.
REQUEST_REBUILD = "set local memdb.rebuild_requested = on;"
# Outside a transaction, this does so.
REBUILD = "do $$ begin while memdb.rebuild() is not null loop commit; end loop; end $$;"


def script(revision: str | None, distribute: bool = False) -> str:
    """All that takes a database from `revision` (None: no memdb yet) to this code's, to run in one transaction."""
    refuse_newer(revision)
    return "\n".join([preparation(revision), _revisions_after(revision), routines(distribute)])


def preparation(revision: str | None) -> str:
    """What comes before alembic's revisions."""
    settings = {
        "from_revision": revision or "",
        "to_revision": HEAD,
        "oldest_client": OLDEST_CLIENT,
        "headings": json.dumps(sources.headings(), indent=0),
    }
    return "\n".join(
        [
            *(f"set local memdb.{name} = $setting${value}$setting$;" for name, value in settings.items()),
            _steps("lock", "check_revision", "extensions", "versions", "locale", "enter", "drain", "citus_before"),
        ]
    )


def routines(distribute: bool = False) -> str:
    """What comes after them."""
    return "\n".join(
        [
            _steps(*["distribute"] * distribute, "citus_tables", "set_aside_functions"),
            sources.definitions(),
            _steps("retire_functions", "next_place", "privileges", "citus_after", "announce", "leave"),
        ]
    )


def executor(context: MigrationContext) -> Callable[[str], None]:
    """Run or print SQL as it stands, with no colon or percent sign taken for a parameter."""

    def execute(sql: str) -> None:
        if context.as_sql:
            context.impl.static_output(sql)
        else:
            context.execute(text(sql.replace(":", r"\:")))

    return execute


def _steps(*names: str) -> str:
    return "\n".join(map(install_step, names))


def _revisions_after(revision: str | None) -> str:
    # Not alembic.command: it would take over the `op` and `context` of a host application's running migration.
    scripts = ScriptDirectory(source_folder("migrations"))
    steps = [
        MigrationStep.upgrade_from_script(scripts.revision_map, step)
        for step in reversed(list(scripts.iterate_revisions("head", revision)))
    ]
    output = io.StringIO()
    options = {"as_sql": True, "output_buffer": output, "starting_rev": revision, "transactional_ddl": False}
    context = MigrationContext.configure(
        dialect_name="postgresql", opts={**options, **VERSION_TABLE, "fn": lambda *_: steps}
    )
    context.run_migrations(execute=executor(context))
    return output.getvalue()
