"""The page at /."""

from fastapi import FastAPI
from starlette.responses import RedirectResponse


def mount(app: FastAPI) -> None:
    app.add_route("/", lambda request: RedirectResponse("/openapi.json"), include_in_schema=False)
