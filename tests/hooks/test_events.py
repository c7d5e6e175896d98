import json
import subprocess

import pytest

from memdb.hooks.project import scope_of
from memdb.hooks.secrets import masked
from tests.support import texts


def test_a_new_session_gets_the_profile_and_the_last_sessions_end(agent):
    first, second = agent(), agent()
    assert first.start() == ""
    first.talk("We use pnpm in this project, never npm.")
    first.talk("Fix the flaky checkout test", "The checkout test now waits for the cart. " + "Details. " * 3000)
    opening = second.start()
    profile, last_session = opening.split("<last_session>")
    assert "pnpm" in profile
    assert last_session.index("Fix the flaky checkout test") < last_session.index("now waits for the cart")
    assert len(opening) < 10_000
    assert second.start("resume") == ""
    assert "pnpm" in second.start("compact")


def test_a_prompt_gets_what_is_relevant_once_and_nothing_otherwise(agent, real):
    session = agent()
    session.start()
    real.remember("The staging database listens on port 6543")
    assert "6543" in session.ask("Which port does the staging database listen on?")
    assert session.ask("Which port does the staging database listen on?") == ""
    assert session.ask("Write a haiku about autumn leaves") == ""
    assert "6543" in agent().ask("Which port does the staging database listen on?")


def test_a_session_is_not_told_its_own_turns_until_it_is_compacted(agent):
    session = agent()
    session.talk("Why does the invoice export time out?", "The invoice export times out because it loads every row.")
    assert session.ask("Why did the invoice export time out?") == ""
    session.start("compact")
    assert "loads every row" in session.ask("Why did the invoice export time out?")


def test_injected_text_and_secrets_are_not_stored_and_no_turn_twice(agent, real):
    real.remember("The mascot is an otter called Pebble")
    session = agent()
    opening = session.start()
    session.talk(f"<system-reminder>{opening}</system-reminder>Connect to postgresql://app:hunter22@db/shop")
    session.talk("Thanks")
    turns = texts(real.list_cards(kinds=["message"]).items)[::-1]
    assert turns == [
        "user: Connect to postgresql://app:[secret]@db/shop",
        "assistant: Done.",
        "user: Thanks",
        "assistant: Done.",
    ]
    assert len(real.find_text("Pebble")) == 1


def test_a_failure_is_logged_for_doctor_and_the_missed_turns_are_learned_later(agent, cli, tmp_path):
    broken = agent()
    broken.environment["MEMDB_EMBEDDER"] = str(tmp_path / "no-such-model")
    broken.talk("We use pnpm in this project, never npm.")
    assert "no-such-model" in broken.errors
    checks = json.loads(cli("doctor", "--json").stdout)["checks"]
    assert [check["status"] for check in checks if check["name"] == "hooks"] == ["warning"]
    assert "pnpm" in agent().start()


@pytest.mark.parametrize("warm", ["0", "1"])
@pytest.mark.parametrize(
    ("arguments", "given"),
    [
        ((), ""),
        ((), "[1]"),
        ((), '{"hook_event_name": "UserPromptSubmit"}'),
        (("--no-such-flag",), "{}"),
        (("--scope", ""), '{"hook_event_name": "SessionStart", "session_id": "1"}'),
    ],
)
def test_it_exits_with_0_whatever_goes_wrong(agent, cli, arguments, given, warm):
    done = cli("hook", *arguments, stdin=given, MEMDB_WARM=warm)
    assert (done.stdout, bool(done.stderr)) == ("", True)


def test_the_scope_follows_the_repository(agent, tmp_path, db):
    main, other = tmp_path / "shop", tmp_path / "elsewhere" / "shop"
    for folder in (main / "src", other):
        folder.mkdir(parents=True)
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-C", main]
    for command in (["init"], ["commit", "--allow-empty", "-m", "start"], ["worktree", "add", tmp_path / "fix"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    assert scope_of(main) == scope_of(main / "src") == scope_of(tmp_path / "fix") != scope_of(other)
    agent(tmp_path / "fix", ()).talk("Hello")
    assert [summary.scope for summary in db.scopes()] == [f"project:{main}"]


# Made of parts, so that no scanner takes this file for a leak.
@pytest.mark.parametrize(
    "secret",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "a1" * 18,
        "sk-" + "ant-api03-" + "x" * 40,
        "xoxb-" + "1234-5678-abcdefABCDEF",
        "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
        "wJalrXUtnFEMI" + "K7MDENGbPxRfiCY93kQz8Lp2Vd",
        "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow\nabc\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked_whole(secret):
    assert masked(f"Use {secret} from now on.") == "Use [secret] from now on."


def test_a_password_is_masked_and_its_name_kept():
    assert masked('DB_PASSWORD=tr0ub4dor and api_key: "abc123def"') == 'DB_PASSWORD=[secret] and api_key: "[secret]"'


def test_what_only_looks_like_a_secret_stays():
    text = (
        "Commit 6c6c2b6d67ca7de3835eceaec7f7179accaa5ebb broke src/Components/UserProfile2/AvatarUpload.tsx on 8.8.4.4"
    )
    assert masked(text) == text
