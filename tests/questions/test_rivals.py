"""Of hits that answer one question differently, the one that held is first. The examples are model-written."""

import pytest

from tests.support import ids


def write(mem, *notes):
    return [mem.remember(note, valid_from=f"{2021 + n}-03-01") for n, note in enumerate(notes)]


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("I live in Lisbon", "I live in Porto", "Where do I live?"),
        ("I live in Lisbon", "I moved to Porto", "Where do I live?"),
        ("Anna works at Siemens", "Anna left Siemens and now works at Bosch", "Where does Anna work?"),
        ("The standup is at 9:30", "Standup moved to 10:15", "When is the standup?"),
        ("I drink coffee every morning", "I don't drink coffee any more", "Do I drink coffee?"),
        ("The rate limit is 100 a minute", "We raised the rate limit to 500", "What is the rate limit?"),
        ("Я живу в Туле", "Я переехал в Казань", "Где я живу?"),
        ("Иван работает инженером", "Иван работает директором", "Кем работает Иван?"),
        ("Планёрка в 9:30", "Планёрку перенесли на 10:15", "Во сколько планёрка?"),
        ("Я пью кофе по утрам", "Я больше не пью кофе", "Пью ли я кофе?"),
    ],
)
def test_the_newer_is_first_and_outdates_the_older(own, old, new, question):
    old, new = write(own, old, new)
    assert [(hit.id, hit.outdated_by) for hit in own.recall(question).hits] == [(new.id, None), (old.id, new.id)]
    assert [(hit.id, hit.outdated_by) for hit in own.search(question, as_of="2021-06-01")] == [(old.id, None)]
    assert len(list(own.effective())) == 2


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("Anna lives in Lisbon", "Boris lives in Porto", "Where does Anna live?"),
        ("I live in Lisbon", "My sister lives in Porto", "Where do I live?"),
        ("I live in Lisbon", "Maybe I will live in Porto someday", "Where do I live?"),
        ("The staging database is on port 5433", "The live database is on port 5432", "Port of the staging database?"),
        ("Анна живёт в Туле", "Борис живёт в Казани", "Где живёт Анна?"),
        ("Я работаю врачом", "Мой брат работает пилотом", "Кем я работаю?"),
    ],
)
def test_another_subject_or_a_daydream_is_no_rival(own, first, second, question):
    first, _ = write(own, first, second)
    top = own.recall(question).hits[0]
    assert (top.id, top.outdated_by) == (first.id, None)


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("I am allergic to peanuts", "I am allergic to penicillin", "What am I allergic to?"),
        ("I have a cat", "I also have a dog", "What pets do I have?"),
        ("We flew to Rome", "We flew to Oslo", "Where did we fly?"),
        ("The backup passed", "The backup passed", "Did the backup pass?"),
        ("У меня аллергия на арахис", "У меня аллергия на пенициллин", "На что у меня аллергия?"),
        ("Мы ездили в Рим", "Мы ездили в Осло", "Куда мы ездили?"),
    ],
)
def test_things_that_add_up_and_separate_events_both_stand(own, first, second, question):
    write(own, first, second)
    assert [hit.outdated_by for hit in own.search(question)] == [None, None]


def test_cards_with_different_keys_are_different_facts(own):
    own.remember("The office is in Lisbon", key="office/1", valid_from="2021-01-01")
    own.remember("The office is in Porto", key="office/2", valid_from="2022-01-01")
    assert [hit.outdated_by for hit in own.search("Where is the office?")] == [None, None]


def test_lookups_never_lift_the_older(own, shared_db):
    old, new = write(own, "The deploy target is Heroku", "The deploy target is Fly")
    for _ in range(5):
        assert own.recall("Is the deploy target Heroku?")
        own.reinforce([old.id])
        shared_db.flush()
    assert ids(own.recall("What is the deploy target?").hits) == [new.id, old.id]


def test_a_pin_knows_no_later_rival(own):
    (old,) = write(own, "I live in Lisbon")
    pinned = own.pinned()
    before = pinned.search("Where do I live?")
    own.remember("I live in Porto", valid_from="2023-01-01")
    assert pinned.search("Where do I live?") == before
    assert (before[0].id, before[0].outdated_by) == (old.id, None)


def test_the_newest_is_found_whatever_k(own):
    *_, newest = write(own, "The coach is Reed", "The coach is Olsen", "The coach is Marshall-Whitney")
    assert ids(own.search("Who is the coach?", k=1)) == [newest.id]
    assert [hit.outdated_by for hit in own.search("Who is the coach?")] == [None, newest.id, newest.id]


def test_every_interface_says_what_outdates_a_hit(plain, sql, cli):
    old, new = write(plain, "The coach is Reed", "The coach is Olsen")
    expected = [(new.id, None), (old.id, new.id)]
    for function in ("search('acme'", "recall('acme'", "search_scopes('{acme,other}'"):
        assert sql.execute(f"select id, outdated_by from memdb.{function}, 'Who is the coach?')").fetchall() == expected
    result = plain.recall("Who is the coach?")
    assert f'outdated_by="{new.id}">The coach is Reed' in result.context(200)
    assert f"(outdated by #{new.id})" in str(result).splitlines()[1]
    shown = cli("recall", "Who is the coach?", "--scope", "acme", "--explain").stdout
    assert shown.count(f"(outdated by #{new.id})") == 2
