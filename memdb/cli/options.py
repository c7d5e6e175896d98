"""Options that several commands take."""

import json
from typing import Annotated, Any

import typer

Url = Annotated[str | None, typer.Option("--url", help="The database. Default: $MEMDB_URL, else the embedded server.")]
ScopeName = Annotated[str, typer.Option("--scope", "-s", help="Whose memory.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
MaxEventId = Annotated[int | None, typer.Option(help="Ignore all that was written after this event.")]
At = Annotated[str | None, typer.Option(help="When it takes effect, as an ISO date or time. Default: now.")]
Reason = Annotated[str | None, typer.Option(help="Why, for the history.")]


def parsed_json(option: str, text: str | None) -> Any:
    try:
        return None if text is None else json.loads(text)
    except ValueError as error:
        raise typer.BadParameter(f"not JSON: {error}", param_hint=option) from None
