"""An extractor behind any OpenAI-compatible chat endpoint."""

import json
from typing import Any

from memdb.models.arguments import as_flag
from memdb.models.chat import ChatModel, MalformedReplyError
from memdb.models.endpoint import Endpoint
from memdb.results import Lesson
from memdb.results.learning import INSTRUCTIONS


class ChatExtractor:
    """`model` at `base_url`. There is no default address: turns go only where they are sent.

    With `structured`, the server is asked to hold the reply to a JSON schema; turn it off if it refuses that.
    """

    def __init__(
        self,
        model: str,
        base_url: str,
        *,
        api_key: str | None = None,
        structured: bool = True,
        timeout: float = 120.0,
        retries: int = 3,
    ) -> None:
        self._chat = ChatModel(model, Endpoint(base_url, api_key, timeout, retries))
        self.name = self._chat.name
        self._structured = as_flag("structured", structured)

    def __repr__(self) -> str:
        return f"ChatExtractor({self.name!r}, {self._chat.address!r})"

    def extract(self, lesson: Lesson) -> list[Any]:
        answer = self._chat.complete(INSTRUCTIONS, lesson._data(), schema=lesson.schema if self._structured else None)
        facts = facts_in(answer)
        if facts is None:
            raise MalformedReplyError(f"the extractor {self.name} gave no list of facts: {answer[:200]!r}")
        return facts


def facts_in(answer: str) -> list[Any] | None:
    """The list in a model's reply, which may be wrapped in a fence or in prose."""
    for opening, closing in ("{}", "[]"):
        try:
            found = json.loads(answer[answer.index(opening) : answer.rindex(closing) + 1])
        except (ValueError, RecursionError):
            continue
        facts = found.get("facts") if isinstance(found, dict) else found
        if isinstance(facts, list):
            return facts
    return None
