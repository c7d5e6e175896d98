"""Bytes into text."""

import codecs
from contextlib import suppress

from memdb._encodings import fitting_code_pages, is_utf8, marked_encoding, telling_lines, unicode_encoding
from memdb.errors import InvalidInputError

# In order of preference, since a short text often fits several equally well.
CODE_PAGES = ["windows-1251", "windows-1252", "koi8-r", "cp866"]
NAME_IT = "Save it as UTF-8, or name its encoding."


def decode(data: bytes, given: str | None = None, declared: str | None = None) -> tuple[str, str | None]:
    """The text, and its encoding if that was a guess. What a page or server declares is often wrong about UTF-8."""
    if certain := marked_encoding(data) or given:
        return _strictly(data, certain), None
    if b"\0" in data:
        if wide := unicode_encoding(data):
            return _strictly(data, wide), wide
        raise InvalidInputError("it holds NUL bytes, and so is not text", "Convert it to text, Markdown or HTML.")
    if is_utf8(data):
        return _strictly(data, "utf-8"), None
    if declared:
        with suppress(LookupError, UnicodeError):
            # As browsers do.
            return data.decode("cp1252" if codecs.lookup(declared).name == "iso8859-1" else declared), None
    guess = _likeliest(telling_lines(data.splitlines(keepends=True)))
    return _strictly(data, guess), guess


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise InvalidInputError(f"there is no encoding {encoding!r}", "Try utf-8, utf-16 or windows-1251.") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InvalidInputError(f"line {line} is not {encoding.removesuffix('-sig')}", NAME_IT) from None


def _likeliest(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    def unlikeliness(encoding: str) -> tuple[float, float]:
        match = from_bytes(sample, cp_isolation=[encoding], threshold=0.5, preemptive_behaviour=False).best()
        return (round(match.chaos, 1), -round(match.coherence, 1)) if match else (1, 0)

    if not (fitting := fitting_code_pages(sample, CODE_PAGES)):
        raise InvalidInputError("it is not UTF-8, and its encoding cannot be told", NAME_IT)
    return min(fitting, key=unlikeliness)
