"""This release's client, and users' objects, under an upgrade to a made-up next release."""

import ast
import re
import shutil

import psycopg
import pytest

import memdb
from memdb.schema import install, revision, sources
from tests.support import ROOT, blocked, texts
from tools.make_fixture import SCOPE, answers, fill

pytestmark = pytest.mark.usefixtures("one_server")

NEXT = f"{int(revision.HEAD) + 1:04}"
NEXT_REVISION = f"""
from memdb.schema.install import REQUEST_REBUILD

revision, down_revision = "{NEXT}", "{revision.HEAD}"


def upgrade(execute):
    execute("alter type memdb.scope_summary add attribute motto text; {{more}}")
"""
CHANGES = {
    r"\b_check_key\b": "_check_the_key",  # a private function goes
    r"(function memdb\.head\(.*)\)\n": r"\1, mood text default null)\n",  # a public one gains an argument
    r"(?s)(function memdb\.valence\(.*?out confidence double precision)": r"\1, out mood text",  # or a column
    r"head\.id, head\.recorded_at\n": "head.id, head.recorded_at, 'onward'::text\n",  # as does a type
}


@pytest.fixture
def next_script(tmp_path):
    def make(rebuild=False, oldest_client=revision.HEAD, changes=CHANGES):
        for folder in ("sql", "migrations"):
            shutil.copytree(ROOT / folder, tmp_path / folder, dirs_exist_ok=True)
        source = NEXT_REVISION.format(more=install.REQUEST_REBUILD * rebuild)
        (tmp_path / "migrations/versions" / f"{NEXT}_next.py").write_text(source)
        for pattern, replacement in changes.items():
            edits = {file: re.subn(pattern, replacement, file.read_text("utf-8")) for file in tmp_path.glob("sql/*/*")}
            assert any(count for _, count in edits.values()), pattern
            for file, (text, _) in edits.items():
                file.write_text(text, "utf-8")
        with pytest.MonkeyPatch.context() as patch:
            for module in (install, sources):
                patch.setattr(module, "source_folder", tmp_path.joinpath)
            patch.setattr(install, "HEAD", NEXT)
            patch.setattr(install, "OLDEST_CLIENT", oldest_client)
            return install.script(revision.HEAD)

    return make


def functions(sql):
    return {name for (name,) in sql.execute("select proname from pg_proc where pronamespace = 'memdb'::regnamespace")}


CALLS = {
    "write": lambda db: db.scope("acme").remember("Anna prefers tea", key="drink").text,
    "search": lambda db: db.scope("acme").search("Anna")[0].text,
    "changed function": lambda db: db.scope("acme").head(),
    "changed type": lambda db: db.scopes(),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_call_waits_for_an_upgrade_and_then_runs_on_the_new_schema(db, mem, url, sql, next_script, call):
    mem.remember("Anna prefers tea", key="drink")
    before = [CALLS[call](db) for _ in range(12)][-1]  # By now the statement is prepared, and its plan kept.
    with psycopg.connect(url) as upgrading:
        upgrading.execute(next_script())
        with blocked(sql, lambda: CALLS[call](db)) as waiting:
            upgrading.commit()
            assert waiting.result() == before


def test_an_upgrade_waits_for_a_transaction(db, url, sql, next_script):
    script = next_script()
    with psycopg.connect(url) as mine, psycopg.connect(url, autocommit=True) as upgrading:
        inside = memdb.connect(mine, embedder=None).scope("acme")
        inside.head()
        with blocked(sql, lambda: upgrading.execute(script)) as upgrade:
            inside.remember("Anna prefers tea", key="drink")
            mine.commit()
            upgrade.result()
    assert db.scope("acme").get("drink").text == "Anna prefers tea"


def test_a_snapshot_from_before_the_upgrade_is_told_to_start_again(url, sql, next_script):
    with psycopg.connect(url) as mine:
        mem = memdb.connect(mine, embedder=None).scope("acme")
        mine.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        mine.execute("select")
        sql.execute(next_script())
        with pytest.raises(memdb.SerializationError, match="upgraded after this transaction began"):
            mem.head()


def test_this_client_connects_to_the_next_schema_and_leaves_it_as_it_is(url, sql, next_script):
    sql.execute(next_script())
    installed = functions(sql)
    assert ("_check_key" in installed, "_check_the_key" in installed) == (False, True)
    assert [name for name in installed if name.endswith(f"_before_{NEXT}")] == []
    with memdb.connect(url, embedder=None) as db:
        db.migrate()
        fill(db.scope(SCOPE))
        assert answers(db.scope(SCOPE))["document"].startswith("# Leave")
        [schema] = [check for check in db.preflight().checks if check.name == "schema"]
        assert (schema.status, NEXT in schema.detail, db.verify().ok) == ("warning", True, True)
    assert functions(sql) == installed


def test_a_client_that_is_no_longer_served_is_told_so_at_its_next_call(mem, sql, next_script):
    mem.remember("Anna prefers tea")
    sql.execute(next_script(oldest_client=NEXT, changes=CHANGES | {r"\b_client_search\b": "_client_find"}))
    for call in (mem.head, lambda: mem.remember("Anna keeps bees"), lambda: mem.search("Anna")):
        with pytest.raises(memdb.SchemaError, match=f"{NEXT}, newer"):
            call()
    assert sql.execute("select text from memdb.cards").fetchall() == [("Anna prefers tea",)]


def test_views_outlive_a_new_argument_and_a_new_column(mem, sql, next_script):
    card = mem.remember("Anna prefers tea")
    mem.feedback(card, 1)
    sql.execute(f"create view mine as select memdb.head('acme'), * from memdb.valence('acme', card_id => {card.id})")
    before = sql.execute("table mine").fetchone()
    sql.execute(next_script())
    assert sql.execute("table mine").fetchone() == before
    assert before.valence > 0
    later = mem.remember("Anna keeps bees")
    assert (
        sql.execute("select head, memdb.head('acme', mood => 'new') as direct from mine").fetchone() == (later.id,) * 2
    )


def test_a_view_on_a_private_function_that_goes_stops_the_upgrade(mem, sql, next_script):
    sql.execute("create view mine as select memdb._check_key('k')::text")
    with pytest.raises(psycopg.Error, match=r"memdb\._check_key, which is used by .* view public\.mine"):
        sql.execute(next_script())
    assert sql.execute("select revision from memdb.schema_state").fetchone() == (revision.HEAD,)
    assert mem.remember("Anna prefers tea", key="drink").outcome == "created"


def test_a_rebuild_refuses_searches_lets_the_rest_through_and_resumes(url, sql, next_script):
    with memdb.connect(url, embedder=None) as db:
        mem = db.scope("acme")
        mem.remember_many({"text": f"note{n}", "key": f"k{n}"} for n in range(250))
        db.scope(SCOPE).remember("first")
        sql.execute(next_script(rebuild=True))
        sql.execute("truncate memdb.postings")
        assert sql.execute("select memdb.rebuild()").fetchone() == (200,)  # and there it is interrupted

        for query in ("note0", "note249"):
            with pytest.raises(memdb.SchemaError, match="'acme' cannot be searched until"):
                mem.search(query)
        [left] = [check for check in db.preflight().checks if check.name == "rebuild"]
        assert (left.status, left.detail.endswith("(scopes: 2, cards: 51)")) == ("warning", True)
        mem.remember("changed", key="k0")
        assert (mem.get("k1").text, len(mem.history("k0")), len(list(mem.effective()))) == ("note1", 2, 250)
        fill(db.scope(SCOPE))

        db.migrate()
        found = [texts(mem.search(word, channels=["text"], k=1)) for word in ("note49", "note249", "changed")]
        assert found == [["note49"], ["note249"], ["changed"]]
        assert db.verify().ok
        assert "rebuild" not in [check.name for check in db.preflight().checks]


def test_the_client_names_no_private_function_but_those_kept_for_it():
    private = {name for name in sources.headings() if name.startswith("_")}
    named = {
        word
        for file in (ROOT / "memdb").rglob("*.py")
        if file.name != "given_names.py"  # the installer's, which defines a function and calls none
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for word in re.findall(r"(?:^|memdb\.)(_\w+)", node.value)
    }
    assert "_client_search" in named
    assert [name for name in named & private if not name.startswith("_client_")] == []
