"""Bytes into text."""

import codecs
import re
from contextlib import suppress

from memdb.errors import InvalidInputError

# UTF-32's mark begins with UTF-16's.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# In order of preference, since a short text often fits several equally well.
WIDE = ["utf_16_le", "utf_16_be"]
LEGACY = ["cp1251", "cp1252", "koi8_r", "cp866"]
NAME_IT = "Save it as UTF-8, or name its encoding."


def decode(data: bytes, given: str | None = None, declared: str | None = None) -> tuple[str, str | None]:
    """The text, and its encoding if that was a guess. What a page or server declares is often wrong about UTF-8."""
    marked = next((encoding for mark, encoding in MARKS.items() if data.startswith(mark)), None)
    if certain := marked or given:
        return _strictly(data, certain), None
    if b"\0" in data:
        return _guessed(data, WIDE if _is_wide(data) else [])
    loose = data.decode(errors="replace")
    broken = loose.count("\ufffd") - data.count("\ufffd".encode())
    # Other encodings seldom form UTF-8's sequences by chance: if most are sound, it is damaged UTF-8.
    if not broken or len(re.findall(r"[^\0-\x7f\ufffd]", loose)) > broken:
        return _strictly(data, "utf-8"), None
    if declared:
        with suppress(LookupError, UnicodeError):
            # As browsers do.
            return data.decode("cp1252" if codecs.lookup(declared).name == "iso8859-1" else declared), None
    return _guessed(data, LEGACY)


def _is_wide(data: bytes) -> bool:
    """In UTF-16 every space and line break has a zero byte, and always on the same side."""
    fewer, more = sorted([data[::2].count(0), data[1::2].count(0)])
    return more > max(10 * fewer, len(data) / 50)


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise InvalidInputError(f"there is no encoding {encoding!r}", "Try utf-8, utf-16 or windows-1251.") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InvalidInputError(f"line {line} is not {encoding.removesuffix('-sig')}", NAME_IT) from None


def _guessed(data: bytes, candidates: list[str]) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    if candidates is LEGACY:
        # A Cyrillic letter seldom touches a Latin one, and an accented letter nearly always does.
        mixed = len(re.findall(rb"(?<=[A-Za-z])[\xc0-\xff]|[\xc0-\xff](?=[A-Za-z])", data))
        runs = len(re.findall(rb"[\xa0-\xff]{3}", data))
        candidates = [encoding for encoding in LEGACY if (encoding == "cp1252") == (mixed >= runs)]
    if not candidates:
        raise InvalidInputError("it holds NUL bytes, and so is not text", "Convert it to text, Markdown or HTML.")
    # Only the lines that tell encodings apart: in a mostly ASCII file the detector's samples would miss them.
    telling = data if candidates is WIDE else b"\n".join(line for line in data.splitlines() if not line.isascii())
    matches = from_bytes(telling, cp_isolation=candidates, threshold=0.5, preemptive_behaviour=False)
    if not matches:
        raise InvalidInputError("it is not UTF-8, and its encoding cannot be told", NAME_IT)
    best = min(
        matches, key=lambda match: (round(match.chaos, 1), -round(match.coherence, 1), candidates.index(match.encoding))
    )
    return _strictly(data, best.encoding), best.encoding
