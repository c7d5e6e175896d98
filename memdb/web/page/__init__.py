"""The page at `/`: static files that call the HTTP API, as any other client does."""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI
from starlette.datastructures import MutableHeaders
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

STATIC = Path(__file__).parent / "static"
# Vue has no wheel of its own. Kitware's trame-client ships its release build unchanged.
VUE = Path(str(files("trame_client"))) / "module" / "vue3-www" / "vue.global.js"

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types vue"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or an upgrade could mix old modules with new
}


class _Assets(StaticFiles):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await super().__call__(scope, receive, send_with_policy)


def mount(app: FastAPI) -> None:
    """Add the page and its files. They hold no data, so they need no token."""

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html", headers=HEADERS)

    @app.get("/page/vue.js", include_in_schema=False)
    async def vue() -> FileResponse:
        return FileResponse(VUE, media_type="text/javascript", headers=HEADERS)

    app.mount("/page", _Assets(directory=STATIC))
