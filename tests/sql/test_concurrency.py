"""Two connections, step by step."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

import memdb
from tests.support import WordEmbedder, blocked, ids, texts


@pytest.fixture
def other(url):
    with psycopg.connect(url) as connection:
        yield connection


def scope_on(connection, name="acme"):
    return memdb.connect(connection, embedder=None).scope(name)


def test_id_order_is_commit_order(plain, other, sql):
    slow = scope_on(other).remember("first")
    with blocked(sql, lambda: plain.remember("second")) as waiting:
        assert plain.changes() == []
        other.commit()
        assert [slow.id, waiting.result().id] == ids(plain.changes())
    assert slow.recorded_at <= waiting.result().recorded_at


def test_an_open_write_holds_up_neither_readers_nor_other_scopes(db, mem, other):
    mem.remember("old", key="k")
    scope_on(other).remember("new", key="k")
    assert texts(mem.search("old")) == ["old"]
    assert db.scope("elsewhere").remember("free").outcome == "created"


def test_an_update_is_not_lost(plain, other, sql):
    base = plain.remember("0", key="counter")
    scope_on(other).remember("1", key="counter", expected_id=base.id)
    with blocked(sql, lambda: plain.remember("also 1", key="counter", expected_id=base.id)) as waiting:
        other.commit()
        assert isinstance(waiting.exception(), memdb.ConflictError)


@pytest.mark.parametrize("scope_exists", [True, False])
def test_a_stale_snapshot_fails_loudly(plain, other, scope_exists):
    if scope_exists:
        plain.remember("A", key="k")
    other.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    stale = scope_on(other)
    stale.head()
    plain.remember("B", key="k")
    with pytest.raises(memdb.SerializationError):
        stale.remember("A", key="k")


def test_a_transaction_of_memdbs_own_is_retried(url, other, sql):
    scope_on(other).remember("A", key="k")
    strict = psycopg.conninfo.make_conninfo(url, options="-c default_transaction_isolation=serializable")
    with (
        memdb.connect(strict, embedder=None) as db,
        blocked(sql, lambda: db.scope("acme").remember("B", key="k")) as waiting,
    ):
        other.commit()
        assert waiting.result().superseded.text == "A"


@pytest.mark.usefixtures("one_server")
def test_waiting_for_the_lock_ends_in_a_clear_error(other, sql):
    scope_on(other).remember("holding the lock")
    assert other.execute("show lock_timeout").fetchone() == ("0",)
    sql.execute("set lock_timeout = '20ms'")
    with pytest.raises(memdb.LockTimeoutError, match="'acme' for over 20ms"):
        scope_on(sql).remember("waiting")


@pytest.mark.usefixtures("one_server")
def test_the_lock_row_is_touched_once_a_transaction(other):
    scope_on(other).remember_many({"text": "x"} for _ in range(20))
    touches = "select n_tup_ins + n_tup_upd from pg_stat_xact_user_tables where relname = 'locks'"
    assert other.execute(touches).fetchone() == (1,)


def test_sixteen_writers_of_one_fact_leave_one_card(url):
    with memdb.connect(url, embedder=WordEmbedder(), pool_size=16) as db, ThreadPoolExecutor(16) as pool:
        cards = list(pool.map(lambda n: db.scope(f"s{n % 2}").remember("same", key="k"), range(32)))
    assert len(set(cards)) == 2
