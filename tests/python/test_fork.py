"""gunicorn --preload, Celery and multiprocessing all fork a process that has connected."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import asyncio, os, signal, sys, traceback
import memdb, psycopg, psycopg_pool, sqlalchemy, sqlalchemy.orm
url = sys.argv[1]

def fork(work):
    if pid := os.fork():
        return pid
    signal.alarm(60)
    work()
    sys.exit(0)  # through every `with` block, finalizer and atexit handler

def join(pids):
    assert [os.waitpid(pid, 0)[1] for pid in pids] == [0] * len(pids)

def engine():
    return sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url))
"""


@pytest.fixture
def run(url):
    def run(script):
        command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(script), url]
        done = subprocess.run(command, capture_output=True, text=True, timeout=200)
        assert (done.returncode, done.stderr) == (0, "")

    return run


@pytest.mark.parametrize("target", ["url", "psycopg_pool.ConnectionPool(url, open=True)", "engine()"])
def test_each_child_gets_its_own_answers_and_the_parent_goes_on(run, target):
    run(f"""
        target = {target}
        db = memdb.connect(target, embedder=None)
        for name in "abcde":
            db.scope(name).remember(name, key="k")

        def ask(name):
            assert [db.scope(name).get("k").text for _ in range(40)] == [name] * 40
            db.scope(name).remember("more")

        leave = sys.exit if target is url else os._exit  # What else a lent pool does at exit is its owner's matter.
        children = [fork(lambda: (ask(name), db.close(), leave(0))) for name in "abcd"]
        ask("e")
        join(children)
        assert [len(list(db.scope(name).effective())) for name in "abcde"] == [2] * 5
        getattr(target, "close", str)()
    """)


def test_a_child_records_its_own_uses_and_not_its_parents(run):
    run("""
        with memdb.connect(url, embedder=None) as db:
            mem = db.scope("acme")
            card = mem.remember("bees")
            assert mem.recall("bees")
            join([fork(lambda: mem.recall("bees")), fork(lambda: None)])
            db.flush()
            assert mem.status(card).uses == 2
    """)


def test_a_child_can_neither_use_nor_end_its_parents_transaction(run):
    run("""
        import logging
        logging.getLogger("psycopg").setLevel(logging.ERROR)

        def refused(mem):
            try:
                mem.head()
            except memdb.InvalidInputError as error:
                assert "belongs to the parent" in error.message
            else:
                raise AssertionError

        db = memdb.connect(url, embedder=None)
        with db.transaction() as together:
            together.scope("acme").remember("before")
            join([fork(lambda: (refused(together.scope("acme")), db.scope("other").remember("child")))])
            together.scope("acme").remember("after")
        assert [len(list(db.scope(name).effective())) for name in ("acme", "other")] == [2, 1]

        for lent in (psycopg.connect(url), engine().connect(), sqlalchemy.orm.Session(engine())):
            mem = memdb.connect(lent, embedder=None).scope("acme")
            head = mem.head()
            join([fork(lambda: (refused(mem), os._exit(0)))])
            assert mem.head() == head
            lent.close()
    """)


def test_an_async_database_works_in_a_childs_event_loop(run):
    run("""
        loop = asyncio.new_event_loop()

        async def connect():
            return await memdb.connect_async(url, embedder=None)

        async def ask(name):
            await db.scope(name).remember(name, key="k")
            assert [(await db.scope(name).get("k")).text for _ in range(20)] == [name] * 20

        async def child(name):
            await ask(name)
            await db.close()

        db = loop.run_until_complete(connect())
        children = [fork(lambda: (asyncio.run(child(name)), os._exit(0))) for name in "ab"]
        loop.run_until_complete(ask("c"))
        join(children)
        loop.run_until_complete(db.close())
    """)
