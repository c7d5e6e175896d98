"""Which schema this code works with. It imports nothing heavy: every connect asks."""

from pathlib import Path

from memdb.errors import SchemaError

REVISIONS = ("0001", "0002")
HEAD = REVISIONS[-1]
# This schema serves code whose own HEAD is this or later. The installer records it in memdb.schema_state.
OLDEST_CLIENT = "0002"

HAS_LEDGER = """
    select exists (
        select from pg_catalog.pg_tables where schemaname = 'memdb' and tablename = 'alembic_version'
    ) as installed
"""
LEDGER = "select version_num from memdb.alembic_version"


def source_folder(name: str) -> Path:
    """`sql` or `migrations`: beside this file in a wheel, at the top of a checkout."""
    packaged = Path(__file__).with_name(name)
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / name


def install_step(name: str) -> str:
    return (source_folder("sql") / "install" / f"{name}.sql").read_text(encoding="utf-8")


def guarded(query: str) -> str:
    """The query, made to wait for an upgrade that is under way, and to fail if the schema no longer serves this code.

    PostgreSQL locks the table while it parses, before it looks up a function or takes the statement's snapshot. So a
    call sees the schema wholly before an upgrade or wholly after it, and never has to be tried again.
    """
    return (
        "with upgrade as (select from memdb.schema_state) "
        f"select * from ({query}) guarded where memdb._client_check('{HEAD}')"
    )


CLIENT_CHECK = guarded("select true")


def is_newer(revision: str | None) -> bool:
    return revision is not None and revision not in REVISIONS


def refuse_newer(revision: str | None) -> None:
    if is_newer(revision):
        raise SchemaError(
            f"the database's memdb schema is at revision {revision}, newer than this code's {HEAD}",
            "Upgrade the package: pip install --upgrade memdb-pg.",
        )


def require_head(revision: str | None) -> None:
    refuse_newer(revision)
    if revision != HEAD:
        state = "is not installed in this database" if revision is None else f"is at revision {revision}, not {HEAD}"
        raise SchemaError(f"memdb's schema {state}", "Run `memdb migrate`, or call db.migrate().")
