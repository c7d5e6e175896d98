import json

import pytest

from tests.support import texts

LINES = [
    {"text": "Иван работает инженером", "key": "ivan/job", "valid_from": "2019-03-01", "source": "hr"},
    {"speaker": "Anna", "text": "ok", "thread": "chat"},
    {"speaker": "Anna", "text": "ok", "thread": "chat"},
]


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def test_importing_again_neither_duplicates_nor_undoes_a_correction(cli, plain, tmp_path):
    file = tmp_path / "facts.jsonl"
    file.write_text(as_lines(LINES), encoding="utf-8")
    assert (
        cli("import", file, "-s", "acme").stdout == "3 created, 0 superseded, 0 unchanged\nkept as metadata: source\n"
    )
    plain.remember("Иван работает врачом", key="ivan/job", valid_from="2019-03-01")
    file.write_text(as_lines([*LINES, LINES[1]]), encoding="utf-8")
    assert cli("import", file, "-s", "acme").stdout.startswith("1 created, 0 superseded, 3 unchanged")
    assert texts(plain.effective()) == ["Иван работает врачом", "Anna: ok", "Anna: ok", "Anna: ok"]


def test_an_import_gets_its_vectors(cli, real):
    cli("import", "-", "-s", "acme", stdin=as_lines(LINES), MEMDB_EMBEDDER="default")
    assert real.search("Ivan's profession", channels=["vector"])[0].key == "ivan/job"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_by_windows(cli, plain, tmp_path, encoding):
    (tmp_path / "f").write_text(as_lines(LINES) + "\n", encoding=encoding, newline="\r\n")
    cli("import", tmp_path / "f", "-s", "acme")
    assert plain.get("ivan/job").text == LINES[0]["text"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": ', "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"txt": "x"}', "there is no text"),
        (b'{"text": "x", "importance": 7}', "importance is 7"),
        ('{"text": "Иван"}'.encode("cp1251"), "not UTF-8"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(cli, plain, tmp_path, line, cause):
    (tmp_path / "f").write_bytes(as_lines(LINES).encode() + line)
    assert f"line 4: {cause}" in cli("import", tmp_path / "f", "-s", "acme", status=1).stderr
    assert plain.head() == 0


def test_an_export_imports_to_the_same_answers(cli, db, plain, tmp_path):
    def version(text, key, year, **more):
        return plain.remember(text, key=key, valid_from=f"{year}-01-01", **more)

    first = version("one\u2028line", "a", 2001, tags=["t"], value=[1, None], metadata={"m": 1})
    plain.retract(version("two", "a", 2002, sources=[first.id]).id, at="2003-01-01", reason="wrong")
    plain.forget("a", at="2005-01-01")
    version("old", "b", 2001)
    plain.erase_card(version("secret", "b", 2003).id)
    plain.retract(version("gone", "c", 2001).id)
    plain.forget("c", at="2004-01-01")
    plain.erase_key("c")
    version("backdated to before it was forgotten", "c", 2002)
    version("no key", None, 2001)

    cli("export", tmp_path / "out.jsonl", "-s", "acme")
    cli("import", tmp_path / "out.jsonl", "-s", "copy")
    head = db.scope("copy").head()
    cli("import", tmp_path / "out.jsonl", "-s", "copy")

    def answers(scope):
        cards = (scope.effective(as_of=f"{year}-06-01") for year in range(2000, 2007))
        return [
            [(c.key, c.text, c.value, c.tags, c.metadata, c.valid_from, len(c.sources)) for c in held] for held in cards
        ]

    assert answers(db.scope("copy")) == answers(plain)
    assert db.scope("copy").head() == head
    head = plain.head()
    cli("import", tmp_path / "out.jsonl", "-s", "acme")
    assert plain.head() == head


def test_a_users_own_ids_and_events_are_kept(cli, plain):
    lines = [{"text": "login", "id": "doc-17", "event": "signup"}, {"role": "user", "content": "hi"}]
    cli("import", "-", "-s", "acme", stdin=as_lines(lines))
    assert [card.metadata for card in plain.effective()] == [{"id": "doc-17", "event": "signup"}, {"speaker": "user"}]
