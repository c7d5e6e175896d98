import json
import uuid
from datetime import UTC, datetime, timedelta

import pytest


class Agent:
    """Stands in for one session of Claude Code: it keeps a transcript, and sends events."""

    def __init__(self, cli, folder, arguments):
        self.cli, self.folder, self.arguments, self.id = cli, folder, arguments, str(uuid.uuid4())
        self.transcript = folder / f"{self.id}.jsonl"
        self.environment = {"MEMDB_EMBEDDER": "default"}
        self.errors = ""

    def event(self, name, **fields):
        known = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.folder)}
        done = self.cli(
            "hook", *self.arguments, stdin=json.dumps(known | {"hook_event_name": name} | fields), **self.environment
        )
        self.errors = done.stderr
        if not done.stdout:
            return ""
        answer = json.loads(done.stdout)["hookSpecificOutput"]
        assert answer["hookEventName"] == name
        self.write(
            {
                "type": "attachment",
                "attachment": {"type": "hook_additional_context", "content": [answer["additionalContext"]]},
            }
        )
        return answer["additionalContext"]

    def start(self, source="startup"):
        return self.event("SessionStart", source=source)

    def ask(self, prompt):
        return self.event("UserPromptSubmit", prompt=prompt)

    def talk(self, prompt, reply="Done."):
        self.write({"type": "user", "message": {"role": "user", "content": prompt}})
        self.write(
            {"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": reply}]}}
        )
        assert self.event("Stop", last_assistant_message=reply) == ""

    def write(self, line):
        at = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()
        with self.transcript.open("a") as file:
            print(json.dumps({"sessionId": self.id, "uuid": str(uuid.uuid4()), "timestamp": at} | line), file=file)


@pytest.fixture
def agent(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMDB_HOME", str(tmp_path / "home"))
    return lambda folder=tmp_path, arguments=("--scope", "acme"): Agent(cli, folder, arguments)
