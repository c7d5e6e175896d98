"""The readers of PDF and DOCX. `formats` runs this module as a program, so that it can stop one that takes too long.

It takes the file on standard input, and prints the text and headings, or an error, as JSON.
"""

import faulthandler
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from memdb.documents.cutting import Heading
from memdb.documents.formats import Extracted, check_length, from_text, normalised, reading
from memdb.errors import InvalidInputError


def main(format: str, seconds: str, most_unpacked_bytes: str) -> None:
    faulthandler.dump_traceback_later(float(seconds) + 5, exit=True)  # in case the caller is killed first
    data = sys.stdin.buffer.read()
    try:
        answer = asdict(_pdf(data) if format == "pdf" else _docx(data, int(most_unpacked_bytes)))
    except InvalidInputError as error:
        answer = {"message": error.message, "hint": error.hint}
    print(json.dumps(answer))


def _docx(data: bytes, most_unpacked_bytes: int) -> Extracted:
    with reading("DOCX"):
        import mammoth

        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > most_unpacked_bytes:
            raise InvalidInputError(f"it unpacks to over {most_unpacked_bytes >> 20} MB", "Split it up.")
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map="p[style-name='Title'] => h1:fresh",
            convert_image=mammoth.images.img_element(lambda image: {}),
        ).value
    return from_text(html, "html")


def _pdf(data: bytes) -> Extracted:
    with reading("PDF"):
        from pypdf import PdfReader

        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InvalidInputError("it is locked with a password", "Save a copy without one.")
        pages, starts = [], [0]
        for page in reader.pages:
            # A font without a table of its characters gives these.
            pages.append(re.sub("[\0\ud800-\udfff]", "\ufffd", normalised(page.extract_text())).strip() + "\n\n")
            starts.append(starts[-1] + len(pages[-1]))
            check_length(starts[-1])
        headings = {}
        for level, bookmark in _bookmarks(reader.outline):
            number, words = reader.get_destination_page_number(bookmark), (bookmark.title or "").split()
            line = r"^[\d. ]*" + r"\s+".join(map(re.escape, words)) + " *$"
            if number is not None and words and (found := re.search(line, pages[number], re.M | re.I)):
                start, end = (starts[number] + offset for offset in found.span())
                headings[start] = Heading(start, end, level, " ".join(found[0].split()))
    if not (text := "".join(pages).rstrip()):
        raise InvalidInputError("it has no text, only pictures of pages perhaps", "Run it through OCR first.")
    return Extracted(text + "\n", [headings[start] for start in sorted(headings)])


def _bookmarks(outline: list[Any], level: int = 1) -> Iterator[tuple[int, Any]]:
    for item in outline:
        yield from _bookmarks(item, level + 1) if isinstance(item, list) else [(level, item)]


if __name__ == "__main__":
    main(*sys.argv[1:])
