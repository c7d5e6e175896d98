"""A word of a question counts in every form that it is written in, and another word or person does not.

The examples are model-written. Each kind shares one store, with a scope for each case.
"""

import pytest

import memdb
from tests.support import texts

SAME = {
    "irregular forms": [
        ("I paid the plumber", "pay plumber"),
        ("We go to Riga", "went Riga"),
        ("She bought two knives", "buy knife"),
        ("The children slept", "child sleeping"),
        ("He flew and wrote", "flying writes"),
        ("Он шёл домой", "идти домой"),
        ("Дети спят", "ребёнок"),
        ("Гулял с детьми", "ребёнка"),
        ("Пришли люди", "человек придёт"),
        ("Она жила в Туле", "живёт в Туле"),
        ("Звонил друзьям", "друг"),
    ],
    "accents": [
        ("José handles customs", "What does Jose handle?"),
        ("Jose handles customs", "What does José handle?"),
        ("Søren moved to Łódź", "Has Soren moved to Lodz?"),
        ("The Straße café", "strasse cafe"),
        ("Новый бои\u0306", "бой"),
    ],
    "digits": [
        ("Call the vet on (555) 010-4477", "Who is 5550104477?"),
        ("Call the vet on 5550104477", "Who is (555) 010-4477?"),
        ("Call the vet on +1 555 010 4477", "Who is 555.010.4477?"),
        ("Call the vet on (555) 010-4477", "Who is 010-4477?"),
        ("Врач: +7 916 123-45-67", "Чей 89161234567?"),
        ("Врач: 8 (916) 1234567", "Чей +7 916 123-45-67?"),
        ("Rent is 1,200", "rent 1200"),
        ("Rent is 1200", "rent 1,200"),
        ("Аренда 1\u00a0200 000", "аренда 1,200,000"),
        ("Room 5 has 200 seats", "room 5 200 seats"),
    ],
    "nicknames": [
        ("William Hart leads design", "What does Bill Hart lead?"),
        ("William Hart leads design", "Bill Hart leads what?"),
        ("Bill Hart leads design", "What does William Hart lead?"),
        ("Liz leads design", "what does elizabeth lead"),
        ("Александр водит трамвай", "Что водит Саша?"),
        ("Звонил Диме", "Кто звонил Дмитрию?"),
        ("Подарок для Екатерины", "подарок кате"),
    ],
    "cases": [
        ("Лев работает врачом", "Какая работа у Льва?"),
        ("Звонил Льву", "Кому звонил Лев?"),
        ("Павел уехал", "Что с Павлом?"),
        ("Любовь уехала", "Что у Любови?"),
        ("Илья уехал", "Что с Ильёй?"),
        ("Елена уехала", "Что у Елены?"),
        ("Жуков уехал", "Что с Жуковым?"),
        ("Звонил Кузнецову", "Где Кузнецов?"),
        ("Петров уехал", "Что у Петрова?"),
        ("Вяземский уехал", "Что у Вяземского?"),
    ],
    "typos": [
        ("Katherine manages Oslo", "What does Kathrine manage?"),
        ("Kathrine manages Oslo", "What does Katherine manage?"),
        ("John manages Oslo", "What does Jhon manage?"),
        ("The restaurant is booked", "restuarant"),
        ("Перезагрузка сервера", "перзагрузка сервера"),
        ("Владимир уехал", "Куда уехал Влодимир?"),
    ],
    "alphabets": [
        ("Наш бухгалтер — Yuri Zhukov", "Кто такой Юрий Жуков?"),
        ("Наш бухгалтер — Yuri Zhukov", "Что у Юрия Жукова?"),
        ("Наш бухгалтер — Юрий Жуков", "Who is Yuri Zhukov?"),
        ("Звонил Ксении Щербаковой", "Who is Ksenia Shcherbakova?"),
        ("Sergey Khokhlov left", "где сергей хохлов"),
        ("Ольга Цветкова уехала", "Where is Olga Tsvetkova?"),
        ("Александр уехал", "Where is Sasha?"),
    ],
    "layouts": [
        ("Пароль от роутера лежит в сейфе", "gfhjkm jn hjenthf"),
        ("Бюджет на ёлку хранит Жора", ",.l;tn yf `kre"),
        ("Хлеб в буфете", "Ult [kt,?"),
        ("The router password is in the safe", "кщгеук зфыыцщкв"),
    ],
    "asides": [
        ("The server is in Oslo", "Do you remember what happened to the server?"),
        ("The server is in Oslo", "What did I say about the current server?"),
        ("Сервер в Туле", "Что случилось с сервером раньше?"),
        ("Анна в Туле", "Что делала Анна?"),
    ],
}


@pytest.fixture
def store(url):
    with memdb.connect(url, embedder=None) as db:
        yield db


def coverage(store, stored, question):
    scope = store.scope(f"{stored} {question}")
    scope.remember_many([{"text": stored}, {"text": "Нечто иное, something else"}])
    return next((hit.coverage for hit in scope.search(question) if hit.text == stored), 0)


@pytest.mark.parametrize("kind", SAME)
def test_another_form_is_held(store, kind):
    assert [(*case, held) for case in SAME[kind] if (held := coverage(store, *case)) < 0.79] == []


def test_another_word_or_person_is_not(store):
    cases = [
        ("Mario left", "Where is Maria?"),
        ("Hanna left", "Where is Anna?"),
        ("Hannah left", "Where is Anna?"),
        ("Roberta left", "Where is Robert?"),
        ("Robert left", "Where is Bill?"),
        ("Francesca left", "Where is Francesco?"),
        ("Kristin left", "Where is Kristen?"),
        ("Jensen left", "Where is Jansen?"),
        ("I paid the gas bill", "Where is William?"),
        ("Пётр уехал", "Где Иван?"),
        ("Пётр уехал", "Где Петров?"),
        ("Иван уехал", "Что у Иванова?"),
        ("Ольга уехала", "Где Олег?"),
        ("Марина уехала", "Где Мария?"),
        ("Olga left", "Где Олег?"),
        ("Я съел яблоко и ел суп", "Что у Лены?"),
        ("The house is old", "my horse"),
        ("A dessert", "the desert"),
        ("Call 5550104478", "Who is 5550104477?"),
        ("I won't", "win"),
    ]
    assert [(*case, held) for case in cases if (held := coverage(store, *case)) > 0] == []


@pytest.mark.parametrize(
    "cases",
    [
        {
            "where does dana pearce work": {"dana", "pearce"},
            "Dana works where?": {"dana"},
            "where does dana live": {"dana"},
            "where does dana kayak": {"dana"},
            "does dana like coffee": {"dana"},
            "what is dana's timezone": {"dana"},
            "Mark the bill as paid in may": set(),
        },
        {
            "где работает олег смирнов": {"олег", "смирнов"},
            "какая у анны машина": {"анны"},
            "любит ли ира борщ": {"ира"},
            "почему нет света и надежды": set(),
        },
    ],
)
def test_a_name_needs_no_capital(sql, cases):
    names = "select name from unnest(memdb._query_parts(%s, null, false)) where role = 'name'"
    assert {question: {row.name for row in sql.execute(names, [question])} for question in cases} == cases


def test_short_i_is_not_an_accent(sql):
    assert (
        sql.execute("select memdb._normalize('Йод, ёж, Zoë, 한글, が') as text").fetchone().text
        == "йод, еж, zoe, 한글, が"
    )


def test_the_card_with_all_the_words_comes_first(plain):
    cards = ["I paid the plumber 120", "The plumber will come again on Friday", "I pay rent on the first"]
    plain.remember_many({"text": text} for text in cards)
    assert plain.search("How much did I pay the plumber?", channels=["text"])[0].text == cards[0]


def test_a_nickname_counts_though_the_scope_has_the_word(plain):
    plain.remember_many({"text": text} for text in ["William Hart leads design", "The bill came", "Bill Ames sells"])
    assert plain.recall("What does Bill Hart lead?").hits[0].text == "William Hart leads design"


def test_another_surname_in_lower_case_is_refused(plain):
    plain.remember("Dana Whitlock works at the harbour office")
    assert plain.recall("where does dana pearce work").abstained
    assert not plain.recall("where does dana whitlock work").abstained


def test_later_words_do_not_change_a_pinned_answer(plain):
    plain.remember_many({"text": text} for text in ["Katherine left", "Пароль в сейфе", "Rent 1 or 200"])
    frozen = plain.pinned()
    questions = ["Where is Kathrine?", "gfhjkm", "rent 1,200", "Где Катерина?"]
    before = [[(hit.id, hit.score, hit.coverage) for hit in frozen.search(question)] for question in questions]
    plain.remember("Kathrine gfhjkm 1200 Katerina")
    assert [[(hit.id, hit.score, hit.coverage) for hit in frozen.search(question)] for question in questions] == before
    assert all(before[:3])


def test_the_words_of_a_key_are_held_until_it_is_erased(plain, sql):
    plain.remember("We switched to Bun", key="learned/tooling/packageManager")
    plain.remember("Синий", key="любимый_цвет")
    plain.remember("Tea", key="3f2b8c1e-face-4bad-beef-0a1b2c3d4e5f")
    plain.documents.index_text("handbook.md", "Coffee")
    assert [(hit.text, hit.coverage) for hit in plain.search("Which package manager?")] == [
        ("We switched to Bun", pytest.approx(1))
    ]
    assert texts(plain.search("Какой любимый цвет?")) == ["Синий"]
    assert texts(plain.search("learned face beef doc", channels=["text"])) == []
    assert sql.execute("select * from memdb.verify('acme')").fetchall() == []
    sql.execute("select memdb.erase_key('acme', 'learned/tooling/packageManager')")
    assert sql.execute("select term from memdb.postings where term in ('tool', 'packag', 'manag')").fetchall() == []
    assert sql.execute("select * from memdb.verify('acme')").fetchall() == []


def test_irregular_forms_share_one_term(sql):
    words = """
        arise arose; awake awoke; become became; choose chosen; fly flown; forbid forbade; forgive forgave; go goes
        gone; freeze froze; leave left; oversee oversaw; overcome overcame; rewrite rewrote; undergo underwent
        undergone; person people; mouse mice; goose geese; wife wives; shelf shelves; index indices; matrix matrices;
        crisis crises; analysis analyses; diagnosis diagnoses; criterion criteria; half halves; thief thieves; loaf
        loaves; идти иду идёт идём идут идёшь шёл шла шли; пойти пойду пойдёт пойдут пошёл пошла; прийти приду придёт
        пришёл пришли; уйти уйду уйдёт ушёл ушла; найти найду найдёт нашёл нашла; перейти перейдёт перешёл перешла;
        выйти выйдет вышел вышла; жить живу живёт живём живут жил жила; взять взял взяла возьму возьмёт; ребёнок
        ребёнку дети детей детям детьми детях; человек человека люди людей людям людьми; друг друга друзья друзей
        друзьями; мать матери; дочь дочери дочерью; сын сыновья сыновей; день дня дни дней днями; пёс пса псу; сон сна
        сны
    """
    terms = "select array(select distinct unnest(memdb._term_array(memdb._normalize(%s)))) as terms"
    assert [found for forms in words.split(";") if len(found := sql.execute(terms, [forms]).fetchone().terms) > 1] == []


def test_a_word_that_starts_alike_counts_half_though_it_is_also_a_respelling(plain):
    plain.remember("Good to hear")
    assert plain.search("heart")[0].coverage == 0.5
