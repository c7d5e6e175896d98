"""Install memdb, and create the orders."""

import sqlalchemy as sa
from alembic import op

import memdb.alembic

revision = "0001"
down_revision = None


def upgrade() -> None:
    memdb.alembic.upgrade(op)
    op.create_table(
        "orders",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("customer", sa.String, nullable=False),
        sa.Column("item", sa.String, nullable=False),
    )
