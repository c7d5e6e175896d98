import base64
import gzip
import io
import json
import zipfile

from memdb.transfer.dump import dump
from memdb.web import import_route
from tests.support import texts

TABLE = b"text,key,valid_from\nTea is green,tea,2024-01-01\nCoffee is black,coffee,2024-02-01\n"


def upload(api, content, token=None, **options):
    body = {"filename": "notes.csv", "content": base64.b64encode(content).decode(), **options}
    return [json.loads(line) for line in api.send_verb("import", token, **body).text.splitlines()]


def test_a_preview_keeps_nothing_and_an_import_is_repeatable(api, mem):
    preview = upload(api, TABLE, preview=True)[-1]["result"]
    assert (preview["created"], preview["dry_run"], preview["sample"][0]["text"]) == (2, True, "Tea is green")
    assert mem.head() == 0

    *progress, last = upload(api, TABLE)
    assert progress[-1] == {"progress": {"stage": "embedding", "done": 2, "total": None}}
    assert (last["result"]["created"], last["result"]["embedded"]) == (2, 2)
    assert texts(mem.effective()) == ["Tea is green", "Coffee is black"]

    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr("notes.csv", TABLE)
    assert upload(api, archive.getvalue(), filename="notes.zip")[-1]["result"]["unchanged"] == 2


def test_a_bad_file_writes_nothing(start, mem, monkeypatch):
    api, broken = start(unpacked_bytes=10_000), TABLE + b"Milk,milk,someday\n"
    for seconds in (60, 0):  # by its status, and once the reply has begun
        monkeypatch.setattr(import_route, "SECONDS_TO_FIRST_LINE", seconds)
        assert "notes.csv" in upload(api, broken)[-1]["error"]["message"]
    assert upload(api, gzip.compress(TABLE * 1000))[-1]["error"]["code"] == "too_large"
    for options in ({"content": "not base64!"}, {"timezone": "Mars"}, {"format": "xls"}, {"columns": {"x": "y"}}):
        lines = api.send_verb("import", **{"filename": "notes.csv", "content": ""} | options).text.splitlines()
        assert json.loads(lines[-1])["error"]["code"] == "invalid_input"
    assert mem.head() == 0
    result = upload(api, broken, skip_bad=True)[-1]["result"]
    assert (result["created"], len(result["bad_records"])) == (2, 1)


def test_an_import_out_of_time_is_undone(start, mem):
    assert upload(start(import_seconds=0), TABLE)[-1]["error"]["code"] == "timeout"
    assert mem.head() == 0


def test_an_export_needs_erase_access_and_stays_in_the_scope_named(api, db, mem, new_token):
    db.scope("rival").remember("tea")
    export = "\n".join(dump(db, "rival", True)).encode()
    assert upload(api, export, new_token("write", "acme"))[-1]["error"]["code"] == "access_denied"
    assert mem.head() == 0
    assert upload(api, export, new_token("erase", "acme"))[-1]["result"]["scopes"] == ["acme"]
    assert texts(mem.effective()) == ["tea"]
