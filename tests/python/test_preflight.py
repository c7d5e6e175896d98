import pytest

import memdb


def test_a_healthy_store_passes_and_keeps_no_trace(db, sql):
    report = db.preflight()
    assert report.ok
    assert [check.name for check in report.checks] == [
        "login",
        "versions",
        "schema",
        "locale",
        "embedder",
        "vectors",
        "sleep",
        "canary",
    ]
    assert db.scopes() == sql.execute("select from memdb.embedder").fetchall() == []


def test_cards_awaiting_vectors_are_counted(db, plain):
    plain.remember("from SQL")
    [check] = [check for check in db.preflight().checks if check.name == "vectors"]
    assert (check.status, check.detail[-1]) == ("warning", "1")
    assert "memdb embed" in check.cure


def test_the_canary_notices_a_dead_channel_and_migrate_cures_it(db, sql):
    sql.execute("""
        create or replace function memdb._index_texts(scope text, cards memdb._span_summary[], supersedes boolean)
        returns void language sql as 'select'
    """)
    with pytest.raises(memdb.SchemaError, match="text channel"):
        db.preflight()
    assert not db.preflight(strict=False).ok
    db.migrate()
    assert db.preflight().ok
