"""Masks keys, tokens and passwords, by the patterns of the library detect-secrets."""

import re
from functools import cache

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.basic_auth import BasicAuthDetector
from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
from detect_secrets.plugins.ip_public import IPPublicDetector
from detect_secrets.plugins.keyword import DENYLIST_REGEX, QUOTES_REQUIRED_DENYLIST_REGEX_TO_GROUP

MASK = "[secret]"

# The library finds only the first line of a private key, and knows a model provider's key only in OpenAI's old form.
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(-----END [A-Z0-9 ]*-----|\Z)", re.S)
_PROVIDER_KEY = re.compile(r"\bsk-[\w-]{20,}")
# NAME=value, as in a shell or a .env file.
_ASSIGNMENT = re.compile(rf"(?:{DENYLIST_REGEX}|token)\w*=([^\s'\"$]{{4,}})", re.I)
_LONG_WORD = re.compile(r"[A-Za-z0-9+/_=-]{24,}")
_REST_OF_TOKEN = re.compile(r"(?:\.?[A-Za-z0-9+/_=-])*")


def masked(text: str) -> str:
    text = _PROVIDER_KEY.sub(MASK, _PRIVATE_KEY.sub(MASK, text))
    return "\n".join(map(_masked_line, text.split("\n")))


def _masked_line(line: str) -> str:
    spans = [found.span(group) for pattern, group in _values_in_context() for found in pattern.finditer(line)]
    for found in (found for pattern in _tokens() for found in pattern.finditer(line)):
        rest = _REST_OF_TOKEN.match(line, found.end())  # Some patterns stop before the token does.
        spans.append((found.start(), rest.end() if rest else found.end()))
    spans += [found.span() for found in _LONG_WORD.finditer(line) if _looks_random(found[0])]
    pieces, reached = [], 0
    for start, end in sorted(spans):
        if start >= reached:
            pieces += [line[reached:start], MASK]
        reached = max(reached, end)
    return "".join(pieces) + line[reached:]


@cache
def _values_in_context() -> list[tuple[re.Pattern[str], int]]:
    """Patterns in which one group is the secret, and the rest is worth keeping."""
    in_urls = [(pattern, 1) for pattern in BasicAuthDetector().denylist]
    return [*in_urls, *QUOTES_REQUIRED_DENYLIST_REGEX_TO_GROUP.items(), (_ASSIGNMENT, _ASSIGNMENT.groups)]


@cache
def _tokens() -> list[re.Pattern[str]]:
    detectors: list[type] = list(get_mapping_from_secret_type_to_class().values())
    chosen = [each for each in detectors if issubclass(each, RegexBasedDetector)]
    return [
        pattern for each in chosen if each not in (BasicAuthDetector, IPPublicDetector) for pattern in each().denylist
    ]


def _looks_random(word: str) -> bool:
    """A commit's hash has no capitals, and a path or a long name has too little entropy."""
    is_mixed = word != word.lower() and word != word.upper() and any(map(str.isdigit, word))
    return is_mixed and Base64HighEntropyString().calculate_shannon_entropy(word) > (4.7 if "/" in word else 4.3)
