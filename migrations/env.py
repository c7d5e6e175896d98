"""`alembic upgrade head` in the checkout, on $MEMDB_URL or else the embedded server."""

from typing import Any

import psycopg
from alembic import context
from sqlalchemy import NullPool, create_engine

from memdb.client.connections.address import resolve_url
from memdb.schema import install, revision


def migrate(**target: Any) -> None:
    context.configure(**target, **install.VERSION_TABLE)
    execute = install.executor(context.get_context())
    with context.begin_transaction():
        # `alembic current` and its like must change nothing.
        if context.get_context().opts.get("destination_rev") is None:
            context.run_migrations()
            return
        if not context.is_offline_mode():
            execute(revision.install_step("lock"))
        execute(install.preparation(context.get_context().get_current_revision()))
        context.run_migrations(execute=execute)
        execute(install.routines())
        with context.get_context().autocommit_block():
            execute(install.REBUILD)


if context.is_offline_mode():
    migrate(dialect_name="postgresql", dialect_opts={"paramstyle": "named"}, literal_binds=True)
else:
    url = resolve_url(None)
    engine = create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url), poolclass=NullPool)
    with engine.connect() as connection:
        migrate(connection=connection)
