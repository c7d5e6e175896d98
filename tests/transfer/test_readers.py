import gzip
import json
import tracemalloc
import zipfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta, timezone

import pytest

from memdb.transfer import readers
from memdb.transfer.records import Settings, Summary, UnreadableFileError
from memdb.transfer.source import one_source
from memdb.transfer.turns import LONGEST_PART
from tests.transfer.samples import (
    CHATGPT,
    CLAUDE,
    MCP,
    MEM0,
    TELEGRAM,
    as_lines,
    claude_line,
    queued,
    telegram_message,
    zipped,
)

NINE = datetime(2024, 6, 15, 9, tzinfo=UTC)


def test_json_in_any_layout(read):
    records = [{"text": "a\ud83dA", "value": 10**30, "id": "doc-17"}, {"Text": "b", "event": "signup"}]
    expected = read(as_lines(records))
    assert [card["metadata"] for card in expected.cards] == [{"id": "doc-17"}, {"event": "signup"}]
    layouts = [
        records,
        json.dumps(records),
        {"facts": records},
        json.dumps({"facts": records}),
        "\n".join(json.dumps(record, indent=2) for record in records),
        as_lines(records).replace("\n", "\r\n").encode("utf-16"),
        json.dumps(records).encode("utf-8-sig"),
        gzip.compress(as_lines(records).encode()),
    ]
    for layout in layouts:
        assert read(layout).cards == expected.cards, layout


def test_bad_json_is_named_by_its_line(read):
    result = read(b'{"text": \n{"text": "a"}\n[1]\n{"txt": "x"}\n' + '{"text": "Иван"}'.encode("cp1251"))
    causes = ["1: not JSON", "3: not a JSON object", "4: there is no text", "5: not UTF-8"]
    assert [f"line {cause}" in bad for cause, bad in zip(causes, result.bad, strict=True)] == [True] * 4
    assert "line 5, record 2: there is no text" in read([{"text": "a"}, {"txt": "b"}]).bad[0]
    for broken in ('[\n{"text": "a"},\n{"text": "b"', '[\n{"text": "a"},\n{"text" "b"}]'):
        with pytest.raises(UnreadableFileError, match="line 3: not JSON"):
            read(broken)


def test_a_chat_log_of_ones_own(read):
    blocks = [{"type": "text", "text": "Look"}, {"type": "image_url"}]
    result = read({"model": "m", "messages": [{"role": "user", "content": blocks}, {"role": "ai", "content": None}]})
    assert (result.format, result.texts) == ("json", ["user: Look"])
    assert sum(result.left_out.values()) == 3


def test_claude_code(read):
    result = read(as_lines(CLAUDE))
    assert result.texts == ["user: Which port?", "assistant: Let me look.", "assistant: Порт 8080"]
    assert {(card["thread"], card["valid_from"]) for card in result.cards} == {("claude-code/s1", NINE)}
    assert result.left_out == {
        "lines that are not messages": 1,
        "commands, reminders and summaries that the program wrote": 3,
        "reasoning": 1,
        "tool calls and their output (see --with-tools)": 2,
        "messages of subagents (see --with-tools)": 1,
        "empty messages": 1,
    }
    full = read(as_lines(CLAUDE), with_tools=True)
    assert full.texts[2:4] == ['assistant: Bash {"command": "cat a"}', "tool: 80\ufffd80\ufffd"]
    assert (full.cards[-1]["thread"], list(full.changed.values())) == ("claude-code/s1/a1", [1])
    assert all(identity in full.identities for identity in result.identities)


def test_a_folder_of_claude_code_gives_only_its_sessions(read, tmp_path):
    (tmp_path / "01234567-89ab-cdef-0123-456789abcdef.jsonl").write_text(as_lines(CLAUDE))
    (tmp_path / "agent-a1.jsonl").touch()
    (tmp_path / "output.json").write_text('[{"type": "text", "text": "of a tool"}]')
    result = read(tmp_path)
    assert (len(result.texts), result.left_out["empty files"]) == (3, 1)


def test_a_long_turn_is_split_and_loses_no_word(read):
    words = [f"word{n}" for n in range(20_000)]
    result = read(as_lines([claude_line("u1", "user", " ".join(words)), claude_line("u2", "user", "x" * 2_000_000)]))
    assert (result.format, result.changed) == ("claude-code", {"long turns split into parts": 2})
    parts = [text.removeprefix("user: ") for text in result.texts]
    assert max(map(len, parts)) == LONGEST_PART
    assert " ".join(part for part in parts if part[0] == "w").split() == words
    assert sum(len(part) for part in parts if part[0] == "x") == 2_000_000


def test_a_first_line_of_any_length_is_recognised(read):
    assert read(as_lines([claude_line("u", "user", "x" * 2_000_000)] * 2)).format == "claude-code"
    assert read(as_lines([{"text": "a", "value": "x" * 2_000_000}] * 2)).texts == ["a", "a"]


def test_chatgpt(read, tmp_path):
    result = read([CHATGPT, CHATGPT | {"id": "c2", "is_do_not_remember": True}])
    assert result.texts == ["user: When to go?", "assistant: В мае"]
    assert [card["valid_from"] for card in result.cards] == [NINE + timedelta(minutes=1)] * 2
    assert (result.cards[0]["thread"], result.cards[0]["metadata"]["title"]) == ("chatgpt/c1", "Trip")
    assert list(result.left_out.values()) == [1] * 5
    assert read({"conversations": [CHATGPT]}).cards == result.cards
    assert read([CHATGPT | {"current_node": None}]).texts[-1] == "assistant: Never"

    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("user.json", '{"email": "a@example.org"}')
        for shard in (1, 0):
            archive.writestr(f"conversations-00{shard}.json", json.dumps([CHATGPT | {"id": f"c{shard}"}]))
        archive.extractall(tmp_path / "folder")
    for path in (tmp_path / "export.zip", tmp_path / "folder"):
        shards = read(path)
        assert [card["thread"] for card in shards.cards] == ["chatgpt/c0"] * 2 + ["chatgpt/c1"] * 2
        assert shards.left_out["other files of the folder or archive"] == 1
    with pytest.raises(UnreadableFileError, match="damaged"):
        read((tmp_path / "export.zip").read_bytes()[:-30])


def test_telegram(read):
    result = read(TELEGRAM)
    assert result.texts == ["Анна: Смотри тут (https://example.org)", "user7: ok"]
    assert {(card["thread"], card["valid_from"]) for card in result.cards} == {("telegram/42", NINE)}
    assert result.cards[1]["metadata"]["reply_to"] == 2
    assert result.left_out == {"service messages": 2, "images and other attachments": 1}
    odd = read(TELEGRAM | {"messages": [telegram_message(1, "A", "hi", type="Message")]})
    assert odd.left_out == {"messages of the unknown type 'Message'": 1}
    assert read(dict(reversed(TELEGRAM.items()))).cards == result.cards

    codes = {"type": "verification_codes", "id": 1, "messages": [telegram_message(1, "Telegram", "Code: 12345")]}
    account = {"about": "", "sessions": {"list": [{"last_ip": "192.0.2.1"}]}, "chats": {"list": [codes, TELEGRAM]}}
    assert read(account).cards == result.cards

    old = {"id": 9, "type": "message", "date": "2024-06-15T12:00:00", "from": "A", "from_id": 7, "text": "hi"}
    [card] = read(TELEGRAM | {"name": "я" * 5000, "messages": [old]}, timezone=timezone(timedelta(hours=3))).cards
    assert (card["valid_from"], card["thread"], len(card["metadata"]["title"])) == (NINE, "telegram/42", 200)
    rich = telegram_message(9, "A", None, rich_message={"blocks": [{"text": ["a", {"text": "b"}]}, {"text": "c"}]})
    assert read(TELEGRAM | {"messages": [rich]}).texts == ["A: ab\nc"]


def test_mem0(read):
    for layout in ({"results": [MEM0]}, [MEM0], as_lines([MEM0])):
        [card] = read(layout).cards
        assert (card["text"], card["key"], card["valid_from"], card["tags"]) == ("Likes tea", "mem0/m1", NINE, ["food"])
    page = read({"next": "page=2", "results": [MEM0, MEM0 | {"id": "m2", "user_id": "bob"}], "relations": [{}]})
    assert ("one page" in page.notes, "several users" in page.notes, sum(page.left_out.values())) == (True, True, 1)


def test_mcp_memory(read):
    result = read(as_lines(MCP).strip())
    assert result.texts == ["Иван (person)", "Иван: Speaks Spanish", "Иван works at Acme"]
    assert result.left_out == {"empty observations": 1}


def test_format_overrules_the_content(read):
    record = [{"id": "1", "memory": "8 GB"}]
    assert (read(record).format, read(record, columns={"text": "memory"}).format) == ("mem0", "json")
    assert "there is no text" in read(record, format="json").bad[0]
    for name in ("claude-code", "mcp-memory", "chatgpt", "telegram", "mem0"):
        try:
            complaint = read('{"text": "not of that program"}', format=name).bad
        except UnreadableFileError as error:
            complaint = error
        assert "--format" in str(complaint), name


def test_a_field_of_the_wrong_type_is_never_a_crash(read):
    def spoilt(value):
        yield from (None, 7, "x", [7], {"a": 7})
        if isinstance(value, dict):
            yield from (value | {name: other} for name in value for other in spoilt(value[name]))
        elif isinstance(value, list):
            yield from ([other] for item in value for other in spoilt(item))

    chats = {"chatgpt": [CHATGPT], "mem0": [MEM0], "claude-code": CLAUDE[3:6], "mcp-memory": MCP}
    for name, records in chats.items():
        many = [other for record in records for other in spoilt(record)]
        result = read(json.dumps(many) if name in ("chatgpt", "mem0") else as_lines(many), format=name, with_tools=True)
        assert result.cards
        assert result.bad
    assert read(TELEGRAM | {"messages": list(spoilt(TELEGRAM["messages"][1]))}, format="telegram").bad


def test_memory_does_not_grow_with_the_file(saved):
    def peak(count):
        path = saved(json.dumps(TELEGRAM | {"messages": [telegram_message(n, "A", "x" * 7000) for n in range(count)]}))
        with ExitStack() as stack:
            items = readers.read(one_source(path, stack), Settings(), Summary())
            next(items)
            tracemalloc.start()
            stack.callback(tracemalloc.stop)
            assert sum(1 for _ in items) == count - 1
            return tracemalloc.get_traced_memory()[1]

    assert peak(600) < 1_000_000  # of a file of 4 MB, all on one line


def test_claude_code_keeps_what_was_typed_while_it_was_busy_once(read):
    def attached(uuid, prompt, **more):
        attachment = {"type": "queued_command", "prompt": prompt, "commandMode": "prompt"} | more
        return {"type": "attachment", "uuid": uuid, "sessionId": "s1", "attachment": attachment}

    reply = claude_line("a", "assistant", [])
    session = [
        *(
            queued("enqueue", "mid-turn"),
            queued("remove"),
            attached("q1", [{"type": "text", "text": "mid-turn"}]),
            reply,
        ),
        *(queued("enqueue", "one"), queued("enqueue", "two"), queued("dequeue"), queued("dequeue")),
        *(claude_line("u1", "user", "one\ntwo"), reply),
        *(queued("enqueue", "unsent"), queued("popAll", "unsent"), queued("enqueue", "/compact")),
        *(queued("enqueue", "<task-notification>done</task-notification>"), queued("remove"), queued("remove")),
        attached("q2", "A task ended", commandMode="task-notification"),
        attached("q3", "From another agent", origin={"kind": "peer"}),
        *(queued("enqueue", "ok"), queued("remove", "ok"), reply, claude_line("u2", "user", "ok")),
    ]
    assert read(as_lines(session)).texts == ["user: mid-turn", "user: one\ntwo", "user: ok", "user: ok"]


def test_what_an_editor_adds_is_not_the_users_words(read):
    blocks = ["<ide_opened_file>a.py</ide_opened_file>", "<ide_selection>x = 1\n</ide_selection>Why?"]
    lines = [
        claude_line("u1", "user", [{"type": "text", "text": text} for text in blocks]),
        claude_line("u2", "user", "<ide_diagnostics>E501</ide_diagnostics>"),
        claude_line("u3", "user", "What is <ide_selection> for?"),
    ]
    assert read(as_lines(lines)).texts == ["user: Why?", "user: What is <ide_selection> for?"]


def test_chatgpts_markup_gives_its_words(read):
    marked = {
        'See <entity|["city","Lisbon","capital"]>.': "See Lisbon.",
        'Buy <product|["turn0product1","Kettle"]><products|{"selections":[]}>': "Buy Kettle",
        "<url|Docs|https://example.org> say<cite|turn0search1|turn0search2>": "Docs (https://example.org) say",
        '<image_group|{"query":["sea"]}>The <entity|Invincible>【4†source】': "The Invincible",
        "\ue203Claim\ue204\ue206, cut<cite|turn0": "Claim, cut",
    }
    for text, words in marked.items():
        parts = [text.translate(str.maketrans("<>|", "\ue200\ue201\ue202"))]
        mapping = {"n": {"message": {"author": {"role": "assistant"}, "content": {"parts": parts}}}}
        assert read([{"id": "c", "mapping": mapping}]).texts == [f"assistant: {words}"]


def test_zips_inside_an_export(read, tmp_path):
    chats = zipped({"conversations-000.json": json.dumps([CHATGPT]), "upload.zip": b"not a zip"})
    expected = read([CHATGPT]).cards
    export = {"Activity/Conversations__a-0001.zip": chats, "Activity/Files.zip": b"", "Financial/pay.csv": "text\n9"}
    assert read(zipped(export)).cards == expected
    assert read(zipped({"user.json": "{}", "part-1.zip": chats})).cards == expected
    with zipfile.ZipFile(tmp_path / "f") as archive:
        archive.extract("part-1.zip", tmp_path / "folder")
    assert read(tmp_path / "folder").cards == expected
    with pytest.raises(UnreadableFileError, match=r"Conversations__b\.zip is a damaged"):
        read(zipped(export | {"Conversations__b.zip": chats[:-30]}))
    with pytest.raises(UnreadableFileError, match="nested too deep"):
        read(zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": chats})})}))


def test_telegrams_own_escapes(read):
    def export(text):
        chat = TELEGRAM | {"name": "\x02", "messages": [telegram_message(1, "A", text)]}
        return json.dumps(chat).replace("\\u00", "\\x")

    assert read(export("a\x1bb \\x1b \\\x07")).texts == ["A: a\x1bb \\x1b \\\x07"]
    for shift in range(4):  # wherever the reading of a long line pauses
        assert "".join(read(export("a" * shift + "\x01" * 20_000)).texts).count("\x01") == 20_000
    with pytest.raises(UnreadableFileError, match="not JSON"):
        read('[{"text": "C:\\x10"}]')


def test_mem0s_last_day_and_default_limit(read):
    def until(day):
        return read([MEM0 | {"expiration_date": day}], timezone=timezone(timedelta(hours=3))).cards[0]["valid_until"]

    assert until("2024-06-15") == until("15 June 2024") == until("15.06.2024") == datetime(2024, 6, 16, tzinfo=UTC)
    assert (until("2024-01-01"), until("2024-06-15T10:00Z")) == (NINE, NINE + timedelta(hours=1))
    assert until("9999-12-31") is None
    assert ["top_k" in read({"results": [MEM0] * count}).notes for count in (19, 20)] == [False, True]
