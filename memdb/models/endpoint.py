"""JSON over HTTP to an OpenAI-compatible server, with timeouts and retries."""

import time
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from memdb.errors import InvalidInputError, ModelError

if TYPE_CHECKING:
    import httpx

PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
LONGEST_PAUSE_SECONDS = 30.0


def split_address(address: str) -> tuple[str, str]:
    """Split `http://host/v1#model` into the base URL and the model."""
    url, _, model = address.partition("#")
    if not model:
        raise InvalidInputError("the endpoint's address names no model", "Write it as http://localhost:11434/v1#model.")
    return url, model


class Endpoint:
    def __init__(self, base_url: str, api_key: str | None, timeout: float, retries: int) -> None:
        self._api_key = api_key
        self._timeout = timeout
        self._retries = retries
        parts = urlsplit(base_url.rstrip("/"))
        # Apart from the URL, which httpx logs.
        self._login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        self._secret = (api_key or "").strip() or (self._login and self._login[1])
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # without any password

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        headers = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        return httpx.Client(headers=headers, auth=self._login, timeout=self._timeout)

    def post(self, path: str, body: dict[str, Any]) -> Any:
        import httpx

        attempt = 0
        while True:
            pause = 0.25 * 2**attempt
            try:
                response = self._client.post(f"{self.address}/{path}", json=body)
                if response.is_success:
                    return response.json()
                cause = f"HTTP {response.status_code}: {' '.join(self._redacted(response.text).split())[:300]}"
                passing = response.status_code in PASSING_STATUSES
                if response.headers.get("Retry-After", "").isdecimal():
                    pause = float(response.headers["Retry-After"])
            except httpx.TransportError as error:
                cause, passing = f"{type(error).__name__}: {self._redacted(str(error))}", True
            except ValueError:
                cause, passing = "the reply is not JSON", False
            if not passing or attempt == self._retries:
                raise ModelError(f"{self.address}/{path} failed: {cause}", "Check the address, the model and the key.")
            attempt += 1
            time.sleep(min(pause, LONGEST_PAUSE_SECONDS))

    def _redacted(self, text: str) -> str:
        return text.replace(self._secret, "***") if self._secret else text
