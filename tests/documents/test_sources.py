"""Files, folders and URLs, and the allow-list on them."""

import json
import os
from pathlib import Path

import pytest

import memdb
from memdb.documents import files
from tests.documents.samples import pdf, site


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def outcomes(results):
    return {Path(result.source).name: result.outcome for result in results}


def test_a_folder_is_kept_in_step(mem, tmp_path, monkeypatch):
    folder = tmp_path / "docs"
    names = [
        "a.md",
        "sub/b.TXT",
        "c.html",
        "gone.md",
        "emptied.md",
        "code.py",
        ".git/x.md",
        "~$a.docx",
        "../docs2/d.md",
    ]
    write(folder, dict.fromkeys(names, "Some words.") | {"e.pdf": pdf(["Words"]), "blank.md": "\n"})
    (folder / "loop").symlink_to(folder)
    created = dict.fromkeys(["a.md", "b.TXT", "c.html", "gone.md", "emptied.md", "e.pdf"], "created")
    assert outcomes(mem.documents.index(folder)) == created | {"blank.md": "empty"}
    monkeypatch.chdir(tmp_path)
    assert outcomes(mem.documents.index("docs/code.py") + mem.documents.index("docs2")).keys() == {"code.py", "d.md"}

    write(folder, {"a.md": "Привет, мир".encode("cp1251"), "emptied.md": "", "e.pdf": b"damaged"})
    (folder / "gone.md").unlink()
    (tmp_path / "docs2/d.md").unlink()
    results = mem.documents.index("docs/", prune=False)
    assert outcomes(results) == {
        **dict.fromkeys(["b.TXT", "c.html"], "unchanged"),
        "a.md": "updated",
        "emptied.md": "deleted",
        "e.pdf": "failed",
        "blank.md": "empty",
    }
    assert results[0].encoding == "windows-1251"
    assert outcomes(mem.documents.index("docs"))["gone.md"] == "deleted"
    kept = {Path(document.source).name for document in mem.documents.list()}
    assert kept == {"a.md", "b.TXT", "c.html", "e.pdf", "code.py", "d.md"}
    assert mem.documents.read("docs/a.md").text == "Привет, мир"
    assert mem.documents.read(folder / "e.pdf").text == "Words\n"


def test_a_file_that_cannot_be_read_is_named(mem, tmp_path, monkeypatch):
    write(tmp_path, {"large.md": "word " * 100, "blank.md": "", "there.md": "Not indexed."})
    os.mkfifo(tmp_path / "pipe.md")
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    for name, cause in {"large": "larger than", "blank": "no text", "pipe": "not a regular", "no": "no such"}.items():
        with pytest.raises(memdb.MemdbError, match=rf"{name}\.md: .*{cause}"):
            mem.documents.index(tmp_path / f"{name}.md")
    with pytest.raises(memdb.NotFoundError):
        mem.documents.read(tmp_path / "there.md")
    assert mem.head() == 0


def test_only_allowed_folders_are_read(mem, tmp_path):
    write(tmp_path, dict.fromkeys(["open/.env", "open/.git/a.md", "open2/a.md", "shut/a.md"], "secret"))
    write(tmp_path, {"open/a.md": "public"})
    inside = tmp_path / "open"
    links = {"out.md": "../shut/a.md", "hidden.md": ".env", "door": "../shut", "in.md": "a.md", "loop": "loop"}
    for name, target in links.items():
        (inside / name).symlink_to(target)
    (tmp_path / "alias").symlink_to(inside)
    allowed = memdb.AllowList(folders=[tmp_path / "alias"])

    refused = [".env", ".git", "out.md", "hidden.md", "door", "door/a.md", "door/none.md", "..", "../open2/a.md"]
    for name in [*refused, "loop/../door/a.md", "loop/../out.md"]:
        with pytest.raises(memdb.InvalidInputError, match=r"outside the allowed|loop of links"):
            mem.documents.index(inside / name, allowed=allowed)
    with pytest.raises(memdb.InvalidInputError, match="Allowed folders: none"):
        mem.documents.index(inside / "a.md", allowed=memdb.AllowList())
    results = mem.documents.index(inside, allowed=allowed)
    assert outcomes(results) == {"a.md": "created", "in.md": "created", "out.md": "failed", "hidden.md": "failed"}
    assert {card.text for card in mem.effective()} == {"public"}


def test_urls(mem, monkeypatch):
    pages = {
        "/old": "/page",
        "/page": ("text/html; charset=koi8-r", "<h1>Вход</h1><p>По пропуску.".encode("koi8-r")),
        "/raw.md": ("text/plain", b"# Title\n\nWords."),
        "/report": ("application/octet-stream", pdf(["Words"])),
        "/round": "/round",
        "/ftp": "ftp://127.0.0.1/",
    }
    with site(pages) as (host, asked):
        [indexed] = mem.documents.index(f"http://anna:hunter2@{host}/old#top")
        assert indexed.source == f"http://{host}/old"
        assert asked[0][1].startswith("Basic ")
        assert mem.documents.read(f"http://{host}/old#end").text == "# Вход\n\nПо пропуску.\n"
        mem.documents.index(f"http://{host}/raw.md")
        mem.documents.index(f"http://{host}/report")
        assert [card.metadata["heading"] for card in mem.effective()] == ["Вход", "Title", "Words"]

        monkeypatch.setattr(files, "MOST_BYTES", 5)
        for path, cause in {"/none": "404", "/round": "redirects", "/ftp": "ftp URLs", "/page": "larger"}.items():
            with pytest.raises(memdb.MemdbError, match=cause) as caught:
                mem.documents.index(f"http://anna:hunter2@{host}{path}")
            assert "hunter2" not in str(caught.value)
        with pytest.raises(memdb.InvalidInputError, match=f"^http://{host}/page: it is not a valid URL"):
            mem.documents.index(f"http://anna:hunter/2@{host}/page")
    assert len(mem.documents.list()) == 3


def test_every_redirect_must_lead_to_an_allowed_host(mem):
    page = ("text/plain", b"Words.")
    with site({"/": page}) as (other, asked), site({"/": page, "/1": "/2", "/2": f"http://{other}/"}) as (host, _):
        allowed = memdb.AllowList(hosts=[host])
        for address in (f"http://{other}/", f"http://{host}/1", f"http://{host}@{other}/"):
            with pytest.raises(memdb.InvalidInputError, match=f"{other} is not allowed"):
                mem.documents.index(address, allowed=allowed)
        assert asked == []
        assert mem.documents.index(f"http://{host}/", allowed=allowed)[0].outcome == "created"
        assert mem.documents.index(f"http://{host}/1", allowed=memdb.AllowList(hosts=[host, other]))[0].passages == 1


def test_host_rules():
    allowed = memdb.AllowList(hosts=["One.test", "*.two.test", "three.test:8080", "[::1]:81"])
    for host, port in [("one.test", None), ("a.b.two.test", None), ("three.test", 8080), ("::1", 81)]:
        allowed._check_host(host, port)
    for host, port in [("one.test", 81), ("a.one.test", None), ("atwo.test", None), ("three.test", None)]:
        with pytest.raises(memdb.InvalidInputError, match="not allowed"):
            allowed._check_host(host, port)
    for arguments in ({"hosts": ["https://one.test"]}, {"hosts": ["*"]}, {"hosts": "one.test"}, {"folders": [""]}):
        with pytest.raises(memdb.InvalidInputError):
            memdb.AllowList(**arguments)


def test_commands(cli, tmp_path):
    text = "# Отпуск\n\nЗа две \x1b[31mнедели.\n"
    write(tmp_path, {"a.md": text, "b.pdf": b"damaged"})
    indexed = json.loads(cli("documents", "index", tmp_path, "--json", status=1).stdout)
    assert [(result["outcome"], bool(result["error"])) for result in indexed] == [("created", False), ("failed", True)]
    assert cli("documents", "read", tmp_path / "a.md").stdout == text
    assert cli("documents", "match", "недели").stdout == f"{tmp_path}/a.md:3:За две \\x1b[31mнедели.\n"
