"""Read-only SQLAlchemy objects, to join memories to an application's own tables.

They have a MetaData of their own, so the application's `create_all` and autogenerate never see them.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, Double, MetaData, Table, TableValuedAlias, Text, cast, func
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

__all__ = ["cards", "current_cards", "effective", "tombstones"]

_metadata = MetaData(schema="memdb")
_Time = DateTime(timezone=True)


def _card_columns() -> list[Column[Any]]:
    return [
        Column("id", BigInteger, primary_key=True),
        Column("scope", Text, primary_key=True),
        Column("key", Text),
        Column("text", Text),
        Column("value", JSONB),
        Column("valid_from", _Time),
        Column("valid_until", _Time),
        Column("recorded_at", _Time),
        Column("kind", Text),
        Column("tags", ARRAY(Text)),
        Column("metadata", JSONB),
        Column("importance", Double),
        Column("thread", Text),
        Column("sources", ARRAY(BigInteger)),
    ]


current_cards = Table("current_cards", _metadata, *_card_columns())

# Every version, and the stubs of erased cards, whose text is null.
cards = Table("cards", _metadata, *_card_columns())

tombstones = Table(
    "tombstones",
    _metadata,
    Column("id", BigInteger, primary_key=True),
    Column("scope", Text, primary_key=True),
    Column("card_id", BigInteger),
    Column("key", Text),
    Column("at", _Time),
    Column("recorded_at", _Time),
    Column("reason", Text),
)


def effective(scope: Any, as_of: datetime | str | None = None, max_event_id: int | None = None) -> TableValuedAlias:
    """The cards that hold at `as_of`, as a table to select from. `scope` may be a column."""
    from memdb.client.arguments import as_time

    moment = None if as_of is None else as_time("as_of", as_of)
    call = func.memdb.effective(cast(scope, Text), cast(moment, _Time), cast(max_event_id, BigInteger))
    return call.table_valued(*_card_columns())
