import asyncio
import dataclasses
import subprocess
import sys
import threading

import psycopg
import pytest
import sqlalchemy as sa
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
from sqlalchemy.orm import Session

import memdb
from memdb.sqlalchemy import cards, current_cards, effective, tombstones
from tests.support import WordEmbedder, texts


@pytest.fixture
def engine(url):
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url))
    yield engine
    engine.dispose()


@pytest.mark.parametrize("kind", ["psycopg", "connection", "session"])
def test_writes_join_the_callers_transaction(url, engine, plain, kind):
    opened = {
        "psycopg": lambda: psycopg.connect(url, row_factory=dict_row, cursor_factory=psycopg.ClientCursor),
        "connection": engine.connect,
        "session": lambda: Session(engine),
    }
    with opened[kind]() as caller:
        mem = memdb.connect(caller, embedder=WordEmbedder()).scope("acme")
        assert not (caller.info.transaction_status if kind == "psycopg" else caller.in_transaction())
        mem.remember("rolled back")
        caller.rollback()
        mem.remember("kept")
        with pytest.raises(memdb.NotFoundError):
            mem.retract(999)
        assert texts(plain.effective()) == []
        caller.commit()
    assert texts(plain.effective()) == ["kept"]


def test_a_pool_or_an_engine_commits_each_call_and_stays_open(url, engine, plain):
    with ConnectionPool(url, min_size=1, open=True) as pool:
        for lent in (pool, engine, pool):
            with memdb.connect(lent, embedder=None) as db:
                db.scope("acme").remember("x")
    assert len(list(plain.effective())) == 3


def test_a_transaction_is_all_or_nothing(db, mem):
    def write_both(expected_id):
        with db.transaction() as together:
            together.scope("acme").remember("one")
            together.scope("acme").remember("two", key="k", expected_id=expected_id)

    with pytest.raises(memdb.ConflictError):
        write_both(7)
    write_both(0)
    assert texts(mem.effective()) == ["one", "two"]


def test_an_empty_batch_writes_nothing_and_leaves_the_connection_usable(mem):
    assert mem.remember_many([]) == mem.add_messages("chat", []) == []
    assert mem.head() == 0
    assert mem.remember("The first").id == mem.head()


def test_an_app_joins_memories_to_its_own_tables(engine, mem):
    mem.remember("prefers tea", key="customer/7", valid_from="2020-01-01")
    mem.retract(mem.remember("prefers milk", key="customer/7").id, reason="misheard")
    mem.remember("prefers coffee", key="customer/7")
    customers = sa.Table("customers", sa.MetaData(), sa.Column("id", sa.Integer), sa.Column("name", sa.Text))
    with engine.begin() as connection:
        customers.create(connection)
        connection.execute(customers.insert().values(id=7, name="Anna"))
        for memories, expected in [(current_cards, "prefers coffee"), (effective("acme", "2021-01-01"), "prefers tea")]:
            joined = customers.join(memories, memories.c.key == sa.func.concat("customer/", customers.c.id))
            assert connection.execute(sa.select(customers.c.name, memories.c.text).select_from(joined)).all() == [
                ("Anna", expected)
            ]
        names_it = (tombstones.c.scope == cards.c.scope) & (tombstones.c.card_id == cards.c.id)
        retracted = sa.select(cards, tombstones).join(tombstones, names_it)
        assert connection.execute(retracted).one().reason == "misheard"


def test_the_async_api_is_the_same(url):
    async def story():
        async with memdb.connect_async(url, embedder=WordEmbedder()) as db:
            mem = db.scope("acme")
            await asyncio.gather(*(mem.remember("likes tea", key="drink") for _ in range(5)))
            frozen = await mem.pinned()
            await mem.remember("likes coffee", key="drink")
            assert texts([card async for card in frozen.effective()]) == ["likes tea"]
            assert texts((await mem.recall("likes coffee")).hits) == ["likes coffee"]
            assert (await db.preflight()).ok

    asyncio.run(story())


def test_async_writes_join_a_sqlalchemy_session(url, plain):
    async def story():
        engine = create_async_engine(
            "postgresql+psycopg://", async_creator=lambda: psycopg.AsyncConnection.connect(url)
        )
        async with AsyncSession(engine) as session:
            mem = (await memdb.connect_async(session, embedder=None)).scope("acme")
            await mem.remember("rolled back")
            await session.rollback()
            await mem.remember("kept")
            await session.commit()
        await (await memdb.connect_async(engine, embedder=None)).scope("acme").remember("by the engine")
        await engine.dispose()

    asyncio.run(story())
    assert texts(plain.effective()) == ["kept", "by the engine"]


def test_a_slow_embedder_blocks_neither_the_loop_nor_a_connection(url):
    entered, release = threading.Event(), threading.Event()

    class Slow(WordEmbedder):
        def embed_documents(self, texts):
            entered.set()
            assert release.wait(60)
            return super().embed_documents(texts)

    async def story():
        async with memdb.connect_async(url, embedder=Slow(), pool_size=1) as db:
            write = asyncio.create_task(db.scope("acme").remember("never"))
            await asyncio.to_thread(entered.wait)
            assert await db.scope("acme").head() == 0
            write.cancel()
            release.set()
            assert await db.scope("acme").head() == 0

    asyncio.run(story())


def test_a_bad_login_is_an_error_without_the_password(url):
    for address in (
        psycopg.conninfo.make_conninfo(url, user="nobody_at_all", password="hunter2"),
        "postgresql://u:hunter2@[x",
    ):
        with pytest.raises(memdb.MemdbError, match=r"nobody_at_all|malformed") as failure:
            memdb.connect(address)
        assert "hunter2" not in str(failure.value)


def test_something_else_is_refused():
    with pytest.raises(memdb.InvalidInputError, match=r"builtins\.int"):
        memdb.connect(5432)


def test_results_are_frozen_and_print_well(mem):
    card = mem.remember("Иван \x1b[2Jработает", key="ivan/job", valid_from="2024-06-01")
    assert str(card) == rf"#{card.id} 2024-06-01 [ivan/job] Иван \x1b[2Jработает"
    assert "outcome='created'" in repr(card)
    with pytest.raises(dataclasses.FrozenInstanceError):
        card.text = "other"


def test_import_is_light_and_an_unclosed_database_exits_quietly(url):
    script = f"""
import sys, memdb
db = memdb.connect({url!r})
db.scope("acme").head()
print(*{{"numpy", "ctranslate2", "sqlalchemy", "alembic", "httpx", "rattler", "rich"}} & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("\n", "")


def test_a_scope_ends_with_its_transaction(db):
    with db.transaction() as together:
        kept = together.scope("acme")
    with pytest.raises(memdb.InvalidInputError, match="has ended"):
        kept.remember("would join a stranger's transaction")


def test_arguments_of_the_wrong_type_are_memdb_errors(db, mem, url):
    calls = [
        lambda: memdb.connect(url, pool_size=0),
        lambda: db.search_scopes(None, "x"),
        lambda: db.search_scopes(["a"], "x", max_event_ids=3),
        lambda: mem.remember_many(None),
        lambda: mem.add_messages("t", None),
        lambda: mem.recall("x").context(None),
    ]
    for call in calls:
        with pytest.raises(memdb.InvalidInputError):
            call()
