"""Commands that look after a store."""

import os
import shutil
import time
from typing import Annotated

import typer
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import memdb
from memdb.cli.options import Json, Url
from memdb.cli.output import progress_bar, say, to_json
from memdb.client import statements
from memdb.client.connections.address import given_url
from memdb.client.operations.sync import migration
from memdb.hooks.sessions import recent_failures

MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "failed": ("✕", "red")}


def migrate(
    sql: Annotated[bool, typer.Option("--sql", help="Print the script for a DBA; connect to nothing.")] = False,
    start: Annotated[str | None, typer.Option("--from", help="With --sql: the revision that is installed.")] = None,
    distribute: Annotated[bool, typer.Option("--distribute", help="Spread the tables over a Citus cluster.")] = False,
    url: Url = None,
) -> None:
    """Install or upgrade the schema."""
    if sql:
        from memdb.schema import install

        script = install.script(start, distribute)
        print(f"begin isolation level read committed;\nset local client_encoding = 'UTF8';\n{script}\ncommit;")
        print(install.REBUILD)
    elif start:
        raise typer.BadParameter("it needs --sql", param_hint="--from")
    else:
        with memdb.Database._open(url, None, 1, check=False) as db, progress_bar() as bar:
            task = bar.add_task("Upgrading", total=None)

            def show(done: int, total: int) -> None:
                bar.update(task, description="Rebuilding the text index", completed=done, total=total)

            reached = migration.migrate(db._store, distribute, show)
        say(f"the schema is at revision {reached}")


def maintain(
    quantize: Annotated[
        bool | None, typer.Option(help="Rebuild the vector indexes in one bit a dimension, or back. Writers wait.")
    ] = None,
    url: Url = None,
) -> None:
    """Bring the indexes into their best shape. Results are right without it."""
    with memdb.connect(url, embedder=None) as db:
        say(f"vacuumed; vectors moved: {db.maintain(quantize=quantize)}")


def doctor(url: Url = None, as_json: Json = False) -> None:
    """Check the login, versions, schema, locale, model and every search channel."""
    try:
        with memdb.Database._open(url, "default", 1, check=False) as db:
            report = db.preflight(strict=False)
    except memdb.MemdbError as error:
        name = "login" if isinstance(error, memdb.DatabaseError) else "set-up"
        report = memdb.Preflight([memdb.Check(name, "failed", error.message, error.hint)])
    if failures := recent_failures():
        report = memdb.Preflight([*report.checks, failures])
    if as_json:
        print(to_json({"ok": report.ok, "checks": report.checks}))
    for check in [] if as_json else report.checks:
        say(MARKS[check.status], (f" {check.name:9}", "bold"), check.detail)
        if check.cure:
            say(" " * 11, (check.cure, MARKS[check.status][1]))
    if not report.ok:
        raise typer.Exit(1)


def embed(
    watch: Annotated[bool, typer.Option("--watch", help="Keep going as cards arrive, until interrupted.")] = False,
    interval: Annotated[float, typer.Option(min=0.01, help="With --watch: seconds between looks.")] = 1.0,
    scope: Annotated[str | None, typer.Option("--scope", "-s", help="Only this scope. Default: all.")] = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Give vectors to cards that were written without, as from SQL."""
    with memdb.connect(url) as db:
        if db.embedder is None:
            raise memdb.InvalidInputError("MEMDB_EMBEDDER is none, so nothing can make vectors", "Name a model.")
        done: set[memdb.ScopeSummary] = set()
        while True:
            scopes = {summary for summary in db.scopes(scope) if scope in (None, summary.scope)}
            embedded = sum(embed_with_progress(db, summary.scope) for summary in scopes - done)
            if embedded or not watch:
                print(to_json({"embedded": embedded}) if as_json else f"cards embedded: {embedded}", flush=True)
            if not watch:
                return
            done = scopes
            time.sleep(interval)


def embed_with_progress(db: memdb.Database, scope: str) -> int:
    [waiting] = db._store.read(statements.request("lookup", "count_unembedded", scope=scope))
    with progress_bar() as progress:
        task = progress.add_task("Embedding", total=waiting)
        return db.scope(scope).embed(progress=lambda count: progress.advance(task, count))


def sql(
    arguments: Annotated[list[str] | None, typer.Argument(help="Passed to psql, as in -c 'select 1'.")] = None,
    url: Url = None,
) -> None:
    """Open psql on the database."""
    from memdb.server import EmbeddedServer

    address, psql = given_url(url), shutil.which("psql")
    if address is None:
        memdb.connect(embedder=None).close()
        address, psql = EmbeddedServer().url(), None
    settings = {name: str(value) for name, value in conninfo_to_dict(address).items()}
    # Other users can read a command line, but not the environment.
    secret = {"PGPASSWORD": settings.pop("password")} if "password" in settings else {}
    command = [psql or str(EmbeddedServer().program("psql")), "--dbname", make_conninfo(**settings), *(arguments or [])]
    os.execve(command[0], command, {"PGCLIENTENCODING": "UTF8", **os.environ, **secret})
