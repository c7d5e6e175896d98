"""Messages as chat APIs and frameworks give them, brought to one shape."""

from collections.abc import Mapping
from typing import Any

from memdb.errors import InvalidInputError

ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "function": "tool", "AIMessageChunk": "assistant"}
TYPES_WITH_A_ROLE = ("human", "ai", "system", "tool", "function", "AIMessageChunk")  # LangChain's
TEXT_PARTS = ("text", "input_text", "output_text")
# They come along with a message, and say nothing that is worth remembering.
API_FIELDS = (
    *("id", "type", "status", "name", "tool_calls", "tool_call_id", "function_call", "refusal", "annotations", "audio"),
    *(
        "reasoning",
        "reasoning_content",
        "reasoning_details",
        "thinking",
        "images",
        "tool_name",
        "cache_control",
        "phase",
    ),
    *("additional_kwargs", "response_metadata", "invalid_tool_calls", "usage_metadata", "example", "artifact"),
    *("model", "stop_reason", "stop_sequence", "usage", "provider_specific_fields"),
)


def plain_message(message: object) -> dict[str, Any] | None:
    """A dict whose content is text, or None for a message with no words, such as a call of a tool."""
    fields = _fields(message)
    if "speaker" in fields and "role" not in fields:
        return fields
    role, kind = (value if isinstance(value, str) else None for value in (fields.get("role"), fields.get("type")))
    if role is None and kind in TYPES_WITH_A_ROLE:
        role = kind
    elif role is None and isinstance(kind, str) and kind.endswith(("_call", "_output", "reasoning")):
        return None  # an item of OpenAI's Responses API
    plain = {field: value for field, value in fields.items() if field not in (*API_FIELDS, "parts")}
    if role:
        plain["role"] = role = ROLES.get(role, role) if kind or "parts" in fields else role
    if role == "user" and isinstance(name := fields.get("name"), str) and name.strip() and "speaker" not in plain:
        plain["role"] = name
    content = fields.get("parts", fields.get("content"))
    if isinstance(content, list | tuple):
        content = plain["content"] = "\n".join(filter(None, map(_text_of, content))) or None
    has_no_words = content is None or (isinstance(content, str) and not content.strip())
    is_from_an_api = content is None or role == "tool" or any(name in fields for name in API_FIELDS)
    if has_no_words and is_from_an_api and role and "text" not in plain and len(fields) > 1:
        return None
    return plain


def _fields(message: object) -> dict[str, Any]:
    if isinstance(message, Mapping):
        return dict(message)
    if isinstance(message, tuple) and len(message) == 2 and isinstance(message[0], str):
        return {"role": ROLES.get(message[0], message[0]), "content": message[1]}
    names = [name for name in ("role", "type", "content", "parts", "name") if hasattr(message, name)]
    if not {"role", "type"} & set(names):
        raise InvalidInputError(f"a message must be a dict or a chat API's message, not {type(message).__name__}")
    return {name: getattr(message, name) for name in names}


def _text_of(part: object) -> str | None:
    """Not that of a tool's result, which Anthropic's API puts into the user's turn, nor a model's thoughts."""
    if isinstance(part, str):
        return part
    kind, text, thought = (
        part.get(name) if isinstance(part, Mapping) else getattr(part, name, None)
        for name in ("type", "text", "thought")
    )
    return text if isinstance(text, str) and kind in (None, *TEXT_PARTS) and not thought else None
