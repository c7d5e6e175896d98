"""The chat loops, with the real SDKs and the default models, against a mock endpoint."""

import io
import runpy
import sys

import pytest

from tests.support import ROOT, endpoint


@pytest.mark.parametrize("framework", ["openai", "langgraph"])
def test_a_new_chat_knows_what_an_earlier_one_learned(framework, url, real, monkeypatch, capsys):
    def answer(body):
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Noted."}}
        completion = {"id": f"c{len(requests)}", "object": "chat.completion", "model": "mock", "choices": [choice]}
        return 200, completion, {"Content-Type": "application/json"}

    def chat(user, *lines):
        monkeypatch.setattr(sys, "argv", ["chat.py", "mock", user])
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n\n".join(lines)))
        runpy.run_path(ROOT / "examples" / framework / "chat.py", run_name="__main__")
        assert capsys.readouterr().out == "Noted.\n" * len(lines)
        return [message["content"] for message in requests[-1]["messages"]]

    with endpoint(answer) as (address, requests):
        for name, value in {"MEMDB_URL": url, "OPENAI_BASE_URL": address, "OPENAI_API_KEY": "mock"}.items():
            monkeypatch.setenv(name, value)
        said = ["I live in Porto", "Noted.", "We moved to Lisbon last week"]
        assert chat("acme", *said[::2])[1:] == said
        system, _ = chat("acme", "Where do I live?")
        assert "Lisbon" in system.split("</profile>")[0]
        assert "Porto" not in system.split("<outdated>")[0]
        assert "<memories>" not in chat("other", "Where do I live?")[0]
    assert sum(card.kind == "message" for card in real.effective()) == 6
