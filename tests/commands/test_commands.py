import json
import os
import subprocess
import sys

import pytest

import memdb
from tests.support import endpoint, wait_until


def test_a_facts_life(cli):
    cli("remember", "Anna lives in Porto", "--key", "city", "--valid-from", "2020-01-01")
    second = json.loads(cli("remember", "-", "--key", "city", "--json", stdin="Anna lives in Lisbon\n").stdout)
    assert second["superseded"]["text"] == "Anna lives in Porto"
    assert "Porto" in cli("recall", "Where does Anna live?", "--as-of", "2021-01-01").stdout
    assert "now current: #1" in cli("retract", second["id"], "--reason", "misheard").stdout
    timeline = [line.strip() for line in cli("history", "city").stdout.splitlines()[::2]]
    assert [line.split("#", 1)[1] for line in timeline] == [
        "1 Anna lives in Porto  ← current",
        "2 Anna lives in Lisbon  retracted",
        "4 retracted #2: misheard",
    ]
    assert "Porto" in cli("forget", "city").stdout
    assert json.loads(cli("recall", "Anna", "--json", status=3).stdout)["reason"] == "empty_scope"
    cli("erase", "--key", "city", status=1, stdin="n\n")
    assert cli("erase", "--key", "city", "--yes").stdout == "cards erased: 2\n"


def test_exit_statuses(cli):
    assert cli("retract", 7, status=1).stderr.splitlines() == [
        "error: scope 'default' has no card 7",
        "hint: Take the id from a search or the history of this scope.",
    ]
    assert "No such file" in cli("import", "missing.jsonl", status=1).stderr
    cli("erase", status=2)
    cli("remember", "x", "--metadata", "{", status=2)


def test_stored_text_cannot_drive_the_terminal(cli, plain):
    plain.remember("[red]wombat[/red] \x1b]0;title\x07 \x9b2J :smile:", key="k")
    for command in (["recall", "wombat"], ["history", "k"], ["export"]):
        shown = cli(*command, "--scope", "acme").stdout
        assert "[red]wombat[/red]" in shown
        assert ":smile:" in shown
        assert not set(shown) & set("\x1b\x07\x9b")


def test_doctor_reports_a_failure_with_its_cure(cli, bare_url):
    assert json.loads(cli("doctor", "--json").stdout)["ok"]
    assert "memdb migrate" in cli("doctor", "--url", bare_url, status=1).stdout
    cli("migrate", "--url", bare_url)
    cli("doctor", "--url", bare_url)


def test_sql_opens_psql(cli):
    assert cli("sql", "-XAtc", "select memdb.remember('s', 'x')").stdout == "1\n"


def test_server_commands(cli, tmp_path):
    def server(*command):
        return cli("server", *command, MEMDB_HOME=str(tmp_path)).stdout

    assert server("status").startswith("stopped")
    try:
        with memdb.connect(server("url").strip(), embedder=None) as db:
            assert db.scopes() == []
        assert json.loads(server("status", "--json"))["running"]
    finally:
        assert server("stop") == "stopped\n"


def test_embed_watches_for_cards_written_from_sql(url, sql):
    with endpoint(lambda body: (200, {"data": [{"index": 0, "embedding": [1, 2]}]})) as (address, _):
        environment = os.environ | {"MEMDB_URL": url, "MEMDB_EMBEDDER": f"{address}#m"}
        with subprocess.Popen(
            [sys.executable, "-m", "memdb", "embed", "--watch", "--interval", "0.05"], env=environment
        ) as watcher:
            try:
                for count, scope in enumerate("aba", start=1):
                    sql.execute("select memdb.remember(%s, 'from SQL')", [scope])
                    wait_until(lambda count=count: sql.execute("select from memdb.vectors").rowcount == count)
                assert watcher.poll() is None
            finally:
                watcher.terminate()


@pytest.mark.parametrize("command", [[], ["recall"], ["documents", "index"], ["hook"]])
def test_help_shows_no_python_types_for_flags_and_lists(cli, command):
    shown = cli(*command, "--help").stdout
    assert "--help" in shown
    assert "<bool>" not in shown
    assert "list[" not in shown.split("Options")[-1]
