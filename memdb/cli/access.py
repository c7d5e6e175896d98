"""Commands that give roles access to scopes."""

from enum import StrEnum
from typing import Annotated

import typer

import memdb
from memdb.cli.options import Url, scope_option
from memdb.cli.output import say


class Level(StrEnum):
    read = "read"
    write = "write"
    erase = "erase"


Role = Annotated[str, typer.Argument(help="An existing PostgreSQL role.")]
GrantedScope = Annotated[str | None, scope_option("The scope.")]
AllScopes = Annotated[bool, typer.Option("--all-scopes", help="Every scope, also those to come.")]
AccessLevel = Annotated[Level, typer.Option(help="Each level includes those before it.")]


def grant_access(
    role: Role,
    scope: GrantedScope = None,
    all_scopes: AllScopes = False,
    level: AccessLevel = Level.read,
    url: Url = None,
) -> None:
    """Set a role's access to a scope."""
    where = _described(scope, all_scopes)
    with memdb.connect(url, embedder=None) as db:
        db.grant_access(role, scope, level.value)
    say(f"{role} has {level} access to {where}")


def revoke_access(
    role: Role,
    scope: GrantedScope = None,
    all_scopes: AllScopes = False,
    level: AccessLevel = Level.read,
    url: Url = None,
) -> None:
    """Take a level of access, and those above it, from a role."""
    where = _described(scope, all_scopes)
    with memdb.connect(url, embedder=None) as db:
        db.revoke_access(role, scope, level.value)
    say(f"{role} has no {level} access of its own to {where}")


def _described(scope: str | None, all_scopes: bool) -> str:
    if (scope is None) != all_scopes:
        raise typer.BadParameter("give either --scope or --all-scopes")
    return "every scope" if all_scopes else f"scope {scope!r}"
