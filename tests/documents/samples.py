"""Documents made for the tests, and a web server to serve them."""

import io
import random
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def paragraphs(count, seed=0):
    chance = random.Random(seed)

    def sentence():
        return " ".join(f"w{chance.randrange(5000)}" for _ in range(chance.randint(5, 15))) + "."

    return [" ".join(sentence() for _ in range(chance.randint(2, 7))) + "\n\n" for _ in range(count)]


def pdf(*pages, password=None):
    """Each page is a list of lines, of which the first is bookmarked."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(name): NameObject(value) for name, value in font.items()})}
    for number, lines in enumerate(pages):
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        content = ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 50 750 Td {' '.join(f'({line}) Tj 0 -20 Td' for line in lines)} ET".encode())
        page.replace_contents(content)
        if lines:
            writer.add_outline_item(title=lines[0], page_number=number)
    if password:
        writer.encrypt(password, algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def docx(heading, text, cells):
    def paragraph(words, style=""):
        return f"<w:p>{style}<w:r><w:t>{words}</w:t></w:r></w:p>"

    row = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells)
    body = paragraph(heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>') + paragraph(text)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body>{body}<w:tbl><w:tr>{row}</w:tr></w:tbl></w:body></w:document>",
        )
    return file.getvalue()


@contextmanager
def site(pages):
    """`pages` maps a path to a content type and bytes, or to an address to redirect to. Yields the host and a log."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Authorization"]))
            page = pages.get(self.path)
            self.send_response(404 if page is None else 302 if isinstance(page, str) else 200)
            if page:
                self.send_header(*(("Location", page) if isinstance(page, str) else ("Content-Type", page[0])))
            self.end_headers()
            self.wfile.write(page[1] if isinstance(page, tuple) else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
