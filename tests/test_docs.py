"""The manual's examples run, and the manual names all that is public."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest
from psycopg.conninfo import conninfo_to_dict
from typer.main import get_command

import memdb
from memdb.cli.app import build
from memdb.mcp.server import TOOLS
from tests.support import ROOT
from tools.generate_commands import leaves

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


MANUAL = "".join(map(text_of, PAGES))


def examples(language):
    found = {page: re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.S | re.M) for page in PAGES}
    return [pytest.param("".join(blocks), id=page) for page, blocks in found.items() if blocks]


@pytest.fixture
def address(url):
    return f"postgresql://?{urlencode(conninfo_to_dict(url))}"


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples(code, address, monkeypatch):
    monkeypatch.setenv("MEMDB_URL", address)
    names = {}
    try:
        exec(code, names)
    finally:
        if isinstance(names.get("db"), memdb.Database):
            names["db"].close()


@pytest.mark.parametrize("script", examples("sql"))
def test_sql_examples_give_what_their_comments_say(script, sql_with_vector):
    for statement, expected in re.findall(r"(.*?);(?: +-- ([^\n]*))?\n", script, re.S):
        rows = sql_with_vector.execute(statement).fetchall()
        assert rows
        assert not expected or [str(row[0]) for row in rows] == [expected]


@pytest.mark.parametrize("session", examples("console"))
def test_shell_examples(session, address, tmp_path):
    environment = os.environ | {"MEMDB_URL": address, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = "\n".join(re.findall(r"^\$ (.*)", session, re.M))
    assert subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment).returncode == 0


def test_every_sql_function_is_documented_with_its_arguments(sql):
    functions = sql.execute("""
        select proname, coalesce(proargnames[1:pronargs], '{}') as arguments, obj_description(oid) as comment
        from pg_proc
        where pronamespace = 'memdb'::regnamespace and not starts_with(proname, '_')
    """).fetchall()
    assert all(function.comment for function in functions)
    signatures = [f"`{f.proname}({', '.join(f.arguments)})`" for f in functions if f.proname != "search_scopes"]
    assert [signature for signature in signatures if signature not in MANUAL] == []


def test_every_python_name_command_and_tool_is_documented():
    names = [name for name in [*memdb.__all__, *dir(memdb.Scope), *dir(memdb.Database)] if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", MANUAL)] == []
    assert [name for name, _ in leaves(get_command(build())) if f"\n## {name}\n" not in text_of("commands.md")] == []
    assert [name for name in TOOLS if f"`{name}" not in text_of("mcp.md")] == []


def test_links_lead_somewhere():
    for name, page in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]+)#?([^)]*)\)", text_of(name)):
            assert (page.parent / target).exists(), (name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", text_of(Path(target).name), re.M)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (name, anchor)


def test_each_promise_names_a_test_that_exists():
    named = re.findall(r"`([\w/]+\.py)::(\w+)`", text_of("promises.md"))
    assert len(named) > 30
    assert [test for file, test in named if f"def {test}(" not in (ROOT / "tests" / file).read_text("utf-8")] == []
