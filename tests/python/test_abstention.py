import pytest

import memdb
from tests.support import texts


def test_the_designs_story(real):
    real.remember("Иван работает инженером", key="ivan/job", valid_from="2019-03-01")
    real.remember("Иван работает директором", key="ivan/job", valid_from="2024-06-01")
    assert texts(real.recall("Кем работает Иван?").hits) == ["Иван работает директором"]
    assert texts(real.recall("Кем работает Иван?", as_of="2020-01-01").hits) == ["Иван работает инженером"]
    for question in ("Какая погода на Марсе?", "Кем работает Пётр?", "What is my passport number?"):
        result = real.recall(question)
        assert (result.abstained, result.reason, result.hits) == (True, "weak_evidence", [])
        assert result.candidates


def test_each_reason(plain):
    assert plain.recall("wombat").reason == "empty_scope"
    plain.remember("The wombat sleeps", valid_from="2020-01-01")
    assert plain.recall("wombat", as_of="2019-01-01").reason == "empty_scope"
    assert plain.recall("otter").reason == "no_match"
    assert plain.recall("wombat passport number expiry").reason == "weak_evidence"
    assert plain.recall("Does the wombat sleep?").reason is None


def test_similarity_is_not_distance(plain):
    plain.remember("x", embedding=[1, 0, 0])
    plain.remember("y", embedding=[1, 1, 0])
    assert texts(plain.recall("", embedding=[1, 0, 0]).hits) == ["x", "y"]
    assert plain.recall("", embedding=[0, 0, 1]).abstained
    counts = [len(plain.recall("", embedding=[1, 0, 1], threshold=threshold).hits) for threshold in (0, 0.5, 0.9, 3)]
    assert counts == [2, 2, 0, 0]


def test_the_environment_sets_the_threshold(plain, monkeypatch):
    plain.remember("wombat")
    monkeypatch.setenv("MEMDB_THRESHOLD", "9")
    assert plain.recall("wombat").abstained
    assert not plain.recall("wombat", threshold=0).abstained
    monkeypatch.setenv("MEMDB_THRESHOLD", "high")
    with pytest.raises(memdb.InvalidInputError, match="MEMDB_THRESHOLD"):
        plain.recall("wombat")


def test_words_scattered_over_several_cards_are_not_an_answer(real):
    facts = ["Serbia is located in Europe", "The capital of Peru is Lima", "The capital of Croatia is Zagreb"]
    real.remember_many({"text": fact} for fact in facts)
    assert real.recall("What is the capital of Serbia?").abstained
    assert real.recall("What is the capital of Serbia?", k=1).abstained
    assert real.recall("What is the capital of Peru?").hits[0].text == facts[1]


def test_a_question_may_be_in_the_other_language(real):
    real.remember("Иван работает директором")
    assert not real.recall("What is Ivan's job?").abstained
    assert real.recall("What is the weather on Mars?").abstained


def test_an_identifier_is_evidence_among_cards_with_the_other_words(real):
    notes = ["Tokens are compared in src/crypto/ct_eq.rs", "We use a CT scanner", "We use Redis", "We use tabs"]
    real.remember_many({"text": note} for note in notes)
    assert real.recall("Where do we use ct_eq?").hits[0].text == notes[0]
    assert real.recall("Where do we use ct_select?").abstained


def test_sql_decides_as_python_does(plain, sql):
    plain.remember_many({"text": text} for text in ["The wombat sleeps", "The wombat digs", "An otter swims"])
    for question in ("Does the wombat sleep?", "wombat passport number expiry", "platypus"):
        rows = sql.execute("select text from memdb.recall('acme', %s)", [question]).fetchall()
        assert texts(rows) == texts(plain.recall(question).hits)
    assert sql.execute("select from memdb.recall('acme', 'Does the wombat sleep?')").rowcount == 2
    assert sql.execute("select from memdb.recall('acme', 'wombat', threshold => 9)").rowcount == 0


def test_an_answer_just_over_the_threshold_says_that_it_is_unsure(plain):
    plain.remember("The wombat sleeps")
    sure = plain.recall("wombat")
    unsure = plain.recall("wombat", threshold=sure.evidence - 0.01)
    assert (sure.is_unsure, unsure.is_unsure, unsure.abstained) == (False, True, False)
    assert str(unsure).startswith("Not sure")
    assert ['match="unsure"' in result.context(100) for result in (sure, unsure)] == [False, True]
