"""`memdb token`."""

from typing import Annotated, Any

import typer

import memdb
from memdb.cli.access import AccessLevel, AllScopes, Level
from memdb.cli.options import Json, Url, scope_option
from memdb.cli.output import note, say, to_json
from memdb.client import tokens

app = typer.Typer(no_args_is_help=True, help="Make, list and revoke the tokens of `memdb serve`.")


@app.command()
def create(
    scope: Annotated[list[str] | None, scope_option("A scope that it opens. Can be repeated.")] = None,
    all_scopes: AllScopes = False,
    level: AccessLevel = Level.read,
    name: Annotated[str | None, typer.Option(help="What it is for, to know it by in the list.")] = None,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Make a token, and show it this once. From then on, the server answers nobody without one."""
    if bool(scope) == all_scopes:
        raise typer.BadParameter("give either --scope or --all-scopes")
    token = tokens.new_token()
    with memdb.connect(url, embedder=None) as db:
        made = db._store.one(tokens.create(token, scope or None, level.value, name))
    print(to_json({"token": token, **made}) if as_json else token)
    if not as_json:
        note(f"{_described(made)}. Keep it now: only its hash is stored.")


@app.command("list")
def list_(url: Url = None, as_json: Json = False) -> None:
    """List the tokens, without their secrets."""
    with memdb.connect(url, embedder=None) as db:
        listed = db._store.read(tokens.listing())
    if as_json:
        print(to_json(listed))
        return
    for token in listed:
        say((_described(token), "dim" if token["revoked_at"] else ""))
    if not listed:
        note("No token has been made.")


@app.command()
def revoke(
    token_id: Annotated[int, typer.Argument(help="Its id, from `memdb token list`.")],
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Revoke a token, from the next request on."""
    with memdb.connect(url, embedder=None) as db:
        revoked = db._store.one(tokens.revoke(token_id))
    print(to_json(revoked)) if as_json else say(_described(revoked))


def _described(token: dict[str, Any]) -> str:
    name = f" ({token['name']})" if token["name"] else ""
    scopes = "every scope" if token["scopes"] is None else ", ".join(map(repr, token["scopes"]))
    return f"token {token['id']}{name}: {token['level']} access to {scopes}{', revoked' if token['revoked_at'] else ''}"
