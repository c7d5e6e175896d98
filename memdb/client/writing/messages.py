"""How a turn of a conversation is stored."""

from collections.abc import Mapping
from typing import Any

from memdb.client.arguments import as_switch, as_text
from memdb.errors import InvalidInputError

# Chat APIs and people name the same things differently.
ALIASES = {"role": "speaker", "content": "text", "at": "valid_from"}


def message_as_card(message: Mapping[str, Any], thread: str | None = None) -> dict[str, Any]:
    """The speaker leads the text, so that every channel sees who spoke, and is kept in the metadata too."""
    if not isinstance(message, Mapping):
        raise InvalidInputError(f"a message must be a dict, not {type(message).__name__}")
    card = {name if ALIASES.get(name) in message else ALIASES.get(name, name): message[name] for name in message}
    speaker, text = as_text("speaker", card.pop("speaker", None)), as_text("text", card.get("text"))
    metadata = card["metadata"] if as_switch("metadata", card.get("metadata")) else {}
    if not text.strip() or not speaker.strip():
        raise InvalidInputError(f"{'speaker' if text.strip() else 'text'} is empty", "Pass some text.")
    if not isinstance(metadata, Mapping):
        raise InvalidInputError("metadata is not a JSON object")
    spoken = {"text": f"{speaker}: {text}", "metadata": {**metadata, "speaker": speaker}}
    return {"kind": "message", "thread": thread} | card | spoken
