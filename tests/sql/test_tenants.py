"""A role with access to one scope, beside another scope that holds a marker."""

import re
import subprocess
import sys
import uuid
from pathlib import Path

import psycopg
import pytest
from psycopg.errors import InsufficientPrivilege

import memdb
from tests.support import WordEmbedder, ids, texts

pytestmark = pytest.mark.usefixtures("one_server")

MARKER = "zqxwombat"


@pytest.fixture
def foreign(db):
    other = db.scope(f"{MARKER} scope")
    card = other.remember(f"note {MARKER}", key=MARKER)
    other.forget(MARKER, at="2100-01-01", reason=MARKER)
    return card


@pytest.fixture
def tenant(db, guest):
    db.grant_access(guest.role, "acme", "write")
    with psycopg.connect(guest.url, autocommit=True) as connection:
        yield connection


def refusal(connection, statement, *arguments):
    with pytest.raises(psycopg.Error) as caught:
        connection.execute(statement, arguments or None)
    return caught.value


def test_each_level_allows_its_own_and_no_more(db, mem, guest):
    card = mem.remember("note", key="k")
    with pytest.raises(memdb.AccessDeniedError, match="schema memdb"):
        memdb.connect(guest.url, embedder=None)

    db.grant_access(guest.role, "acme")
    with memdb.connect(guest.url, embedder=WordEmbedder(), sleep=True) as theirs:
        ours = theirs.scope("acme")
        assert ids(ours.recall("note", window=3, links=True).hits) == ids(ours.pinned().effective()) == [card.id]
        assert theirs.preflight().ok
        theirs.flush()
        assert mem.head() == card.id
        with pytest.raises(memdb.AccessDeniedError, match="no write access to scope 'acme'"):
            ours.remember("mine")

        db.grant_access(guest.role, "acme", "write")
        written = ours.remember("mine", links=["k"])
        ours.consolidate([card, written]), ours.feedback("mine", 1), ours.sleep(), ours.embed()
        ours.documents.index_text("page", "Some text")
        assert {event.recorded_by for event in mem.changes(card.id)} == {guest.role}
        for erasure in (lambda: ours.erase_key("k"), ours.erase_scope, lambda: ours.documents.erase("page")):
            with pytest.raises(memdb.AccessDeniedError, match="no erase access"):
                erasure()

        db.grant_access(guest.role, "acme", "erase")
        assert ours.erase_key("k") == 2
        db.revoke_access(guest.role, "acme", "write")
        assert ours.search("mine")
        with pytest.raises(memdb.AccessDeniedError):
            ours.remember("more")
        db.revoke_access(guest.role, "acme")
        with pytest.raises(memdb.AccessDeniedError):
            ours.search("mine")


def test_every_function_that_runs_as_the_owner_asks_first(tenant, foreign, sql):
    functions = sql.execute("""
        select proname as name, pronargs - pronargdefaults as required, proargnames[1] as first, proconfig as settings,
               has_function_privilege('public', oid, 'execute') as is_public
        from pg_proc where pronamespace = 'memdb'::regnamespace and prosecdef
    """).fetchall()
    filtering = {"scopes", "_granted_scopes", "_troubled_passes", "_permits", "_client_rebuild_status"}
    assert len(functions) > 30
    for function in functions:
        assert not function.is_public
        assert any(re.fullmatch(r"search_path=pg_catalog, \w+, pg_temp", setting) for setting in function.settings)
        if function.name not in filtering:
            assert function.first == "scope", function.name
            call = f"select memdb.{function.name}(%s{', null' * max(function.required - 1, 0)})"
            there, absent = (refusal(tenant, call, scope) for scope in (foreign.scope, "nowhere"))
            assert there.sqlstate == "MD011", (function.name, str(there))
            assert str(there).replace(foreign.scope, "nowhere") == str(absent)


def test_pgspot_finds_no_unsafe_path(sql, tmp_path):
    definitions = """
        select format('create schema %1$s; set search_path = pg_catalog, %1$s, pg_temp;', extnamespace::regnamespace)
        from pg_extension where extname = 'vector'
        union all
        select replace(pg_get_functiondef(oid), ' OR REPLACE', '') || ';' from pg_proc
        where pronamespace = 'memdb'::regnamespace and prosecdef
    """
    # The extensions' schema counts as ours, since grant_access refuses a role that could create objects in it.
    (tmp_path / "f.sql").write_text("\n".join(row[0] for row in sql.execute(definitions)), encoding="utf-8")
    command = [Path(sys.executable).with_name("pgspot"), "--no-plpgsql", tmp_path / "f.sql"]
    assert "Errors: 0 Warnings: 0 Unknown: 0" in subprocess.run(command, capture_output=True, text=True).stdout


def test_no_table_view_or_listing_shows_another_scope(tenant, foreign, mem, sql):
    mem.forget(mem.remember("note", key="k").key, at="2100-01-01")
    sql.execute("analyze memdb.cards, memdb.tombstones, memdb.locks, memdb.postings")
    relations = (
        "select oid::regclass::text from pg_class where relnamespace = 'memdb'::regnamespace and relkind in ('r', 'v')"
    )
    readable = set()
    for (name,) in sql.execute(relations):
        try:
            assert MARKER not in str(tenant.execute(f"table {name}").fetchall())
            readable.add(name.removeprefix("memdb."))
        except InsufficientPrivilege:
            pass
    assert readable == {"cards", "tombstones", "current_cards", "embedder", "alembic_version", "schema_state"}

    for listing in ("memdb.locks", "memdb.cards", "memdb.tombstones", "memdb.current_cards", "memdb.scopes()"):
        assert tenant.execute(f"select scope from {listing}").fetchall() == [("acme",)]
    sql.execute("insert into memdb.rebuilds (scope) select scope from memdb.locks")
    assert tenant.execute("select * from memdb._client_rebuild_status()").fetchone() == (1, 1)
    assert MARKER not in str(tenant.execute("select s::text from pg_stats s").fetchall())
    # A cast's error would quote any row that reached it.
    assert MARKER not in str(refusal(tenant, "select from memdb.cards where text::integer = 0"))


def test_the_invokers_functions_give_no_way_round(tenant, foreign):
    for call in ("effective(%s)", "search(%s, 'note')", "search_scopes(array['acme', %s], 'note')"):
        assert refusal(tenant, f"select * from memdb.{call}", foreign.scope).sqlstate == "MD011"
    assert tenant.execute("select (memdb._card(%s, %s)).text", [foreign.scope, foreign.id]).fetchone() == (None,)
    for call in (
        "_threshold('acme', null, 1)",
        "_lock('acme')",
        "_erase('acme', null, null, now())",
        "grant_access(user, null)",
    ):
        assert isinstance(refusal(tenant, f"select * from memdb.{call}"), InsufficientPrivilege)
    for call in ("retract('acme', %s)", "status('acme', %s)", "remember('acme', 'x', sources => array[%s::bigint])"):
        there, absent = (refusal(tenant, f"select memdb.{call}", card_id) for card_id in (foreign.id, 999))
        assert (there.sqlstate, absent.sqlstate, MARKER in str(there)) == ("MD002", "MD002", False)


def test_a_role_can_alter_no_table(db, guest, sql):
    db.grant_access(guest.role, None, "erase")
    writable = """
        select relname from pg_class where relnamespace = 'memdb'::regnamespace and relkind in ('r', 'v', 'S')
          and has_table_privilege(%s, oid, 'insert, update, delete, truncate, references, trigger')
    """
    assert sql.execute(writable, [guest.role]).fetchall() == []
    assert sql.execute("select has_schema_privilege(%s, 'memdb', 'create')", [guest.role]).fetchone() == (False,)


def test_other_scopes_move_no_score(db, mem):
    mem.remember_many({"text": text} for text in ("red apples", "green apples", "red boats"))
    before = [vars(hit) for hit in mem.search("red apples")]
    db.scope("other").remember_many([{"text": "red red"}] * 50)
    assert [vars(hit) for hit in mem.search("red apples")] == before


def test_access_to_all_scopes_outlives_an_upgrade_and_goes_whole(db, guest, foreign, server):
    db.grant_access(guest.role, None), db.grant_access(guest.role, "acme", "write")
    db.migrate()
    with memdb.connect(guest.url, embedder=None) as theirs:
        assert texts(theirs.scope(foreign.scope).effective()) == [foreign.text]
    with pytest.raises(memdb.InvalidInputError, match="all scopes"):
        db.revoke_access(guest.role, "acme")
    db.revoke_access(guest.role, None)
    server.admin(f'drop role "{guest.role}"')  # refused while it has any privilege


def test_a_pool_may_take_a_tenants_role_for_a_transaction(db, guest, foreign, server, url):
    db.grant_access(guest.role, "acme", "write")
    server.admin(f'grant "{guest.role}" to {server.role}')
    with psycopg.connect(url) as connection:
        connection.execute(f'set local role "{guest.role}"')
        assert memdb.connect(connection, embedder=None).scope("acme").remember("note")
        assert refusal(connection, "select memdb.head(%s)", foreign.scope).sqlstate == "MD011"


def test_bad_grants_are_refused(db, guest, server, url, sql):
    for arguments, cause in [
        ((f"no {uuid.uuid4()}", "acme"), "there is no role"),
        (("public", "acme"), "there is no role"),
        ((guest.role, ""), "scope is empty"),
        ((guest.role, "acme", "admin"), "level is 'admin'"),
    ]:
        with pytest.raises(memdb.MemdbError, match=cause):
            db.grant_access(*arguments)
    [(schema,)] = sql.execute("select extnamespace::regnamespace::text from pg_extension where extname = 'vector'")
    server.admin(f"grant create on schema {schema} to public", url)
    with pytest.raises(memdb.SchemaError, match="REVOKE CREATE"):
        db.grant_access(guest.role, "acme")


def test_a_tenant_is_refused_upkeep(db, guest):
    db.grant_access(guest.role, None, "erase")
    with memdb.connect(guest.url, embedder=None) as theirs, pytest.raises(memdb.AccessDeniedError, match="maintain"):
        theirs.maintain()
