"""Documents on the web. A page's source is the URL that was asked for, less any login and fragment."""

import re
import time
from typing import TYPE_CHECKING

from memdb._version import __version__
from memdb.documents import files, formats
from memdb.documents.allowed import AllowList
from memdb.errors import InvalidInputError, NotFoundError

if TYPE_CHECKING:
    import httpx

MOST_REDIRECTS = 10
SECONDS = 60
MEDIA_TYPES: dict[str, formats.Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}


def is_url(name: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", name))


def source_of(url: str) -> str:
    scheme, _, rest = url.partition("://")
    # The second form is a password with a raw slash. It makes the URL invalid, and the error quotes the source.
    rest = re.sub(r"^(?:[^/?#]*@|[^/?#\[]*:(?!\d*(?:[/?#]|$)).*@)", "", rest)
    return f"{scheme}://{rest.partition('#')[0]}"


def read(url: str, format: formats.Format | None, encoding: str | None, allowed: AllowList | None) -> formats.Extracted:
    import httpx

    deadline = time.monotonic() + SECONDS
    try:
        with httpx.Client(timeout=SECONDS / 3, headers={"User-Agent": f"memdb/{__version__}"}) as client:
            request = client.build_request("GET", url)
            for _ in range(MOST_REDIRECTS + 1):
                _check(request.url, allowed)
                response = client.send(request, stream=True)
                if response.next_request is None:
                    data = _body(response, deadline)
                    return formats.from_bytes(data, format or _format(response), encoding, response.charset_encoding)
                response.close()
                request = response.next_request
    except (httpx.InvalidURL, UnicodeError):  # Its text may quote a password.
        raise InvalidInputError("it is not a valid URL", "Write it as https://example.com/page.") from None
    except httpx.HTTPError as error:
        raise InvalidInputError(
            f"it cannot be fetched: {type(error).__name__}: {error}", "Check the address, or try again later."
        ) from None
    raise InvalidInputError(f"it redirects over {MOST_REDIRECTS} times", "Give the page's final address.")


def _check(url: "httpx.URL", allowed: AllowList | None) -> None:
    if url.scheme not in ("http", "https"):
        raise InvalidInputError(f"{url.scheme} URLs cannot be read", "Give a path, or an http or https URL.")
    if allowed is not None:
        allowed._check_host(url.host, url.port)


def _body(response: "httpx.Response", deadline: float) -> bytes:
    if not response.is_success:
        kind = NotFoundError if response.status_code in (404, 410) else InvalidInputError
        raise kind(f"the server answered with status {response.status_code}", "Check the address, or try again later.")
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        files.check_size(len(data))
        if time.monotonic() > deadline:
            raise InvalidInputError(f"it took over {SECONDS} seconds to fetch", "Download it, and index the file.")
    return bytes(data)


def _format(response: "httpx.Response") -> formats.Format:
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return MEDIA_TYPES.get(media_type) or formats.format_of(response.url.path) or "text"
