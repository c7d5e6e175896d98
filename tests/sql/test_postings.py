"""Blocks of postings hold what the journal says, wherever a write falls among their borders."""

import random
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

import memdb

BLOCK = 32
START = datetime(2020, 1, 1, tzinfo=UTC)


def blocks(sql, term):
    query = "select first_id, card_ids, is_live from memdb.postings where term = %s order by first_id"
    return sql.execute(query, [term]).fetchall()


def notes(count):
    return [{"text": f"zebra {number}", "key": f"k{number}"} for number in range(count)]


@pytest.mark.parametrize("batches", [[70], [31, 1, 1, 37], [32, 32, 6], [1] * 70])
def test_a_block_is_filled_before_the_next_begins(plain, sql, batches):
    cards = iter(notes(70))
    for size in batches:
        plain.remember_many(next(cards) for _ in range(size))
    assert [len(block.card_ids) for block in blocks(sql, "zebra")] == [BLOCK, BLOCK, 6]


def test_a_block_of_old_versions_is_not_live(plain, sql):
    plain.remember_many(notes(70))
    for number in range(BLOCK + 1):
        plain.forget(f"k{number}")
    assert [block.is_live for block in blocks(sql, "zebra")] == [False, True, True]
    assert len(plain.search("zebra", k=100)) == 70 - BLOCK - 1


def test_a_term_outlives_its_first_block_and_leaves_with_its_last_card(plain, sql):
    cards = plain.remember_many(notes(40))
    plain.erase_cards([card.id for card in cards[:BLOCK]])
    assert set(plain.search("zebra", k=100)) == set(cards[BLOCK:])
    assert set(plain.search("zebra", k=100, max_event_id=cards[BLOCK].id)) == {cards[BLOCK]}
    plain.erase_cards([card.id for card in cards[BLOCK:]])
    assert blocks(sql, "zebra") == []


@pytest.mark.parametrize("seed", range(3))
def test_the_text_channel_sees_what_the_rule_does_after_any_history(db, plain, seed):
    chance, cards = random.Random(seed), []

    def some_day():
        return START + timedelta(days=chance.randrange(40))

    def draft():
        text = f"zebra {chance.choice(['okapi', 'tapir'])} {chance.random()}"
        return {"text": text, "key": f"k{chance.randrange(60)}", "valid_from": some_day()}

    for _ in range(12):
        cards += plain.remember_many(draft() for _ in range(chance.choice([1, 5, 40])))
        plain.forget(chance.choice(cards).key, at=some_day())
        plain.retract(chance.choice(cards).id, at=some_day())
        if len(cards) > 1:
            plain.erase_card(cards.pop(chance.randrange(len(cards))).id)

    assert len(cards) > 2 * BLOCK
    assert db.verify().faults == []
    for as_of in (None, some_day(), some_day()):
        for pin in (None, chance.choice(cards).id):
            clocks = {"as_of": as_of, "max_event_id": pin}
            wanted = {card for card in plain.effective(**clocks) if "okapi" in card.text}
            assert set(plain.search("okapi", k=1000, channels=["text"], **clocks)) == wanted, clocks


@pytest.mark.usefixtures("one_server")
def test_deleting_a_document_writes_each_block_once(url, plain, sql):
    text = "".join(f"# Zebra\n\nOkapi {number}\n\n" for number in range(4 * BLOCK))
    assert plain.documents.index_text("book.md", text).passages == 4 * BLOCK
    [(held,)] = sql.execute("select count(*) from memdb.postings")
    with psycopg.connect(url) as connection:
        db = memdb.connect(connection, embedder=None)
        db.scope(plain.name).documents.delete("book.md")
        updated = "select n_tup_upd from pg_stat_xact_all_tables where relid = 'memdb.postings'::regclass"
        assert connection.execute(updated).fetchone() == (held,)
        assert db.verify().faults == []
