"""POST /v1/import, which answers in lines of JSON."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from typing_extensions import TypedDict

from memdb.web.access import grant_of
from memdb.web.encoding import encoded
from memdb.web.failures import Problem, refusal_for
from memdb.web.routing import add_route
from memdb.web.service import Service
from memdb.web.upload import ImportRequest, Stage, Upload

NDJSON = "application/x-ndjson"
# An import that fails within this time still gets to say so by its status.
SECONDS_TO_FIRST_LINE = 1.0
SECONDS_BETWEEN_LINES = 0.25


@dataclass(frozen=True)
class Progress:
    """Bytes while reading, and cards while embedding."""

    stage: Stage
    done: int
    total: int | None


class Line(TypedDict, total=False):
    """One line of the reply, with one of these."""

    progress: Progress
    result: dict[str, Any]
    error: Problem


class _Lines(JSONResponse):
    """Only to describe the reply: FastAPI gives a schema to no other kind of response."""

    media_type = NDJSON


def add_import(app: FastAPI, service: Service) -> None:
    async def import_(request: Request, body: ImportRequest) -> Response:
        """Import a file, all of it or nothing. The reply is lines of JSON: any number of {"progress": ...}, and then
        one {"result": ...} or {"error": ...}.
        """
        grant, progress = grant_of(request), Progress("reading", 0, None)
        mem = service.scope(grant, body.scope, "write")

        def report(stage: Stage, done: int, total: int | None) -> None:
            nonlocal progress
            if stage != progress.stage or done >= progress.done:  # A reader may go through a file twice.
                progress = Progress(stage, done, total)

        async def lines() -> AsyncIterator[bytes]:
            try:
                while True:
                    is_done = running.done()
                    yield encoded({"progress": progress}) + b"\n"
                    if is_done:
                        break
                    await asyncio.wait([running], timeout=SECONDS_BETWEEN_LINES)
                yield encoded(_last_line(running)) + b"\n"
            finally:
                upload.is_abandoned.set()

        await mem.head()  # A bad name is refused before the file is read.
        upload = Upload(body, grant, service.limits, report)
        running = asyncio.create_task(asyncio.to_thread(upload.run, service.connect_sync))
        running.add_done_callback(lambda task: task.cancelled() or task.exception())  # Its reader may have gone.
        await asyncio.wait([running], timeout=SECONDS_TO_FIRST_LINE)
        if running.done():
            running.result()
        return StreamingResponse(lines(), 200, {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}, NDJSON)

    add_route(app, "import", import_, body=ImportRequest, reply=Line, level="write", response_class=_Lines)


def _last_line(finished: asyncio.Task[dict[str, Any]]) -> object:
    try:
        return {"result": finished.result()}
    except Exception as error:
        return refusal_for(error).failure
