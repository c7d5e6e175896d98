"""Errors as replies."""

import re
import traceback
from dataclasses import dataclass

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from memdb import errors
from memdb._log import kind_of, log
from memdb.results.display import shortened
from memdb.web.encoding import json_response

# The first that fits, so a subclass comes before its base.
_STATUSES: dict[type[errors.MemdbError], int] = {
    errors.InvalidInputError: 400,
    errors.AccessDeniedError: 403,
    errors.ReadOnlyError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.IdempotencyError: 409,
    errors.UnknownFateError: 503,
    errors.LockTimeoutError: 503,
    errors.SerializationError: 503,
    errors.SchemaError: 503,
    errors.EmbedderMismatchError: 503,
}
# Their own messages name addresses that are the operator's business.
_UNAVAILABLE = {
    errors.ConnectionFailedError: "the database cannot be reached",
    errors.ServerError: "the database cannot be started",
    errors.ModelError: "the model failed",
}


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    hint: str | None


@dataclass(frozen=True)
class Failure:
    """The body of every reply with a status of 400 or more."""

    error: Problem


class RefusalError(Exception):
    """A request that the server turns down."""

    def __init__(self, status: int, code: str, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.failure = Failure(Problem(code, message, hint))

    def response(self) -> Response:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
        return json_response(self.failure, self.status, headers.get(self.status))


def refusal_for(error: Exception) -> RefusalError:
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, RequestValidationError):
        return _invalid_body(error)
    if isinstance(error, HTTPException):
        return _unrouted(error)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return RefusalError(status, _code(error), error.message, error.hint)
    for kind, message in _UNAVAILABLE.items():
        if isinstance(error, kind):
            log.warning("%s: %s", message, kind_of(error))
            return RefusalError(503, _code(error), message, "Try again shortly. If it lasts, run `memdb doctor`.")
    # Bad data, and PostgreSQL's own limits.
    if isinstance(error, errors.DatabaseError) and str(getattr(error.__cause__, "sqlstate", ""))[:2] in ("22", "54"):
        return RefusalError(400, "invalid_input", error.message, error.hint)
    frames = "".join(traceback.format_tb(error.__traceback__))  # without the message, which may quote a card
    log.error("a request failed with %s\n%s", kind_of(error), frames)
    return RefusalError(500, "internal", f"memdb failed with {kind_of(error)}", "The server's log says more.")


def _code(error: errors.MemdbError) -> str:
    public = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
    return re.sub(r"\B([A-Z])", r"_\1", public.__name__.removesuffix("Error")).lower()


def _invalid_body(error: RequestValidationError) -> RefusalError:
    problems: dict[str, str] = {}
    for problem in error.errors():
        place = shortened(str(problem["loc"][1])) if len(problem["loc"]) > 1 else "the body"
        if problem["type"] == "json_invalid":
            problems["the body"] = f"it is not JSON: {problem['ctx']['error']}"
        else:  # A union fails once for each of its types.
            is_unknown = problem["type"] == "extra_forbidden"
            problems.setdefault(place, "there is no such argument" if is_unknown else problem["msg"])
    message = "; ".join(f"{place}: {problem}" for place, problem in list(problems.items())[:10])
    return RefusalError(400, "invalid_input", message, "Nothing was done. /openapi.json lists the arguments.")


def _unrouted(error: HTTPException) -> RefusalError:
    if error.status_code == 404:
        return RefusalError(404, "no_route", "there is no such route", "/openapi.json lists them.")
    if error.status_code == 405:
        return RefusalError(405, "wrong_method", "this route takes another method", "Verbs take POST.")
    return RefusalError(error.status_code, "invalid_input", "the body is not JSON that can be read", "Send UTF-8.")
