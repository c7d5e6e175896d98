"""Plans are cached, so those made for a nearly empty store have to suit a full one.

Before PostgreSQL 17, such a plan may use only the scope of `scope = ... and id = any (...)`, and filter all its rows.
A lateral probe for each id leaves the planner no such choice.
"""

import psycopg
import pytest

import memdb
from tests.support import WordEmbedder, work

pytestmark = pytest.mark.usefixtures("one_server")


def exercise(mem, number):
    key = f"key {number}"
    old = mem.remember(f"old{number}", key=key, valid_from="2020-01-01", thread="talk", idempotency_key=key)
    new = mem.remember(f"new{number}", key=key, expected_id=old.id, sources=[old.id])
    note = mem.remember(f"note{number}")
    return [
        lambda: mem.remember(f"newer{number}", key=key, idempotency_key=f"again {number}"),
        lambda: mem.get(key, as_of="2021-01-01"),
        lambda: mem.history(key),
        lambda: mem.changes(new.id),
        lambda: mem.head(),
        lambda: mem.search(f"old{number} in 2021", channels=["text"], kinds=["fact"]),
        lambda: mem.retract(new.id),
        lambda: mem.forget(key),
        lambda: mem.consolidate([note]),
        lambda: mem.status(note),
        lambda: mem.documents.index_text(key, f"first{number}", valid_from="2020-01-01"),
        lambda: mem.documents.index_text(key, f"second{number}", valid_from="2021-01-01"),
        lambda: mem.documents.read(key),
        lambda: mem.documents.list(),
        lambda: mem.documents.delete(key),
    ]


@pytest.mark.parametrize("analysed", [False, True])
def test_no_call_reads_a_whole_scope(url, analysed):
    with psycopg.connect(url, autocommit=True) as connection:
        db = memdb.connect(connection, embedder=WordEmbedder())
        mem = db.scope("acme")
        if analysed:
            for number in range(5):
                db.scope(f"other {number}").remember("note", key="k", thread="talk", idempotency_key="once")
            connection.execute("vacuum analyze")
        with connection.transaction():  # Autovacuum cannot see these rows, and so cannot mend the plans.
            for call in exercise(mem, 0):
                call()
            cards = mem.remember_many(
                {"text": f"filler {n}", "key": f"filler {n % 700}", "idempotency_key": f"{n}"} for n in range(1400)
            )
            for card in cards[:300]:
                mem.retract(card.id)
            works = dict(enumerate(work(connection, call) for call in exercise(mem, 1)))
            assert {number: done for number, done in works.items() if done.rows > 100 or done.pages > 250} == {}
