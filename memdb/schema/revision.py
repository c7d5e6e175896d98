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


def refuse_newer(revision: str | None) -> None:
    if revision is not None and revision not in REVISIONS:
        raise SchemaError(
            f"the database's memdb schema is at revision {revision}, newer than this code's {HEAD}",
            "Upgrade the package: pip install --upgrade memdb-pg.",
        )


def require_head(revision: str | None) -> None:
    refuse_newer(revision)
    if revision != HEAD:
        state = "is not installed in this database" if revision is None else f"is at revision {revision}, not {HEAD}"
        raise SchemaError(f"memdb's schema {state}", "Run `memdb migrate`, or call db.migrate().")
