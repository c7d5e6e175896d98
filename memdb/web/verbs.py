"""A route for each verb of a scope. Its arguments and its description are the Python method's."""

import inspect
from collections.abc import Callable
from operator import attrgetter
from typing import Any, get_type_hints

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response

from memdb import AsyncScope
from memdb.client.aio.database import Level
from memdb.client.aio.documents import AsyncDocuments
from memdb.web import replies
from memdb.web.access import grant_of
from memdb.web.bodies import Body, body_of
from memdb.web.encoding import encoded, json_response
from memdb.web.routing import add_route
from memdb.web.service import Service

# By hand, so that a new verb is not served until someone has said who may call it.
_BY_LEVEL: dict[Level, str] = {
    "read": """
        recall search context why_not profile get get_cards list_cards list_keys list_threads find_text effective
        history changes head graph status valence threshold settings
        documents.list documents.read documents.search documents.match
    """,
    "write": """
        remember remember_many add_messages learn lesson submit retract forget link unlink reinforce feedback
        consolidate sleep embed configure set_threshold documents.index_text documents.delete
    """,
    "erase": "erase_card erase_cards erase_key erase_thread erase_scope documents.erase",
}
LEVELS = {verb: level for level, verbs in _BY_LEVEL.items() for verb in verbs.split()}

_QUERIES = {"recall": "query", "search": "query", "context": "text", "documents.search": "query"}
_OWN_REPLIES: dict[str, Callable[..., Any]] = {
    "recall": replies.recall,
    "lesson": replies.lesson,
    "retract": replies.retract,
    "forget": replies.forget,
    "configure": replies.configure,
    "effective": replies.effective,
    "changes": replies.changes,
    "documents.index_text": replies.index_text,
}
# A bare number is given a name.
_NUMBERS: dict[str, type] = {
    **dict.fromkeys(("link", "unlink", "reinforce", "feedback", "set_threshold"), replies.Recorded),
    **dict.fromkeys(_BY_LEVEL["erase"].split(), replies.Erased),
    "embed": replies.Embedded,
    "documents.delete": replies.Deleted,
}


def add_verbs(app: FastAPI, service: Service) -> None:
    for verb in LEVELS:
        _add_verb(app, service, verb)


def _add_verb(app: FastAPI, service: Service, verb: str) -> None:
    owner, _, name = verb.rpartition(".")
    method, level = getattr(AsyncDocuments if owner else AsyncScope, name), LEVELS[verb]
    own_reply, number = _OWN_REPLIES.get(verb), _NUMBERS.get(verb)

    async def result_of(mem: AsyncScope, arguments: dict[str, Any]) -> object:
        if own_reply:
            return await own_reply(mem, arguments, service.limits)
        result = await attrgetter(verb)(mem)(**arguments)
        return number(result) if number else result

    async def handle(request: Request, body: Body) -> Response:
        arguments = body.arguments()
        mem = service.scope(grant_of(request), arguments.pop("scope"), level)
        queries = await service.recent.log_of(mem.name) if verb in _QUERIES else None
        try:
            reply = encoded(await result_of(mem, arguments))
        finally:
            if level == "erase":  # Even a failed call may have committed.
                service.recent.clear(mem.name)
        if queries is not None:
            service.recent.record(queries, verb, arguments[_QUERIES[verb]], arguments, reply)
        return json_response(reply)

    title = "".join(part.title() for part in verb.replace(".", "_").split("_"))
    add_route(
        app,
        verb.replace(".", "/"),
        handle,
        body=body_of(f"{title}Request", method, service.limits),
        reply=number or get_type_hints(own_reply or method, localns={"Vector": Any})["return"],
        level=level,
        description=inspect.getdoc(method),
    )
