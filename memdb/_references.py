"""Text that names a card by its id or by its fact's key, as the command line and the MCP tools take it.

Digits are an id. They are a key if the scope has that key and no card with that id, and always after `key:`.
"""

import re

KEY_PREFIX = "key:"


def id_in(reference: str) -> int | None:
    digits = re.fullmatch(r"#?(\d{1,18})", reference)
    return int(digits[1]) if digits else None


def marked_key(reference: str) -> str | None:
    """The `2024` of `key:2024`. Only a key that looks like an id needs the prefix, so others may start with it."""
    key = reference.removeprefix(KEY_PREFIX)
    return key if key != reference and id_in(key) is not None else None


def ambiguity(reference: str) -> str:
    return f"{reference} is both an id and a key, and was read as the id. For the key, write {KEY_PREFIX}{reference}"
