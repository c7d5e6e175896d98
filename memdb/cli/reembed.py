"""The command that changes a store's model."""

from typing import Annotated

import typer

import memdb
from memdb.cli.options import Json, Url
from memdb.cli.output import progress_bar, say, to_json
from memdb.models.embedders import embedder_from


def reembed(
    to: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A name on huggingface.co, a folder, or http://host/v1#model.")
    ] = None,
    cancel: Annotated[bool, typer.Option("--cancel", help="Give up an unfinished change.")] = False,
    timeout: Annotated[
        float, typer.Option(min=0, help="Seconds to keep trying while a transaction is in the way.")
    ] = 60,
    url: Url = None,
    as_json: Json = False,
) -> None:
    """Change the embedding model, while reads and writes go on. Run it again to resume."""
    if cancel == (to is not None):
        raise typer.BadParameter("give either --to MODEL or --cancel")
    model = embedder_from(to)
    if model is None and not cancel:
        raise typer.BadParameter("it must name a model", param_hint="--to")

    with memdb.connect(url, embedder=None) as db:
        if model is None:
            name = db.cancel_reembed(timeout=timeout)
            result: dict[str, object] = {"cancelled": name}
            summary = f"gave up the change to {name}" if name else "no change of model is under way"
        else:
            with progress_bar() as bar:
                task = bar.add_task("Embedding", total=None)
                embedded = db.reembed(
                    model, progress=lambda done, total: bar.update(task, completed=done, total=total), timeout=timeout
                )
            result = {"embedder": model.name, "dimensions": model.dimensions, "embedded": embedded}
            summary = (
                f"cards embedded: {embedded}. The store's model is {model.name} ({model.dimensions} dimensions): "
                "set MEMDB_EMBEDDER to it for every client, and calibrate again."
            )
    if as_json:
        print(to_json(result))
    else:
        say(summary)
