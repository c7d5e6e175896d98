# Generated from ../aio/commit_outcome.py by `make generate`. Do not edit.
"""Finds out whether a transaction committed, when the reply to its COMMIT never came."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from memdb.client import bridge
from memdb.client.statements import Statement, only_value
from memdb.errors import ConnectionFailedError, MemdbError, UnknownFateError

PATIENCE_SECONDS = 30

# A crash resets the statistics, and another server has its own.
_ERA = "extract(epoch from pg_catalog.pg_stat_get_bgwriter_stat_reset_time())::text"


class Mark(NamedTuple):
    """What a transaction can be known by afterwards."""

    xid: str | None  # None if it changed nothing
    era: str
    event: str | None  # the last that it appended, as memdb._append_event notes it
    is_distributed: bool


# The timeout frees the scope's lock from a client that vanishes between here and its COMMIT.
MARK = Statement(
    f"""
    select pg_catalog.pg_current_xact_id_if_assigned()::text as xid, {_ERA} as era,
           pg_catalog.current_setting('memdb.appended', true) as event,
           pg_catalog.to_regnamespace('memdb_worker') is not null as is_distributed,
           pg_catalog.set_config(
               case when pg_catalog.current_setting('server_version_num')::integer >= 170000
                    then 'transaction_timeout' else 'idle_in_transaction_session_timeout' end, '20s', true)
    """,
    {},
    lambda row: Mark(*(row[name] for name in Mark._fields)),
)

_STATUS = f"""
    select case when %(xid)s::text::xid8 >= pg_catalog.pg_current_xact_id() then 'aborted'
                else pg_catalog.pg_xact_status(%(xid)s::text::xid8) end as status,
           {_ERA} as era
"""
_IS_IN_JOURNAL = """
    select memdb._client_lookup('has_event', pg_catalog.jsonb_build_object(
        'scope', %(scope)s::text, 'id', %(id)s::text, 'epoch', %(moment)s::text))
"""

Ask = Callable[[Statement[Any]], list[Any]]


def has_committed(mark: Mark, ask: Ask) -> bool:
    """`ask` reads through another connection. False means that it never will commit, and is safe to do again."""
    if mark.is_distributed:
        raise unknown("Citus does not tell what its worker did")
    deadline, obstacle = time.monotonic() + PATIENCE_SECONDS, "the transaction is still under way"
    while time.monotonic() < deadline:
        try:
            if (committed := _verdict(mark, ask)) is not None:
                return committed
        except ConnectionFailedError as error:
            obstacle = error.message
        except UnknownFateError:
            raise
        except MemdbError as error:
            raise unknown(error.message) from error
        bridge.pause(0.05)
    raise unknown(obstacle)


def _verdict(mark: Mark, ask: Ask) -> bool | None:
    if mark.xid is None:
        return True
    [found] = ask(Statement(_STATUS, {"xid": mark.xid}, dict))
    status, era = found["status"], found["era"]
    if status == "in progress":
        return None
    if status == "aborted":
        return False
    if status == "committed" and era == mark.era:
        return True
    # A crash or a failover can hand a lost transaction's id to another, so only the journal can tell.
    if not mark.event:
        raise unknown("the server has crashed or changed since")
    event = dict(zip(("id", "moment", "scope"), mark.event.split(" ", 2), strict=True))
    [is_there] = ask(Statement(_IS_IN_JOURNAL, event, only_value))
    return bool(is_there)


def unknown(obstacle: str) -> UnknownFateError:
    return UnknownFateError(
        f"the connection was lost during a commit, and whether it took effect is unknown: {obstacle}",
        "Look at the scope's changes before you write it again. A call with an idempotency_key is safe to repeat.",
    )
