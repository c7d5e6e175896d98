"""Keys that look like ids, in the commands that take either."""

import json

import pytest
from typer.testing import CliRunner

from memdb.cli.app import build


@pytest.fixture
def run(url):
    app, environment = build(), {"MEMDB_URL": url, "MEMDB_EMBEDDER": "none"}

    def invoke(*arguments):
        done = CliRunner().invoke(app, [*arguments, "-s", "acme", "--json"], env=environment, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout), done.stderr

    return invoke


def test_digits_are_an_id_unless_only_a_key_fits_or_they_are_marked(run, plain):
    first = plain.remember("The first card")
    keys = ["2024", "#77", "9" * 30, str(first.id), "key:5", "5000", "key:5000", "key:word"]
    card = {key: plain.remember(f"Under {key}", key=key).id for key in keys}
    meanings = {key: card[key] for key in keys} | {
        str(first.id): first.id,
        f"#{first.id}": first.id,
        f"key:{first.id}": card[str(first.id)],
        "key:2024": card["2024"],
        "key:#77": card["#77"],
    }
    for reference, card_id in meanings.items():
        status, warning = run("status", reference)
        assert (status["card_id"], f"write key:{first.id}" in warning) == (card_id, reference == str(first.id))


def test_every_command_takes_an_all_digit_key(run, plain):
    goal, step, other = (plain.remember(f"In {year}", key=str(year), kind="goal").id for year in (2024, 2025, 2026))
    run("link", "2025", "2024", "--type", "achieves")
    linked = run("remember", "Later", "--link", "depends_on=2026")[0]["id"]
    assert [link["card"]["id"] for link in run("graph", "2024")[0]] == [step]
    assert [link["card"]["id"] for link in run("graph", "2026")[0]] == [linked]
    run("unlink", "2026", str(linked))
    assert plain.graph(other) == []
    run("feedback", "--card", "2026", "--reward", "1")
    assert run("valence", "--card", "2026")[0]["valence"] > 0
    assert run("consolidate", "--goal", "2024")[0]["sources"] == [goal, step]
    assert run("consolidate", "2026", str(linked))[0]["sources"] == [other, linked]
