import json

import pytest
from typer.testing import CliRunner

from memdb.cli.app import build


@pytest.fixture
def run(url):
    def invoke(*arguments):
        environment = {"MEMDB_URL": url, "MEMDB_EMBEDDER": "none"}
        done = CliRunner().invoke(build(), [*arguments, "--scope", "acme"], env=environment, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return invoke


def test_a_goals_life(run):
    run("remember", "Ship it", "--kind", "goal", "--key", "goal")
    run("remember", 'Tests "pass"] --> x <b>', "--key", "tests", "--link", "achieves=goal")
    run("remember", "CI is green", "--key", "ci")
    run("link", "tests", "ci", "--type", "depends_on", "--weight", "0.5")

    tree = run("graph", "goal").splitlines()
    assert (tree[1].startswith("└── ← achieves #"), tree[2].startswith("    └── depends_on → 0.50 #")) == (True, True)
    assert run("graph", "goal", "--mermaid", "--depth", "1").splitlines() == [
        "flowchart LR",
        '    n1["Ship it"]',
        '    n2["Tests #34;pass#34;#93; --#62; x #60;b#62;"]',
        '    n2 -->|"achieves"| n1',
    ]
    assert "<-depends_on-" in run("recall", "CI is green", "--links")
    run("unlink", "ci", "tests")
    assert json.loads(run("graph", "ci", "--json")) == []

    assert "folds #1, #2" in run("consolidate", "--goal", "goal")
    assert "consolidated in #" in run("status", "tests")
    run("feedback", "--card", "ci", "--reward", "-1")
    assert run("valence", "--card", "ci") == "valence -0.95, confidence 0.80\n"


def test_sleep_and_its_settings(run, plain):
    plain.remember_many([{"text": "again", "embedding": [1, 0]}] * 2)
    assert run("sleep", "--dry-run") == "nothing to fold\n"
    assert "sleep_min_cards=2" in run("configure", "sleep_min_cards=2")
    assert 'timezone="Europe/Berlin"' in run("configure", "timezone=Europe/Berlin")
    assert run("sleep", "--dry-run") == "would fold #1, #2\n  again\n"
    assert run("sleep") == "#5 folds #1, #2\n  again\n"
