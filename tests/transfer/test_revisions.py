"""Importing a file again, after an edit of it, or after an earlier release read it otherwise."""

import hashlib
import json
from datetime import UTC, datetime

import pytest

import memdb
from tests.support import texts
from tests.transfer.samples import CHATGPT, MEM0, TELEGRAM, as_lines, claude_line, queued, telegram_message


def chat(text, edited=None):
    marks = {"edited_unixtime": str(1718442000 + edited)} if edited else {}
    return TELEGRAM | {"messages": [telegram_message(1, "Anna", text, **marks)]}


def released_key(identity):
    """As release 0.1.0 makes it."""
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()
    return f"import:{digest[:32]}:1"


def test_an_edited_message_replaces_its_first_wording(imported, mem):
    imported(chat("Note: at five"))
    pin = mem.head()
    for file, outcome, held in [
        (chat("at five", edited=60), "superseded", "at five"),
        (chat("Note: at five"), "unchanged", "at five"),
        (chat("at four", edited=30), "unchanged", "at five"),
        (chat("at five", edited=90), "unchanged", "at five"),  # A reaction moves the time of the edit too.
        (chat("Note: at five", edited=120), "superseded", "Note: at five"),
        (chat("at five", edited=60), "unchanged", "Note: at five"),
    ]:
        assert imported(file).outcomes == {outcome: 1}
        assert texts(mem.effective()) == texts(mem.effective(as_of="2024-06-15T09:00")) == [f"Anna: {held}"]
    assert [card.id for card in mem.effective(max_event_id=pin)] == [pin]
    imported(chat("at six", edited=180), dry_run=True)
    assert texts(mem.effective()) == ["Anna: Note: at five"]


def test_an_edit_brings_back_nothing_that_a_person_removed(imported, db):
    for verb in ("retract", "erase_card"):
        imported(chat("a secret"), verb)
        imported(chat("the secret", edited=1), verb)
        [card] = db.scope(verb).effective()
        getattr(db.scope(verb), verb)(card.id)
        assert imported(chat("that secret", edited=2), verb).outcomes == {"unchanged": 1}
        assert list(db.scope(verb).effective()) == []


def test_chatgpt_keeps_the_branch_last_shown(imported, mem):
    for node, reply in [("regenerated", "Never"), ("last", "В мае"), ("last", "В мае"), ("regenerated", "Never")]:
        imported([CHATGPT | {"current_node": node}])
        assert texts(mem.effective()) == ["user: When to go?", f"assistant: {reply}"]


def test_a_message_that_was_waiting_is_stored_once(imported, mem):
    session = [claude_line("u1", "user", "Build it"), queued("enqueue", "Use tabs")]
    imported(as_lines(session))
    assert texts(mem.effective()) == ["user: Build it", "user: Use tabs"]
    imported(as_lines([*session, queued("dequeue"), claude_line("u2", "user", "Use tabs")]))
    assert texts(mem.effective()) == ["user: Build it", "user: Use tabs"]


def test_what_the_last_release_misread_is_mended_and_not_doubled(imported, db):
    table = db.scope("table")
    for card in ({"text": "a"}, {"text": "b", "key": "b"}, {"text": "c", "key": "c"}):
        table.remember(**card, value=3.1, idempotency_key=released_key(card | {"value": 3.1}))
    table.remember("d", value=3.1, idempotency_key="own")
    table.remember("c", key="c", value="corrected")
    file = "text,key,value,idempotency_key\na,,3.10,\nb,b,3.10,\nc,c,3.10,\nd,,3.10,own\n"
    assert imported(file, "table").outcomes == {"superseded": 2, "unchanged": 2}
    assert imported(file, "table").outcomes == {"unchanged": 4}
    held = sorted((card.text, card.value) for card in table.effective())
    assert held == [("a", "3.10"), ("b", "3.10"), ("c", "corrected"), ("d", 3.1)]
    with pytest.raises(memdb.IdempotencyError):
        imported(file.replace("d,,", "e,,"), "table")

    nine, mem0 = datetime(2024, 6, 15, 9, tzinfo=UTC), db.scope("mem0")
    once = released_key(["mem0/m1", "Likes tea", nine])
    mem0.remember("Likes tea", key="mem0/m1", valid_from=nine, valid_until="2024-07-01", idempotency_key=once)
    assert imported([MEM0 | {"expiration_date": "2024-07-01"}], "mem0").outcomes == {"superseded": 1}
    assert [bool(mem0.get("mem0/m1", as_of=at)) for at in ("2024-07-01T23:59", "2024-07-02")] == [True, False]

    claude = db.scope("claude")
    parts = ["<ide_selection>" + "x" * 7985, "x</ide_selection>Explain"]
    for number, words in enumerate(parts, start=1):
        once = released_key(["claude-code", "u1", "text", number])
        claude.add_messages("claude-code/s1", [{"speaker": "user", "text": words, "idempotency_key": once}])
    assert imported(as_lines([claude_line("u1", "user", "".join(parts))]), "claude").outcomes == {"superseded": 1}
    assert texts(claude.effective()) == ["user: Explain"]
