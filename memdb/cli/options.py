"""Options that several commands take."""

import json
import os
from typing import Annotated, Any

import typer

from memdb.models.endpoint import split_address
from memdb.models.judges import ChatJudge, Judge, LocalJudge, Panel


def scope_option(help: str) -> Any:
    return typer.Option("--scope", "-s", help=help)


Url = Annotated[str | None, typer.Option("--url", help="The database. Default: $MEMDB_URL, else the embedded server.")]
ScopeName = Annotated[str, scope_option("Whose memory.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
MaxEventId = Annotated[int | None, typer.Option(help="Ignore all that was written after this event.")]
AsOf = Annotated[str | None, typer.Option(help="Read as of this ISO date or time.")]
At = Annotated[str | None, typer.Option(help="When it takes effect, as an ISO date or time. Default: now.")]
Reason = Annotated[str | None, typer.Option(help="Why, for the history.")]
K = Annotated[int, typer.Option("--k", "-k", help="How many hits.")]
Threshold = Annotated[float | None, typer.Option(help="The evidence that an answer needs. Default: as calibrated.")]
Window = Annotated[int | None, typer.Option(help="Widen hits to this many turns of their thread.")]
Rerank = Annotated[bool, typer.Option("--rerank", help="Reorder the hits with a local cross-encoder.")]
JudgeSetting = Annotated[
    list[str] | None,
    typer.Option("--judge", help="For doubtful cases: local, or http://host/v1#model. Repeat it for a vote."),
]


def judge_from(settings: list[str] | None) -> Panel | None:
    judges: list[Judge] = []
    for setting in settings or []:
        if setting == "local":
            judges.append(LocalJudge())
        elif setting.startswith(("http://", "https://")):
            url, model = split_address(setting)
            judges.append(ChatJudge(model, url, api_key=os.environ.get("MEMDB_JUDGE_API_KEY")))
        else:
            raise typer.BadParameter("give local, or http://host/v1#model", param_hint="--judge")
    return Panel(*judges) if judges else None


def parsed_json(option: str, text: str | None) -> Any:
    try:
        return None if text is None else json.loads(text)
    except RecursionError:
        raise typer.BadParameter("it is nested too deeply", param_hint=option) from None
    except ValueError as error:
        raise typer.BadParameter(f"not JSON: {error}", param_hint=option) from None
