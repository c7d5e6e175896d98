import csv
import io

import pytest

import memdb
from memdb.transfer.spreadsheet import table_lines
from tests.support import texts
from tests.transfer.samples import CHATGPT, CLAUDE, MCP, MEM0, TELEGRAM, as_lines, claude_line, telegram_message
from tests.transfer.test_tables import AMERICAN, CLEAN, RUSSIAN


def test_importing_again_neither_duplicates_nor_undoes_a_correction(imported, mem):
    job = {"text": "Иван работает инженером", "key": "ivan/job", "valid_from": "2019-03-01"}
    ok = {"speaker": "Anna", "text": "ok", "thread": "chat"}
    assert imported(as_lines([job, ok, ok])).outcomes == {"created": 3}
    mem.remember("Иван работает врачом", key="ivan/job", valid_from="2019-03-01")
    assert imported([job | {"valid_from": "1 марта 2019"}, ok, ok, ok]).outcomes == {"created": 1, "unchanged": 3}
    assert texts(mem.effective()) == ["Иван работает врачом", "Anna: ok", "Anna: ok", "Anna: ok"]

    assert imported(CLEAN, "table").outcomes == {"created": 2}
    for saved_again in (RUSSIAN.encode("cp1251"), AMERICAN):
        assert imported(saved_again, "table").outcomes == {"unchanged": 2}
    assert imported(CLEAN.replace("1200.5", "1300"), "table").outcomes == {"superseded": 1, "unchanged": 1}


def test_a_later_export_of_another_program_adds_only_what_is_new(imported, db):
    renamed = [telegram_message(2, "Аня", TELEGRAM["messages"][1]["text"]), telegram_message(3, None, "edited")]
    later = {
        "claude": (as_lines(CLAUDE), as_lines([*CLAUDE, *CLAUDE, claude_line("u9", "user", "Which port?")])),
        "chatgpt": ([CHATGPT], [CHATGPT | {"title": "Renamed", "current_node": "regenerated"}]),
        "telegram": (TELEGRAM, TELEGRAM | {"name": "New", "messages": [*renamed, telegram_message(6, None, "ok")]}),
        "mcp": (as_lines(MCP), as_lines([MCP[1], MCP[0] | {"observations": ["Likes tea", "Speaks Spanish"]}])),
    }
    for scope, (first, second) in later.items():
        count = imported(first, scope).outcomes["created"]
        summary = imported(second, scope)
        held = count + 1 - (scope == "chatgpt")  # less the reply that was regenerated
        assert (summary.outcomes["created"], len(list(db.scope(scope).effective()))) == (1, held), scope
        assert summary.outcomes["superseded"] == (scope == "telegram")

    imported([MEM0])
    assert imported([MEM0 | {"memory": "Likes coffee", "updated_at": "2025-01-01"}]).outcomes == {"superseded": 1}
    assert imported([MEM0]).outcomes == {"unchanged": 1}
    assert [db.scope("acme").get("mem0/m1", as_of=day).text[6:] for day in ("2024-12-01", None)] == ["tea", "coffee"]

    long = claude_line("u", "user", [{"type": "tool_result", "content": "a\x00\udc00 " * 30_000}])
    assert imported(as_lines([long]), "tools", with_tools=True).outcomes == {"created": 16}


def test_bad_records_stop_a_real_run_and_a_dry_one_alike_unless_skipped(imported, mem):
    bad = {
        2: ({"text": "x", "importance": 7}, "importance is 7"),
        3: ({"text": "x\x00"}, "NUL"),
        250: ({"text": "x" * 100_001}, "limit"),
        499: ({"text": "x", "valid_from": "2024-01-01", "valid_until": "2023-01-01"}, "is before valid_from"),
        500: ({"text": "x", "embedding": [1, 2]}, "2 dimensions"),
        501: ({"text": "x", "embedding": [0] * 64}, "embedding"),
        502: ({"text": "x", "key": "k", "expected_id": 99}, "not at the expected"),
        503: ({"text": "x", "sources": [2]}, "no earlier record has the id 2"),
    }
    records = [bad[line][0] | {"id": line} if line in bad else {"text": "fine", "id": line} for line in range(1, 505)]
    file = as_lines([*records, {"text": "derived", "sources": [504], "links": [{"to": 1, "type": "cites"}]}])
    for dry_run in (True, False):
        with pytest.raises(memdb.InvalidInputError, match="line 2: importance is 7"):
            imported(file, dry_run=dry_run)
        assert mem.head() == 0
    for dry_run in (True, False):
        assert mem.head() == 0
        skipped = []
        assert imported(file, skip=skipped.append, dry_run=dry_run).outcomes == {"created": 497, "skipped": 8}
        for record, (line, (_, cause)) in zip(skipped, bad.items(), strict=True):
            assert record.place.endswith(f"line {line}")
            assert cause in record.error.message
    first, *_, source, derived = mem.effective()
    assert [event.details["to_id"] for event in mem.changes(derived.id)] == [first.id]
    assert (derived.sources, source.metadata) == ([source.id], {"id": 504})


def test_a_csv_export_is_safe_in_a_spreadsheet_and_imports_back(imported, db, mem):
    awkward = ["=1+1", "+7 900", "-x", "@a", "\t=b", " =c", "'", "'=d", "'tis", "007", "1/2", "TRUE", "#N/A", "Total"]
    awkward += ['a;=b,"c"\r\nd', "е\u0308 ", "text", "MAR1"]
    mem.remember_many({"text": text, "key": text, "value": text, "kind": text, "thread": text} for text in awkward)
    mem.remember("все поля", value=-1.5, valid_until="2999-01-01", tags=["a,b"], metadata={"m": [1]}, importance=1 / 3)
    secret = mem.remember("secret", valid_from="2020-01-01")
    table = "".join(table_lines(mem.effective()))

    cells = [cell for row in csv.reader(io.StringIO(table, newline="")) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@")) or cell in ("007", "1/2", "MAR1")]

    def content(scope):
        return [vars(card) | {"id": 0, "scope": "", "recorded_at": 0} for card in db.scope(scope).effective()]

    imported(table, "copy")
    assert content("copy") == content("acme")
    mem.erase_card(secret.id)
    edited = table.replace('"\'007","\'007"', '"Bond","\'007"')
    assert imported(edited).outcomes == {"unchanged": len(awkward) + 1, "superseded": 1}
    assert "secret" not in texts(mem.effective())
