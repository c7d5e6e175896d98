import json
import subprocess

import pytest

THEIRS = {
    "model": "opus",
    "note": "привет",
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]},
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.json"


@pytest.fixture
def hook(cli, tmp_path):
    return lambda *arguments, **options: cli("hook", *arguments, "--user", CLAUDE_CONFIG_DIR=str(tmp_path), **options)


def test_installing_twice_and_uninstalling_keep_all_else(hook, file):
    file.write_text(json.dumps(THEIRS), "utf-8-sig")
    hook("install")
    hook("install", "--scope", "it's mine")
    settings = json.loads(file.read_bytes())
    assert {event: len(groups) for event, groups in settings["hooks"].items()} == {
        "Stop": 2,
        "SessionStart": 1,
        "UserPromptSubmit": 1,
    }
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    ran = subprocess.run(command, shell=True, input=b'{"hook_event_name": "Notification"}', capture_output=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, b"", b"")
    hook("uninstall")
    assert json.loads(file.read_bytes()) == THEIRS
    assert "has no hooks" in hook("uninstall").stdout


@pytest.mark.parametrize("content", ["{,}", "[]", '{"hooks": {"Stop": "make lint"}}'])
def test_settings_that_cannot_be_read_are_left_alone(hook, file, content):
    file.write_text(content)
    assert "Nothing was changed" in hook("install", status=1).stderr
    assert file.read_text() == content


def test_a_projects_settings_are_at_the_top_of_its_repository(cli, tmp_path, monkeypatch, pytestconfig):
    subprocess.run(["git", "init", tmp_path], check=True, capture_output=True)
    (tmp_path / "src").mkdir()
    monkeypatch.chdir(tmp_path / "src")
    assert f"project:{tmp_path}" in cli("hook", "install", PYTHONPATH=str(pytestconfig.rootpath)).stdout
    assert "SessionStart" in json.loads((tmp_path / ".claude" / "settings.json").read_bytes())["hooks"]
