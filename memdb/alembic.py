"""For a host application whose own alembic history installs memdb."""

from collections.abc import Mapping

from alembic.operations import Operations
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from memdb._failures import translate
from memdb.schema import install, revision

__all__ = ["include_name", "upgrade"]


def upgrade(bind: Connection | Operations, *, rebuild: bool = True) -> None:
    """Install or upgrade memdb inside the caller's transaction: `memdb.alembic.upgrade(op.get_bind())`.

    An upgrade may have to rebuild the text index, and all calls wait until the transaction ends. For a large store,
    pass `rebuild=False`, and run `memdb migrate` afterwards. A newer schema is left as it is.

    For `alembic upgrade --sql`, which has no connection, pass `op` itself: it prints a fresh install.
    """
    if hasattr(bind, "get_context") and bind.get_context().as_sql:
        install.executor(bind.get_context())(install.script(None))
        return
    connection = bind.get_bind() if hasattr(bind, "get_bind") else bind
    verbatim = {"no_parameters": True}
    try:
        connection.exec_driver_sql(revision.install_step("lock"), execution_options=verbatim)
        installed = connection.exec_driver_sql(revision.HAS_LEDGER).scalar()
        current = connection.exec_driver_sql(revision.LEDGER).scalar() if installed else None
        script = revision.CLIENT_CHECK if revision.is_newer(current) else install.script(current)
        connection.exec_driver_sql(script, execution_options=verbatim)
        while rebuild and connection.exec_driver_sql("select memdb.rebuild()").scalar() is not None:
            pass
    except DBAPIError as error:
        raise translate(error.orig or error) from error


def include_name(name: str | None, type_: str, parent_names: Mapping[str, str | None]) -> bool:
    """Pass as `include_name` where autogenerate runs with `include_schemas=True`, to keep it out of memdb's."""
    return not (type_ == "schema" and name == "memdb")
