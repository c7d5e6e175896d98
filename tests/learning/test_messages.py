"""Messages as applications really send them."""

from types import SimpleNamespace

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

import memdb
from tests.support import texts

CALL = {"id": "1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
SHAPES = {
    "OpenAI": [
        {"role": "user", "content": [{"type": "text", "text": "Rain?"}, {"type": "image_url", "image_url": {}}]},
        {"role": "assistant", "content": None, "tool_calls": [CALL], "refusal": None, "annotations": []},
        {"role": "tool", "tool_call_id": "1", "name": "weather", "content": "wet"},
        SimpleNamespace(role="assistant", content="Yes", refusal=None, tool_calls=None),
    ],
    "Responses": [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Rain?"}]},
        {"type": "function_call", "call_id": "1", "name": "weather", "arguments": "{}"},
        {"role": "tool", "content": "wet"},
        {"id": "m", "status": "completed", "role": "assistant", "content": [{"type": "output_text", "text": "Yes"}]},
    ],
    "Anthropic": [
        {"role": "user", "content": "Rain?"},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "hm"}, {"type": "tool_use", "id": "1"}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "I live in Oslo"}]},
        {"role": "tool", "content": "wet"},
        {"role": "assistant", "content": [{"type": "text", "text": "Yes"}]},
    ],
    "Gemini": [
        {"role": "user", "parts": [{"text": "Rain?"}]},
        {"role": "function", "parts": [{"text": "wet"}]},
        {"role": "model", "parts": [{"text": "hm", "thought": True}, {"text": "Yes"}]},
    ],
    "LangChain": [
        HumanMessage("Rain?"),
        AIMessage("", tool_calls=[{"id": "1", "name": "weather", "args": {}}]),
        ToolMessage("wet", tool_call_id="1"),
        AIMessage("Yes").model_dump(),
    ],
    "pairs": [("human", "Rain?"), ("tool", "wet"), ("ai", "Yes")],
}


def test_each_shape_is_stored_alike(db, marked):
    for name, messages in SHAPES.items():
        expected = ["user: Rain?", "tool: wet", "assistant: Yes"]
        assert texts(db.scope(name).add_messages("a", messages)) == expected, name
        learned = db.scope(name).learn([SystemMessage("Be brief"), *messages], thread="b", extractor=marked)
        assert texts(learned.messages) == expected, name


def test_a_named_user_is_the_speaker(mem):
    assert texts(mem.add_messages("t", [{"role": "user", "name": "Anna", "content": "Hi"}])) == ["Anna: Hi"]


def test_a_bad_message_is_named_and_nothing_is_stored(mem, marked):
    for bad in (7, {"content": "no role"}, {"role": "user", "content": "x", "time": "2020"}):
        with pytest.raises(memdb.InvalidInputError, match=r"messages\[1\]"):
            mem.learn([("user", "fine"), bad], extractor=marked)
    assert mem.head() == 0


def chat(words):
    """Lower case is the user, and upper case the assistant."""
    return [{"role": "assistant" if word.isupper() else "user", "content": word} for word in words.split()]


@pytest.mark.parametrize(
    ("calls", "stored"),
    [
        ("a B | a B c D | a B c D", "a B c D"),
        ("a | a B | a B c", "a B c"),
        ("a B c D | c D e F", "a B c D e F"),
        ("a B c D | a B x Y | a B x Y z", "a B c D x Y z"),
        ("a B | a C | a C d", "a B C d"),
        ("a B c D | a B c E | a B c E f", "a B c D E f"),
        ("ok DONE | ok DONE ok DONE", "ok DONE ok DONE"),
        ("a DONE | b DONE", "a DONE b DONE"),
        ("a | b | a", "a b a"),
        ("a B | a B", "a B"),
    ],
)
def test_a_history_sent_again_stores_only_what_is_new(mem, marked, calls, stored):
    for call in calls.split("|"):
        mem.learn(chat(call), extractor=marked)
    assert [card.text.split()[1] for card in mem.effective()] == stored.split()


def test_turns_with_times_are_known_by_them(mem, marked):
    ok = [{"role": "user", "content": "ok", "at": day} for day in ("2020-01-01", "2020-01-01", "2020-01-02")]
    assert [len(mem.learn(some, extractor=marked).messages) for some in (ok[2:], ok, ok)] == [1, 2, 0]


def test_a_history_does_not_bring_back_what_was_erased_or_retracted(mem, marked):
    history = chat("a B city=Porto D pet=Rex")
    turns = mem.learn(history, extractor=marked).messages
    mem.erase_card(turns[2]), mem.retract(turns[4])
    learned = mem.learn(history + chat("F"), extractor=marked)
    assert (texts(learned.messages), mem.profile()) == (["assistant: F"], [])


def test_turns_that_add_messages_stored_are_not_stored_again(mem, marked):
    mem.add_messages("t", chat("city=Porto B"))
    learned = mem.learn(chat("city=Porto B c"), thread="t", extractor=marked)
    assert (texts(learned.messages), len(learned.facts)) == (["user: c"], 1)
