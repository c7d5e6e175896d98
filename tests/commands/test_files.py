"""The commands themselves. What they do to each kind of file is tested in tests/transfer."""

import json

import pytest
from typer.testing import CliRunner

import memdb
from memdb.cli.app import build
from tests.support import endpoint, texts

FACT = '{"text": "Иван работает инженером", "key": "ivan/job", "valid_from": "2019-03-01", "source": "hr"}\n'


@pytest.fixture
def run(url, monkeypatch, tmp_path):
    """The command line, in this process."""
    monkeypatch.setenv("MEMDB_URL", url)
    monkeypatch.setenv("MEMDB_EMBEDDER", "none")
    monkeypatch.chdir(tmp_path)

    def invoke(command, status=0, stdin=None):
        result = CliRunner().invoke(build(), command.split(), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def test_a_pipe_is_imported_and_gets_its_vectors(cli, real):
    done = cli("import", "-", "-s", "acme", stdin=FACT, MEMDB_EMBEDDER="default")
    assert done.stdout == "1 created, 0 superseded, 0 unchanged\nread as jsonl\nkept as metadata: source\n"
    assert real.search("Ivan's profession", channels=["vector"])[0].key == "ivan/job"


def test_the_options_of_an_import(run, plain, tmp_path):
    (tmp_path / "t").write_text("Отчёт\nЗаметка;Дата\nРаз;01/02/2024 3:00\nДва;скоро\n", encoding="koi8-r")
    command = "import t -s acme --encoding koi8-r --column text=Заметка --column valid_from=Дата --date-order dmy"
    command += " --timezone +03:00 --skip-bad"
    tried = run(f"{command} --dry-run")
    assert tried.stdout.splitlines() == [
        "1 created, 0 superseded, 0 unchanged, 1 skipped",
        "read as csv",
        "left out: rows above the header: 1",
        "a dry run: nothing was kept",
    ]
    assert tried.stderr == "skipped t, line 4: valid_from is not a whole date: 'скоро'\n"
    assert plain.head() == 0
    summary = json.loads(run(f"{command} --json").stdout)
    assert (summary["created"], summary["bad_records"][0]["place"]) == (1, "t, line 4")
    assert [card.valid_from.isoformat() for card in plain.effective()] == ["2024-02-01T00:00:00+00:00"]
    for wrong in ("--format xls", "--encoding zip", "--timezone Mars", "--column note", "-s a --all-scopes"):
        assert "Invalid value" in run(f"import t {wrong}", status=2).stderr


def test_exports(run, db, plain, tmp_path):
    plain.remember("old", key="k", valid_from="2001-01-01")
    plain.remember("new\x9b", key="k")
    db.scope("other").remember("another tenant's")
    piped = run("export -s acme").stdout
    assert "\x9b" not in piped
    assert "tenant" not in piped
    run("import - -s copy", stdin=piped)
    assert texts(db.scope("copy").history("k")) == ["old", "new\x9b"]
    run("export all.jsonl --all-scopes")
    assert run("import all.jsonl --all-scopes").stdout.startswith("0 created, 0 superseded, 5 unchanged, in 3 scopes")

    run("export then.csv -s acme --as-of 2002-01-01")
    with pytest.raises(ValueError, match="as_of"):
        run("export then.csv -s acme --as-of soon")
    assert (tmp_path / "then.csv").read_text(encoding="utf-8").splitlines()[1].startswith('"old","k"')
    assert sorted(file.name for file in tmp_path.iterdir()) == ["all.jsonl", "then.csv"]
    assert "is empty" in run("export -s acm").stderr


def test_import_learns_from_its_conversations_and_resumes(run, plain, monkeypatch, tmp_path):
    read, failing = [], {"city=Faro"}

    def answer(body):
        prompt = str(body["messages"])
        [turn] = [card for card in plain.effective() if card.kind == "message" and card.text[6:] in prompt]
        if turn.text[6:] in failing:
            return 400, {"error": "out of credit"}
        read.append(turn.thread)
        fact = {"source": float(turn.id), "quote": turn.text[6:], "key": turn.thread, "text": turn.thread}
        return 200, {"choices": [{"message": {"content": json.dumps({"facts": [fact]})}}]}

    plain.add_messages("other", [("user", "pet=cat")])
    turns = [{"speaker": "user", "text": f"city={city}", "thread": t} for t, city in [("a", "Porto"), ("b", "Faro")]]
    (tmp_path / "chat.json").write_text(json.dumps(turns))
    command = "import chat.json -s acme --learn --json"
    assert "dry run" in run(f"{command} --dry-run", status=2).output
    with endpoint(answer) as (address, _):
        monkeypatch.setenv("MEMDB_EXTRACTOR", f"{address}#mock")
        with pytest.raises(memdb.ModelError):
            run(command)
        assert texts(plain.profile()) == ["a"]
        failing.clear()
        summary = json.loads(run(command).stdout)
    assert (summary["unchanged"], summary["learned"], summary["dropped"]) == (2, 1, 0)
    assert read == texts(plain.profile()) == ["a", "b"]


def test_json_is_valid_where_the_output_is_not_utf8(cli):
    done = cli("import", "-", "--json", stdin='{"text": "a", "größe 📏": 1}', PYTHONIOENCODING="ascii")
    assert json.loads(done.stdout)["moved_to_metadata"] == ["größe 📏"]
