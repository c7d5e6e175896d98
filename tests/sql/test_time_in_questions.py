from datetime import timedelta

import pytest

from tests.support import texts

NOW = "2024-06-12T15:00Z"  # a Wednesday


def reading(sql, question):
    rows = sql.execute(
        "select since::date::text, before::date::text, as_of from memdb.read_time(%s, %s)", [question, NOW]
    )
    return next(((since, before, as_of is not None) for since, before, as_of in rows), None)


def test_times_are_read_in_both_languages(sql):
    expected = {
        "What happened in May 2023?": ("2023-05-01", "2023-06-01", True),
        "Who was on call on 3 March?": ("2024-03-03", "2024-03-04", True),
        "What did we ship on December 1st, 2021?": ("2021-12-01", "2021-12-02", True),
        "What was the limit before the deploy on 3 March?": (None, "2024-03-03", True),
        "What changed since January?": ("2024-01-01", None, False),
        "Where did I live in 2019?": ("2019-01-01", "2020-01-01", True),
        "What was my title last year?": ("2023-01-01", "2024-01-01", True),
        "What did I say last week?": ("2024-06-03", "2024-06-10", True),
        "What broke two days ago?": ("2024-06-10", "2024-06-11", True),
        "Where did we go last summer?": ("2023-06-01", "2023-09-01", True),
        "What did we do in July?": ("2023-07-01", "2023-08-01", True),
        "What is due this month?": ("2024-06-01", "2024-07-01", False),
        "Who is on call on 30 June?": ("2023-06-30", "2023-07-01", False),
        "Where did I work in 2020, and where now?": ("2020-01-01", "2021-01-01", False),
        "What changed between March 2021 and May 2022?": ("2021-03-01", "2022-06-01", False),
        "Anna moved in 2020. Where does she live?": ("2020-01-01", "2021-01-01", False),
        "Where is Anna, who joined in 2020, living?": ("2020-01-01", "2021-01-01", False),
        "Do you remember where I lived in 2020?": ("2020-01-01", "2021-01-01", True),
        "What was my title ten years ago?": ("2014-01-01", "2015-01-01", True),
        "What was my title in March last year?": ("2023-03-01", "2023-04-01", True),
        "What was the price before tax in 2023?": ("2023-01-01", "2024-01-01", True),
        "What do I take before bed this week?": ("2024-06-10", "2024-06-17", False),
        "What is due before this week ends?": (None, "2024-06-10", False),
        "Кем работает Иван, которого наняли в 2020 году?": ("2020-01-01", "2021-01-01", False),
        "Что было в марте прошлого года?": ("2023-03-01", "2023-04-01", True),
        "Что было неделю назад?": ("2024-06-03", "2024-06-10", True),
        "Кем я работал в прошлом году?": ("2023-01-01", "2024-01-01", True),
        "Что было в мае 2023?": ("2023-05-01", "2023-06-01", True),
        "Где он жил в 2020 году?": ("2020-01-01", "2021-01-01", True),
        "Какой был лимит до деплоя 3 марта?": (None, "2024-03-03", True),
        "Что случилось позавчера?": ("2024-06-10", "2024-06-11", True),
        "Что решили 01.06.2024?": ("2024-06-01", "2024-06-02", True),
        "Где мы были 5 лет назад?": ("2019-01-01", "2020-01-01", True),
        "Что обсуждали на прошлой неделе?": ("2024-06-03", "2024-06-10", True),
    }
    sql.execute("set timezone = 'UTC'")
    assert {question: reading(sql, question) for question in expected} == expected


def test_stray_numbers_and_names_are_not_times(sql):
    questions = [
        "Where did May work?",
        "What did I buy before May arrived?",
        "What was in May's bag?",
        "Which 3 may fail?",
        "What was on port 2020?",
        "What failed in 2000 requests?",
        "Who closed ticket 2019?",
        "What was the last year of the war?",
        "What happened on 31 February 2023?",
        "What happened on 2023-13-45?",
        "What was it many years ago?",
        "What was it twenty two days ago?",
        "What was it 1.5 years ago?",
        "Где работала Марта?",
        "Что было в 2000 строках?",
        "Какой бюджет был на 2023 год?",
    ]
    assert {question: reading(sql, question) for question in questions} == dict.fromkeys(questions)


@pytest.fixture
def titles(plain):
    plain.remember("My title is engineer", key="title", valid_from="2020-01-01")
    plain.remember("My title is director", key="title", valid_from="2024-02-01")
    return plain


def test_the_version_that_held_last_year_comes_back_marked(titles):
    result = titles.recall("What was my title last year?", now=NOW)
    assert [(hit.text, hit.is_current) for hit in result.hits] == [("My title is engineer", False)]
    assert (result.period.phrase, result.period.as_of + timedelta(microseconds=1)) == (
        "last year",
        result.period.before,
    )
    assert "no longer current" in result.context(200)


@pytest.mark.parametrize("argument", [{"as_of": "2024-05-01"}, {"since": "2024-01-01"}, {"read_time": False}])
def test_an_explicit_argument_wins(titles, argument):
    assert texts(titles.search("What was my title in 2021?", **argument)) == ["My title is director"]


def test_a_pinned_scope_reads_time_as_an_unpinned_one_does(titles):
    assert texts(titles.pinned().search("What was my title in 2021?")) == ["My title is engineer"]


def test_what_was_written_down_later_is_not_hidden(plain):
    plain.remember("Ivan joined Acme in 2019", key="ivan/joined")
    assert plain.recall("Which firm did Ivan join in 2019?").hits[0].is_current


def test_a_question_does_not_bring_back_what_was_taken_back(titles):
    titles.retract(titles.history("title")[0].id)
    assert texts(titles.search("What was my title in 2021?")) == ["My title is director"]


@pytest.mark.parametrize("channel", ["vector", "text"])
def test_cards_of_the_named_time_rank_first(mem, channel):
    mem.remember_many({"text": "went hiking", "valid_from": f"2023-{month:02}-10"} for month in range(1, 13))
    result = mem.recall("went hiking in May 2023", channels=[channel], k=3, threshold=0)
    assert result.hits[0].valid_from.month == 5
    assert [hit.valid_from.month for hit in result.in_time_order()] == [5, 11, 12]


def test_a_window_keeps_a_hit_from_the_past(titles):
    assert [texts(passage) for passage in titles.recall("What was my title in 2021?", window=3).passages] == [
        ["My title is engineer"]
    ]
