from alembic import context
from shop import Base, engine

import memdb.alembic

if context.is_offline_mode():
    context.configure(dialect_name="postgresql", dialect_opts={"paramstyle": "named"})
    with context.begin_transaction():
        context.run_migrations()
else:
    with engine.connect() as connection:
        # Without include_name, an autogenerate that looks at every schema would offer to drop memdb's tables.
        context.configure(
            connection, target_metadata=Base.metadata, include_schemas=True, include_name=memdb.alembic.include_name
        )
        with context.begin_transaction():
            context.run_migrations()
