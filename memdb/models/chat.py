"""The chat completion that every chat-based model asks for: instructions and data in, a finished answer out."""

import json
from typing import Any

from memdb.errors import ModelError
from memdb.models.arguments import as_name
from memdb.models.endpoint import Endpoint, RefusedRequestError

THINKING_STARTS, THINKING_ENDS = "<think>", "</think>"
CUT_OFF_BY = {"length": "its limit of tokens", "content_filter": "a content filter"}


class MalformedReplyError(ModelError):
    """A model replied with something other than what it was asked for. A panel asks its judge again."""


class ChatModel:
    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self.name = as_name("model", model)
        self.address = endpoint.address
        self._endpoint = endpoint
        self._takes_temperature = True

    def complete(self, instructions: str, data: dict[str, Any], *, schema: dict[str, Any] | None = None) -> str:
        """The answer without the model's reasoning, which may leave it empty.

        `data` goes as JSON, so that no text in it can pass for a part of the instructions. The server is asked to hold
        the answer to the JSON `schema`, but not all do.
        """
        question = json.dumps(data, ensure_ascii=False)
        request: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": question}],
        }
        if schema is not None:
            request["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        return self._without_thinking(self._content(self._send(request)), question)

    def _send(self, request: dict[str, Any]) -> Any:
        if self._takes_temperature:
            try:
                return self._endpoint.post("chat/completions", request | {"temperature": 0})
            except RefusedRequestError as refusal:
                # Reasoning models refuse it, and a deployment's name does not tell which those are.
                if "temperature" not in refusal.message.lower():
                    raise
                self._takes_temperature = False
        return self._endpoint.post("chat/completions", request)

    def _content(self, reply: Any) -> str:
        try:
            choice = reply["choices"][0]
            if cause := CUT_OFF_BY.get(choice.get("finish_reason")):
                raise MalformedReplyError(f"the reply of {self.name} was cut off by {cause}")
            if refusal := choice["message"].get("refusal"):
                raise MalformedReplyError(f"{self.name} refused to answer: {str(refusal)[:200]!r}")
            content = choice["message"].get("content") or ""
            if isinstance(content, str):
                return content
            return "".join(part["text"] for part in content if part["type"] == "text")
        except (LookupError, TypeError, AttributeError):
            raise MalformedReplyError(f"{self.address} did not reply with a chat completion") from None

    def _without_thinking(self, content: str, question: str) -> str:
        content = content.strip()
        starts_thinking = content.startswith(THINKING_STARTS)
        if starts_thinking and THINKING_ENDS not in content:
            raise MalformedReplyError(f"the reply of {self.name} was cut off while it was thinking")
        if THINKING_ENDS not in question:
            # Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
            return content.rpartition(THINKING_ENDS)[2].strip()
        # The answer may be quoting the user's own text.
        return content.partition(THINKING_ENDS)[2].strip() if starts_thinking else content
