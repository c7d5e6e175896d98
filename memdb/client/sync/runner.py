# Generated from ../aio/runner.py by `make generate`. Do not edit.
"""Statements on one connection."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import psycopg
from psycopg import Connection, Cursor
from psycopg.pq import PipelineStatus, TransactionStatus
from psycopg.rows import tuple_row

from memdb._log import log
from memdb.client import statements, wire
from memdb.client.statements import Statement
from memdb.client.sync.fate import MARK, Mark
from memdb.schema import revision

T = TypeVar("T")

_is_direct: WeakKeyDictionary[Connection[Any], bool] = WeakKeyDictionary()


class Runner:
    def __init__(self, connection: Connection[Any]) -> None:
        self._connection = connection
        # A cursor of our own ignores a lent connection's factories, and keeps our adapters out of it.
        self._cursor = Cursor(connection, row_factory=tuple_row)
        wire.register(self._cursor.adapters)

    def all(self, statement: Statement[T]) -> list[T]:
        _send(self._cursor, statement, self._may_prepare())
        return _receive(self._cursor, statement)

    def one(self, statement: Statement[T]) -> T:
        return (self.all(statement))[0]

    def revision(self) -> str | None:
        if not self.one(statements.script(revision.HAS_LEDGER)):
            return None
        return next(iter(self.all(statements.script(revision.LEDGER))), None)

    def transaction(self) -> AbstractContextManager[object]:
        return self._connection.transaction()

    def mark(self) -> Mark:
        """The last act before a commit."""
        return self.one(MARK)

    def _may_prepare(self) -> bool:
        """Behind a pooler, a prepared statement's name may mean nothing, or another client's statement.

        A pooler gives itself away by greeting its client with a process id that is not the server's.
        """
        connection = self._connection
        if connection not in _is_direct:
            greeting = connection.info.backend_pid
            self._cursor.execute("select pg_catalog.pg_backend_pid()", prepare=False)
            _is_direct[connection] = self._cursor.fetchone() == (greeting,)
            if not _is_direct[connection]:
                log.debug("this connection leads through a pooler, so its statements are not prepared")
        return _is_direct[connection]


class BriefRunner(Runner):
    """For one write on a connection in autocommit. BEGIN, the statement and the mark share a round trip."""

    _mark: Mark | None = None

    @staticmethod
    def suits(connection: Connection[Any]) -> bool:
        """A pipeline's closing Flush disarms the idle timeout, and older servers have no other for the mark to set."""
        return connection.info.server_version >= 170000 and connection.info.pipeline_status == PipelineStatus.OFF

    def all(self, statement: Statement[T]) -> list[T]:
        connection, may_prepare = self._connection, self._may_prepare()
        aside = Cursor(connection, row_factory=tuple_row)
        is_first = connection.info.transaction_status == TransactionStatus.IDLE
        with nullcontext() if statement.parameters is None else _pipeline(connection):
            if is_first:
                aside.execute("begin", prepare=False)
            _send(self._cursor, statement, may_prepare)
            _send(aside, MARK, may_prepare)
        [self._mark] = _receive(aside, MARK)
        return _receive(self._cursor, statement)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if self._connection.info.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
                with suppress(psycopg.OperationalError):
                    self._connection.rollback()
            raise
        self._connection.commit()

    def mark(self) -> Mark:
        return self._mark or super().mark()


def _send(cursor: Cursor[Any], statement: Statement[Any], may_prepare: bool) -> None:
    if statement.parameters is None:
        cursor.execute(statement.sql, prepare=False)
    else:
        cursor.execute(statement.sql, statement.parameters, binary=True, prepare=None if may_prepare else False)


def _receive(cursor: Cursor[Any], statement: Statement[T]) -> list[T]:
    return [statement.read(row) for row in cursor.fetchall()] if cursor.rownumber == 0 else []


@contextmanager
def _pipeline(connection: Connection[Any]) -> Iterator[None]:
    """Raises only the first error. Left to itself, psycopg would log those that follow from it."""
    errors = []
    try:
        with connection.pipeline():
            try:
                yield
            except psycopg.Error as error:
                errors.append(error)
    except psycopg.Error as error:
        errors.append(error)
    finally:
        # A server that says goodbye in the middle of a pipeline leaves it neither closed nor usable.
        if not connection.closed and connection.pgconn.pipeline_status != PipelineStatus.OFF:
            connection.pgconn.finish()
    if errors:
        raise errors[0]
