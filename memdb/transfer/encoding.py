"""Which encoding a file is in. A guess has to read as words, and is always reported."""

import codecs
import re
from collections.abc import Iterable
from itertools import islice

from memdb.transfer.records import UnreadableFileError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# What Russian and English Excel write, and what a word with other than ASCII letters looks like in each.
_WORDS = {
    "windows-1251": re.compile("(?:[А-ЯЁІЇЄҐЎ]*[а-яёіїєґў]+){1,2}[А-ЯЁ]?|[А-ЯЁІЇЄҐЎ]+"),
    "windows-1252": re.compile("(?!.*[^a-zA-Z]{3}|[^a-zA-Z]{2}$)(?:[a-zA-ZÀ-ÖØ-öø-ÿŒœŠšŽžµºª]+|[a-zA-Z]{0,2}[²³])"),
}
_WORD = re.compile(r"(?:[a-zA-Z]|[^\x00-\x7f\xa0«»„“”‘’–—…•·№°§©®™±×¿¡])+")
_SIGNS = set("€£¥¢½¼¾")
_SAMPLE_LINES = 2000


def unicode_encoding(head: bytes) -> str | None:
    """What a byte order mark shows or, without one, the zero bytes of UTF-16."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 40, 4 * min(even, odd), 2):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def legacy_encoding(name: str, lines: Iterable[bytes]) -> str | None:
    """The code page of a file with no byte order mark. None if it is UTF-8, even with some damaged lines."""
    sample = list(islice((line for line in lines if not line.isascii()), _SAMPLE_LINES))
    if 2 * sum(map(_is_utf8, sample)) >= len(sample):
        return None
    from charset_normalizer import from_bytes

    content = b"".join(sample)
    fitting = {text: encoding for encoding in _WORDS if (text := _as_words(content, encoding))}
    if len(fitting) == 1:
        return fitting.popitem()[1]
    # On a short file the library's first choice is often wrong, so it only advises.
    likely = list(fitting.values()) or [match.encoding for match in from_bytes(content)][:3]
    raise UnreadableFileError(
        f"{name} is not UTF-8, and its encoding is unclear" + (f": perhaps {' or '.join(likely)}" if likely else ""),
        "Name it with --encoding, or save the file as UTF-8.",
    )


def _is_utf8(line: bytes) -> bool:
    return "\ufffd" not in line.decode(errors="replace").replace("\ufffd", "", line.count("\ufffd".encode()))


def _as_words(content: bytes, encoding: str) -> str | None:
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        return None
    words = [word for word in _WORD.findall(text) if not word.isascii() and word not in _SIGNS]
    odd = sum(len(word) > 64 or not _WORDS[encoding].fullmatch(word) for word in words)
    # KOI8-R read as Windows-1251 is all Cyrillic too, but with the cases swapped.
    swapped = sum(word[0].islower() and word[1:].isupper() for word in words)
    return text if 20 * (odd + swapped) <= len(words) else None
