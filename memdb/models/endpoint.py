"""JSON over HTTP to an OpenAI-compatible server, with timeouts and retries. Every remote model goes through it."""

import re
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from memdb._process import PerProcess
from memdb.errors import InvalidInputError, ModelError
from memdb.models.arguments import as_integer, as_name, as_number, as_optional_text
from memdb.models.forks import delaying_forks

if TYPE_CHECKING:
    import httpx

PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
REFUSING_STATUSES = {400, 413, 422}
LONGEST_PAUSE_SECONDS = 60.0
LONGEST_TIMEOUT_SECONDS = 1e6  # Sockets take little more.
HINT = "Check the address, the model and the key."


class RefusedRequestError(ModelError):
    """The server objects to what the request holds, so a smaller or plainer one may pass."""


def split_address(address: str) -> tuple[str, str]:
    """Split `http://host/v1#model` into the base URL and the model."""
    url, _, model = address.partition("#")
    if not model:
        raise InvalidInputError("the endpoint's address names no model", "Write it as http://localhost:11434/v1#model.")
    return url, model


class Endpoint:
    def __init__(self, base_url: str, api_key: str | None, timeout: float | None, retries: int) -> None:
        parts = _as_url(base_url)
        self._api_key = _as_key(api_key)
        self._timeout = _as_timeout(timeout)
        self._retries = as_integer("retries", retries, least=0)
        # Apart from the URL, which httpx logs.
        self._login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        self._secret = self._api_key or (self._login and self._login[1])
        self._query = parts.query
        # Without any password or query, so that it can be shown.
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        self._client = PerProcess(self._open_client)

    def post(self, path: str, body: dict[str, Any]) -> Any:
        client = self._client.get()
        import httpx

        url = f"{self.address}/{path}"
        attempt = 0
        while True:
            response = None
            try:
                response = client.post(f"{url}?{self._query}" if self._query else url, json=body)
            except Exception as error:  # A malformed host or a proxy's nonsense is not one of httpx's own errors.
                cause = f"{type(error).__name__}: {self._redacted(str(error))}"
                passing = isinstance(error, httpx.TransportError)
            else:
                if response.is_success:
                    return _json(url, response)
                cause = f"HTTP {response.status_code}: {' '.join(self._redacted(response.text).split())[:300]}"
                if response.status_code in REFUSING_STATUSES:
                    raise RefusedRequestError(f"{url} failed: {cause}", HINT)
                passing = response.status_code in PASSING_STATUSES
            if not passing or attempt == self._retries:
                raise ModelError(f"{url} failed: {cause}", HINT)
            time.sleep(min(_pause(response, attempt), LONGEST_PAUSE_SECONDS))
            attempt += 1

    def _open_client(self) -> "httpx.Client":
        headers = {"Authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        if self._api_key and "api-version" in parse_qs(self._query):
            headers["api-key"] = self._api_key  # where Azure's versioned API looks for a key
        with delaying_forks():
            import httpx

            try:
                return httpx.Client(headers=headers, auth=self._login, timeout=self._timeout)
            except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
                raise ModelError(
                    f"no connection to {self.address} can be set up: {error}",
                    "Check ALL_PROXY, HTTP_PROXY, HTTPS_PROXY, NO_PROXY and SSL_CERT_FILE.",
                ) from None

    def _redacted(self, text: str) -> str:
        return text.replace(self._secret, "***") if self._secret else text


def _json(url: str, response: "httpx.Response") -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        raise ModelError(f"{url} failed: the reply is not JSON", HINT) from None


def _pause(response: "httpx.Response | None", attempt: int) -> float:
    """Seconds to wait: what the server asks for, or else longer each time."""
    attempt = min(attempt, 10)
    if response is not None:
        for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
            if re.fullmatch(r"\d+(\.\d+)?", asked := response.headers.get(header, "")):
                return float(asked) * unit
        if response.status_code == 429:
            return 5 * 3.0**attempt  # Limits are by the minute, which three such pauses outlast.
    return 0.25 * 2.0**attempt


def _as_url(base_url: object) -> SplitResult:
    text = as_name("base_url", base_url)
    try:
        parts = urlsplit(text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:  # Its message may quote the password.
        pass
    raise InvalidInputError("base_url is not an http or https address", "Write it as http://localhost:11434/v1.")


def _as_key(api_key: object) -> str:
    key = (as_optional_text("api_key", api_key) or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidInputError("api_key has a character that an HTTP header cannot carry")
    return key


def _as_timeout(timeout: object) -> float | None:
    if timeout is None:
        return None
    if (seconds := as_number("timeout", timeout)) <= 0:
        raise InvalidInputError("timeout must be more than 0 seconds")
    return min(seconds, LONGEST_TIMEOUT_SECONDS)
