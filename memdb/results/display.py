"""Stored text and times, made fit for a person to read."""

import re
from datetime import UTC, datetime, time
from typing import Any

# Control characters, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, width: int = 70) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def moment(when: datetime) -> str:
    """A UTC time, or only its date at midnight."""
    return when.date().isoformat() if when.time() == time.min else when.isoformat(" ", "seconds")[:19]


def json_form(value: Any) -> Any:
    """For `json.dumps`: a time, or a result."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return {name: getattr(value, name) for name in value.__dataclass_fields__}
