from datetime import UTC, datetime, timedelta

import pytest

import memdb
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
    assert [hit.valid_from.month for hit in result.in_time_order()] == [3, 4, 5]


def test_a_window_keeps_a_hit_from_the_past(titles):
    assert [texts(passage) for passage in titles.recall("What was my title in 2021?", window=3).passages] == [
        ["My title is engineer"]
    ]


KINDS = {
    "weekdays": {
        "What call did I have on Monday?": ("06-10", "06-11", True),
        "Who came on Wednesday?": ("06-05", "06-06", True),
        "What did I buy last Friday?": ("06-07", "06-08", True),
        "What is the name of the man I met on Tuesday?": ("06-11", "06-12", False),
        "What did we do on Monday last week?": ("06-03", "06-04", True),
        "What did we decide at Monday's meeting?": ("06-10", "06-11", True),
        "What happened on Monday, March 4?": ("03-04", "03-05", True),
        "Where will I be on Monday?": ("06-17", "06-18", False),
        "What do I have on Friday?": ("06-14", "06-15", False),
        "Who is coming next Tuesday?": ("06-18", "06-19", False),
        "Что было в понедельник?": ("06-10", "06-11", True),
        "Кому я звонил в прошлую пятницу?": ("06-07", "06-08", True),
        "Что решили во вторник на прошлой неделе?": ("06-04", "06-05", True),
        "Куда я пойду в субботу?": ("06-15", "06-16", False),
        "Что будет во вторник?": ("06-18", "06-19", False),
    },
    "weekends": {
        "Where did we go hiking last weekend?": ("06-08", "06-10", True),
        "What did I read over the weekend?": ("06-08", "06-10", True),
        "What are we doing this weekend?": ("06-15", "06-17", False),
        "Where were we the weekend before last?": ("06-01", "06-03", True),
        "Где мы были на выходных?": ("06-08", "06-10", True),
        "Что я делал в прошлые выходные?": ("06-08", "06-10", True),
        "Какие планы на выходные?": ("06-15", "06-17", False),
    },
    "stretches": {
        "What did I spend in the last 3 days?": ("06-09", "06-13", True),
        "What broke over the past two weeks?": ("05-29", "06-13", True),
        "What did I read in the last month?": ("05-12", "06-13", True),
        "What is due in the next few days?": ("06-12", "06-16", False),
        "What did I say the previous week?": ("06-03", "06-10", True),
        "What was in yesterday's lunch?": ("06-11", "06-12", True),
        "Что я купил за последние три дня?": ("06-09", "06-13", True),
        "Что случилось за последнюю неделю?": ("06-05", "06-13", True),
        "Что будет послезавтра?": ("06-14", "06-15", False),
    },
    "quarters and seasons": {
        "What did we ship in Q1?": ("01-01", "04-01", True),
        "What were sales in the third quarter of 2021?": ("2021-07-01", "2021-10-01", True),
        "What did we ship last quarter?": ("01-01", "04-01", True),
        "What will ship in Q4?": ("10-01", "2025-01-01", False),
        "Что выпустили в первом квартале?": ("01-01", "04-01", True),
        "Что было во 2-м квартале 2022 года?": ("2022-04-01", "2022-07-01", True),
        "What did I plant in the spring?": ("03-01", "06-01", True),
        "What did I say back in March?": ("03-01", "04-01", True),
        "Куда я ездил весной?": ("03-01", "06-01", True),
        "Где я был этой зимой?": ("2023-12-01", "03-01", True),
        "Куда я поеду этим летом?": ("06-01", "09-01", False),
        "Где мы были осенью прошлого года?": ("2023-09-01", "2023-12-01", True),
    },
    "runs": {
        "What happened March 3-5?": ("03-03", "03-06", True),
        "Where was I 3–5 March 2021?": ("2021-03-03", "2021-03-06", True),
        "Where was I from 3 to 5 March?": ("03-03", "03-06", True),
        "Who called between the 3rd and the 5th of March?": ("03-03", "03-06", True),
        "Where was I from December 28 to January 3, 2022?": ("2021-12-28", "2022-01-04", True),
        "Who is away from June 10 to June 20?": ("06-10", "06-21", False),
        "Where was I from Friday to Monday?": ("06-07", "06-11", True),
        "Where did I live from March to May?": ("03-01", "06-01", True),
        "Where did I work between 2019 and 2021?": ("2019-01-01", "2022-01-01", True),
        "Где я был с 3 по 5 марта?": ("03-03", "03-06", True),
        "Что было 3-5 марта?": ("03-03", "03-06", True),
        "Где я был с 28 февраля по 2 марта?": ("02-28", "03-03", True),
        "Где я жил с марта по май?": ("03-01", "06-01", True),
    },
    "inclusive ends": {
        "What did I spend on fuel through January 31?": (None, "02-01", True),
        "What did I spend up to and including 31 January?": (None, "02-01", True),
        "What had we shipped by March 3?": (None, "03-04", True),
        "What did I pay until 3 March inclusive?": (None, "03-04", True),
        "What is due by Friday?": (None, "06-15", False),
        "Сколько я потратил по 31 января включительно?": (None, "02-01", True),
        "Что мы сделали до 3 марта включительно?": (None, "03-04", True),
        "Что мы успели к 3 марта?": (None, "03-04", True),
    },
    "closing years": {
        "who is the coach of leeds in 2019": ("2019-01-01", "2020-01-01", True),
        "when does the season start in 2017": ("2017-01-01", "2018-01-01", True),
        "who hosts the today show in 2015?": ("2015-01-01", "2016-01-01", True),
        "кто тренер зенита в 2019 году": ("2019-01-01", "2020-01-01", True),
        "who is the coach in 2024": ("01-01", "2025-01-01", False),
        "Do I still work at the firm that I joined in 2020?": ("2020-01-01", "2021-01-01", False),
        "What did Mayer say in May?": ("05-01", "06-01", True),
    },
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_time_is_read(sql, kind):
    sql.execute("set timezone = 'UTC'")
    expected = {
        question: (*(day and (day if len(day) > 5 else f"2024-{day}") for day in days), is_then)
        for question, (*days, is_then) in KINDS[kind].items()
    }
    assert {question: reading(sql, question) for question in expected} == expected


def test_habits_and_lookalikes_are_not_times(sql):
    questions = [
        "What do I do on Mondays?",
        "Where did I go every Monday?",
        "What do I usually cook on Sunday?",
        "What do we do on weekends?",
        "What did I buy on Black Friday?",
        "What do I wear in winter?",
        "What happened in the last two days of the trip?",
        "Who scored in the first quarter of the game?",
        "Who drove the Audi Q3?",
        "Who led my last three years at Acme?",
        "What grew by 2000?",
        "What was written by May?",
        "What happened on March 5-3?",
        "Что я делаю по понедельникам?",
        "Куда я ходил каждую пятницу?",
        "Что сломалось в среде разработки?",
        "Что я ношу зимой?",
        "Что было в последний день отпуска?",
    ]
    assert {question: reading(sql, question) for question in questions} == dict.fromkeys(questions)


def test_parts_of_a_day_have_hours(sql):
    expected = {
        "What did I eat this morning?": ("12 00", "12 12"),
        "Что я ел сегодня утром?": ("12 00", "12 12"),
        "What did we watch last night?": ("11 17", "12 06"),
        "Что случилось сегодня ночью?": ("11 17", "12 06"),
        "Where are we eating tonight?": ("12 17", "13 06"),
        "Куда я иду сегодня вечером?": ("12 17", "13 00"),
        "What failed in the last 6 hours?": ("12 09", "12 15"),
    }
    sql.execute("set timezone = 'UTC'")
    hours = "select to_char(since, 'DD HH24') a, to_char(before, 'DD HH24') b from memdb.read_time(%s, %s)"
    assert {question: sql.execute(hours, [question, NOW]).fetchone() for question in expected} == expected


def test_days_are_those_of_the_scopes_zone_and_a_pin_keeps_its_own(plain):
    plain.remember("Dinner was risotto", valid_from="2024-03-10T19:30-07:00")
    pinned = plain.pinned()
    plain.configure(timezone="America/Los_Angeles")
    asked = {"query": "What was dinner yesterday?", "now": "2024-03-11T09:00-07:00"}
    period = plain.recall(**asked).period
    # The clocks went forward that day.
    assert (period.since, period.before) == (
        datetime(2024, 3, 10, 8, tzinfo=UTC),
        datetime(2024, 3, 11, 7, tzinfo=UTC),
    )
    assert pinned.recall(**asked).period.since == datetime(2024, 3, 10, tzinfo=UTC)
    plain.configure(timezone=None)
    assert plain.settings()["timezone"] == "UTC"


def test_read_time_takes_a_zone(sql):
    call = "select since from memdb.read_time('yesterday', '2024-06-12T23:00Z', %s)"
    assert sql.execute(call, ["Asia/Tokyo"]).fetchone()[0] == datetime(2024, 6, 11, 15, tzinfo=UTC)


@pytest.mark.parametrize("zone", ["Mars/Olympus", "UTC+3", "CET", "", 3, ["UTC"]])
def test_a_wrong_zone_is_refused(plain, zone):
    with pytest.raises(memdb.InvalidInputError, match="there is no time zone"):
        plain.configure(timezone=zone)


@pytest.mark.parametrize(
    "question",
    [
        "Where did I rent a studio in 2021?",
        "Where did I rent a studio before 2022?",
        "Where did I rent a studio from March to October 2021?",
        "Где я снимал studio в 2021 году?",
    ],
)
def test_the_last_version_that_held_within_the_period_is_visible(plain, question):
    first = plain.remember("I rent a studio in Linz", key="studio", valid_from="2021-01-01")
    last = plain.remember("I rent a studio in Graz", key="studio", valid_from="2021-04-01", valid_until="2021-09-01")
    today = plain.remember("I rent a studio in Wels", key="studio", valid_from="2023-01-01")
    result = plain.recall(question, window=3, threshold=0)
    assert [(hit.text, hit.is_current) for hit in result.hits] == [("I rent a studio in Graz", False)]
    assert [texts(passage) for passage in result.passages] == [["I rent a studio in Graz"]]
    causes = [plain.why_not(card.id, question, threshold=0).cause for card in (first, last, today)]
    assert causes == ["superseded", "returned", "not_yet_valid"]
    plain.retract(last.id)
    assert texts(plain.search(question)) == ["I rent a studio in Linz"]


def test_what_expired_is_visible_only_to_a_question_about_its_time(plain):
    plain.remember("The door code is 4711", valid_from="2024-02-01", valid_until="2024-03-01")
    expected = {
        "What was the door code this year?": 1,
        "What was the door code in Q1?": 1,
        "What is the door code this year?": 0,
        "What was the door code in April?": 0,
        "What was the door code?": 0,
    }
    assert {question: len(plain.search(question, now=NOW)) for question in expected} == expected


@pytest.mark.parametrize(
    ("function", "yes", "no"),
    [
        (
            "_asks_for_previous",
            "What was my previous phone?|Who ran my old team?|Where did I use to live?|I used to drive what?"
            "|Where did I live before I moved?|Where did I work before Acme?|What was it formerly called?"
            "|Где я жил раньше?|Какой мой прежний адрес?|Предыдущий телефон|Где я жил до переезда?|Кто мой бывший шеф?",
            "How old is Anna?|What did I do the previous week?|What was my old job in 2019?|What do I take before bed?"
            "|Which tool is used to build it?|What did I use to open the jar?|Who is my old friend?"
            "|Я по-прежнему там работаю?|Что было на прошлой неделе?|Как прошла встреча?|Кто старше?",
        ),
        (
            "_asks_for_latest",
            "When did I last see Anna?|What did I order last time?|My most recent trip|What is the latest build?"
            "|What was my last run in March?|Когда я в последний раз бегал?|Какой мой последний заказ?",
            "What did I do last week?|What is my last name?|How long did it last?|Who called last Friday?"
            "|What did I buy in the last 3 days?|Что было за последние три дня?|Где я живу?",
        ),
    ],
)
def test_questions_that_choose_a_version_by_its_order(sql, function, yes, no):
    expected = dict.fromkeys(yes.split("|"), True) | dict.fromkeys(no.split("|"), False)
    call = f"select memdb.{function}(memdb._normalize(%s))"
    assert {question: sql.execute(call, [question]).fetchone()[0] for question in expected} == expected


def test_the_newest_visible_cards_of_a_period_are_listed(plain, sql):
    ids = [plain.remember(f"note {day}", valid_from=f"2024-03-{day:02}T00:00Z").id for day in range(1, 7)]
    plain.retract(ids[3])
    call = """
        select memdb._cards_in_period(memdb._visibility_for(%s, null, null), tstzrange(%s, '2024-03-06T00:00Z'), %s)
    """
    assert sql.execute(call, [plain.name, "2024-03-02T00:00Z", 10]).fetchone()[0] == [ids[4], ids[2], ids[1]]
    assert sql.execute(call, [plain.name, None, 2]).fetchone()[0] == [ids[4], ids[2]]
