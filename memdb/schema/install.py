"""The SQL that installs or upgrades memdb: checks, then alembic's revisions, then every file in sql/."""

import io
from collections.abc import Callable
from typing import Any

from alembic.runtime.migration import MigrationContext, MigrationStep
from alembic.script import ScriptDirectory
from sqlalchemy import text

from memdb.schema.revision import install_step, refuse_newer, source_folder

VERSION_TABLE: dict[str, Any] = {"version_table_schema": "memdb"}


def script(revision: str | None, distribute: bool = False) -> str:
    """All that takes a database from `revision` (None: no memdb yet) to this code's, to run in one transaction."""
    refuse_newer(revision)
    spreading = [install_step("distribute")] if distribute else []
    return "\n".join([preparation(), _revisions_after(revision), *spreading, routines()])


def preparation() -> str:
    return "\n".join(
        install_step(step) for step in ("lock", "extensions", "versions", "locale", "enter", "citus_before")
    )


def routines() -> str:
    """Views come last. Functions do not depend on each other until they run."""
    root = source_folder("sql")
    files = [file for file in root.glob("*/*.sql") if file.parent.name != "install"]
    files.sort(key=lambda file: (file.parent.name == "views", file))
    sources = (f"-- {file.relative_to(root).as_posix()}\n{file.read_text(encoding='utf-8')}" for file in files)
    return "\n".join([*sources, *map(install_step, ("privileges", "citus_after", "leave"))])


def executor(context: MigrationContext) -> Callable[[str], None]:
    """Run or print SQL as it stands, with no colon or percent sign taken for a parameter."""

    def execute(sql: str) -> None:
        if context.as_sql:
            context.impl.static_output(sql)
        else:
            context.execute(text(sql.replace(":", r"\:")))

    return execute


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
