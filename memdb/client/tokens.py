"""The statements about the HTTP server's tokens. No I/O."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from memdb.client import statements
from memdb.client.statements import Statement


class Checked(TypedDict):
    any_made: bool
    valid: dict[str, dict[str, Any]]  # by hash: scopes and level


def new_token() -> str:
    return f"memdb_{secrets.token_urlsafe(32)}"


def hashed(token: str) -> str:
    """A token is too random to guess, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def create(token: str, scopes: Sequence[str] | None, level: str, name: str | None) -> Statement[dict[str, Any]]:
    return statements.request("serve", "create_token", hash=hashed(token), scopes=scopes, level=level, name=name)


def listing() -> Statement[dict[str, Any]]:
    return statements.request("serve", "list_tokens")


def revoke(token_id: int) -> Statement[dict[str, Any]]:
    return statements.request("serve", "revoke_token", token_id=token_id)


def check(hashes: Iterable[str]) -> Statement[Checked]:
    return statements.request("serve", "check_tokens", hashes=hashes)
