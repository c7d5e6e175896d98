"""Lets a request in, or not, by where it comes from and by its token."""

from starlette.datastructures import Headers

from memdb.web.access import EVERYTHING, Grant, TokenChecks
from memdb.web.failures import RefusalError

_SEND_A_TOKEN = "Send Authorization: Bearer TOKEN. `memdb token create` makes one."


class Gate:
    def __init__(self, tokens: TokenChecks, address: str, is_loopback: bool) -> None:
        self._tokens = tokens
        self._is_loopback = is_loopback
        self._own_names = {"localhost", address}

    async def check_public(self, headers: Headers) -> None:
        if self._is_loopback and not self._is_local(headers) and not await self._tokens.any_made():
            raise _not_local()

    async def grant_for(self, headers: Headers) -> Grant:
        # A browser sends another site's requests here as readily as the page's own.
        if "origin" in headers and headers["origin"].lower().partition("://")[2] != headers.get("host", "").lower():
            raise RefusalError(
                403, "foreign_origin", "the request comes from another site's page", "Call from a server."
            )
        if "authorization" in headers:
            scheme, _, token = headers["authorization"].partition(" ")
            if scheme.lower() == "bearer" and (grant := await self._tokens.grant_for(token.strip())):
                return grant
            raise RefusalError(401, "unauthorized", "the token is unknown, or has been revoked", _SEND_A_TOKEN)
        if not self._is_loopback or await self._tokens.any_made():
            raise RefusalError(401, "unauthorized", "this server needs a token", _SEND_A_TOKEN)
        if not self._is_local(headers):
            raise _not_local()
        return EVERYTHING

    def _is_local(self, headers: Headers) -> bool:
        """A web page can point a name of its own at this machine, and a proxy can bring the world to it."""
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        is_proxied = any(header in headers for header in ("forwarded", "x-forwarded-for", "x-real-ip"))
        return (name if port.isdecimal() else host) in self._own_names and not is_proxied


def _not_local() -> RefusalError:
    return RefusalError(
        421,
        "foreign_host",
        "without a token, this server answers only to its own address, and to no proxy",
        _SEND_A_TOKEN,
    )
