"""Which encoding some bytes are in, for imports and documents alike. A code page has to read as words."""

import codecs
import re
from collections.abc import Iterable
from itertools import islice

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CYRILLIC = re.compile("(?:[А-ЯЁІЇЄҐЎ]*[а-яёіїєґў]+){1,2}[А-ЯЁ]?|[А-ЯЁІЇЄҐЎ]+")
# What a word with other than ASCII letters looks like in each code page.
_WORDS = {
    "windows-1251": _CYRILLIC,
    "koi8-r": _CYRILLIC,
    "cp866": _CYRILLIC,
    "windows-1252": re.compile("(?!.*[^a-zA-Z]{3}|[^a-zA-Z]{2}$)(?:[a-zA-ZÀ-ÖØ-öø-ÿŒœŠšŽžµºª]+|[a-zA-Z]{0,2}[²³])"),
}
_WORD = re.compile(r"(?:[a-zA-Z]|[^\x00-\x7f\xa0«»„“”‘’–—…•·№°§©®™±×¿¡])+")
_SIGNS = set("€£¥¢½¼¾")
_SAMPLE_LINES = 2000


def marked_encoding(head: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None)


def unicode_encoding(head: bytes) -> str | None:
    """What a byte order mark shows or, without one, the zero bytes of UTF-16."""
    if marked := marked_encoding(head):
        return marked
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 50, 4 * min(even, odd), 2):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def telling_lines(lines: Iterable[bytes]) -> bytes:
    """A sample of the lines that tell encodings apart."""
    return b"".join(islice((line for line in lines if not line.isascii()), _SAMPLE_LINES))


def is_utf8(content: bytes) -> bool:
    """Perhaps damaged: other encodings seldom form its sequences by chance, so most being sound is enough."""
    loose = content.decode(errors="replace")
    broken = loose.count("\ufffd") - content.count("\ufffd".encode())
    return not broken or len(re.findall(r"[^\0-\x7f\ufffd]", loose)) > broken


def fitting_code_pages(content: bytes, candidates: Iterable[str]) -> list[str]:
    """Those in which it reads as words. Of several that give the same text, only the first."""
    fitting: dict[str, str] = {}
    for encoding in candidates:
        if text := _as_words(content, encoding):
            fitting.setdefault(text, encoding)
    return list(fitting.values())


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
