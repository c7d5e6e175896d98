import psycopg
import pytest

import memdb
from tests.support import texts


def test_a_write_says_what_it_did(mem):
    first, again, second, back = (mem.remember(text, key="k") for text in "AABA")
    assert [card.outcome for card in (first, again, second, back)] == [
        "created",
        "unchanged",
        "superseded",
        "superseded",
    ]
    assert again == first == second.superseded
    assert mem.get("k") == back != first


def test_cards_without_a_key_are_never_merged(mem):
    assert mem.remember("ok") != mem.remember("ok")


@pytest.mark.parametrize(
    "change", [{"value": 1}, {"kind": "note"}, {"tags": ["t"]}, {"metadata": {"a": 1}}, {"importance": 0.9}]
)
def test_any_field_makes_a_new_version(mem, change):
    mem.remember("same", key="k")
    card = mem.remember("same", key="k", **change)
    assert card.outcome == "superseded"
    assert change.items() <= vars(mem.get("k")).items()


def test_a_retry_returns_the_first_id_and_displaces_nothing(mem):
    first = mem.remember("v1", key="k", idempotency_key="one", expected_id=0)
    no_op = mem.remember("v1", key="k", idempotency_key="two")
    mem.remember("v2", key="k")
    assert mem.remember("v1", key="k", idempotency_key="one", expected_id=0) == first
    assert mem.remember("v1", key="k", idempotency_key="two") == no_op == first
    assert mem.get("k").text == "v2"
    with pytest.raises(memdb.IdempotencyError, match="'one'"):
        mem.remember("other", key="k", idempotency_key="one")


def test_a_retried_forget_does_not_end_a_later_card(mem):
    tombstone = mem.forget("k", idempotency_key="once")
    mem.remember("later", key="k")
    assert mem.forget("k", idempotency_key="once") == tombstone
    assert mem.get("k").text == "later"


def test_compare_and_set(mem):
    first = mem.remember("v1", key="k", expected_id=0)
    second = mem.remember("v2", key="k", expected_id=first.id)
    with pytest.raises(memdb.ConflictError, match=f"at card {second.id}, not at the expected {first.id}"):
        mem.remember("v2", key="k", expected_id=first.id)


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        ({"text": " \n"}, "text is empty"),
        ({"text": None}, "text must be text"),
        ({"text": "x" * 100_001}, "100001 characters"),
        ({"text": "a\0b"}, "NUL"),
        ({"text": "\ud800"}, "surrogate"),
        ({"metadata": {"a": "\0"}}, "metadata holds a NUL"),
        ({"metadata": [1]}, "not an object"),
        ({"value": float("nan")}, "not JSON"),
        ({"key": ""}, "key is empty"),
        ({"tags": "one"}, "must be a list"),
        ({"tags": [None]}, "holds a null"),
        ({"importance": 2}, "importance is 2"),
        ({"valid_from": "01/02/2024"}, "not an ISO date"),
        ({"valid_from": "2024-01-02", "valid_until": "2024-01-01"}, "before valid_from"),
        ({"expected_id": 0}, "without a key"),
        ({"colour": "red"}, "no field 'colour'"),
    ],
)
def test_a_bad_card_is_named_and_spoils_its_whole_batch(plain, card, cause):
    with pytest.raises(memdb.InvalidInputError, match=rf"cards\[1\]: .*{cause}"):
        plain.remember_many([{"text": "good"}, {"text": "bad"} | card])
    assert plain.head() == 0


def test_text_that_looks_like_syntax_stays_text(mem):
    text = r"'); drop table memdb.cards; -- %s %(scope)s :key \u0000 $$"
    mem.remember(text, key=text, metadata={text: text}, tags=[text])
    card = mem.get(text)
    assert (card.text, card.metadata, card.tags) == (text, {text: text}, [text])
    assert texts(mem.search(text)) == [text]


def test_a_card_of_another_scope_cannot_be_named(db, mem):
    foreign = db.scope("other").remember("theirs")
    for verb in (mem.retract, mem.erase_card, lambda card_id: mem.remember("x", sources=[card_id])):
        with pytest.raises(memdb.NotFoundError, match=f"no card {foreign.id}"):
            verb(foreign.id)


@pytest.mark.parametrize(
    "change",
    [
        "update memdb.cards set text = 'forged'",
        "update memdb.cards set erased_by = 1, text = null, key = null, kind = null, tags = null, metadata = null,"
        " importance = null, sources = null",
        "update memdb.tombstones set reason = null",
        *(
            f"{verb} memdb.{table}"
            for verb in ("delete from", "truncate")
            for table in ("cards", "tombstones", "events")
        ),
    ],
)
def test_the_journal_is_append_only_for_its_owner_too(mem, sql, change):
    mem.retract(mem.remember("x", key="k").id, reason="why")
    with pytest.raises(psycopg.DatabaseError, match="append-only") as refusal:
        sql.execute(change)
    assert refusal.value.sqlstate == memdb.ReadOnlyError.sqlstate


@pytest.mark.parametrize("scope", ["''", "null"])
@pytest.mark.parametrize(
    "call", ["remember({}, 'x')", "erase_scope({})", "effective({})", "get({}, 'k')", "search({}, 'x')", "head({})"]
)
def test_a_missing_scope_is_an_error(sql, call, scope):
    with pytest.raises(psycopg.DatabaseError, match=r"scope is (empty|null)") as refusal:
        sql.execute(f"select * from memdb.{call.format(scope)}")
    assert refusal.value.sqlstate == "MD001"
    assert refusal.value.diag.message_hint
