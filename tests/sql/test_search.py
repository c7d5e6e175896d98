import pytest

import memdb
from tests.support import CHANNELS, ids, texts


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        ("Мой ПАРОЛЬ в сейфе", "пароль"),
        ("Список плагинов", "плагины"),
        ("Стоит ёлка", "елка"),
        ("Стоит елка", "е\u0308лка"),
        ("Столица — Москва\u0301", "москве"),
        ("Мы deployed новые сервисы", "deploying"),
        ("Много ошибок", "ошибка"),
        ("После деплоя", "деплой"),
        ("Иван уехал", "Ивану"),
        ("returns Vec<String>", "string"),
        ("merged PR-517", "517"),
        ("Иван - директор", "Пётр - директор"),
    ],
)
def test_the_text_channel_finds_other_forms_of_a_word(plain, stored, query):
    plain.remember_many([{"text": stored}, {"text": "Нечто иное, something else"}])
    assert texts(plain.search(query, channels=["text"])) == [stored]


@pytest.mark.parametrize(
    ("stored", "decoy", "query"),
    [
        ("See src/crypto/ct_eq.rs", "We use a CT scanner with an EQ", "Where do we use ct_eq?"),
        ("Closed in #517", "What happened in #5170 and in room 517", "What happened in #517?"),
        ("Step 3/6 failed", "Step 6, then step 3, failed", "Why did step 3/6 fail?"),
        ("Written in C++", "Who knows C# and C", "Who knows C++?"),
        ("Commit 1e5abc9f00d", "Which commit broke it", "Which commit is 1e5abc9?"),
        ("To be or not to be", "Who said be", 'Who said "to be or not"?'),
        ("我喜欢喝咖啡和茶", "他住在北京", "咖啡"),
        ("Да", "Когда же", "да"),
        ("ok", "a book", "ok"),
    ],
)
def test_what_the_parser_mangles_is_found_exactly(mem, stored, decoy, query):
    mem.remember_many([{"text": stored}, {"text": decoy}])
    best = mem.search(query)[0]
    assert (best.text, best.substring_rank) == (stored, 1)


@pytest.mark.parametrize("needle", ["a_c", "50%", "a\\c", "%", "_", "\\"])
def test_like_syntax_is_literal(plain, needle):
    plain.remember_many({"text": text} for text in [f"with {needle} inside", "abc", "500", "ac"])
    assert texts(plain.search(needle, channels=["substring"])) == [f"with {needle} inside"]


@pytest.mark.parametrize("query", ["!tea & (", "tea:* <-> ''", "the of and", "\\", '"', "«", "in 1999 on 31 February"])
def test_no_query_is_a_syntax_error(plain, query):
    plain.remember("tea")
    assert texts(plain.search(query)) == (["tea"] if "tea" in query else [])


def test_only_a_sure_typo_is_evidence(plain):
    plain.remember_many([{"text": "The password is in the safe"}, {"text": "Перезагрузка сервера"}])
    frozen = plain.pinned()
    for typo, found in [
        ("my pastry", []),
        ("my pasword", ["The password is in the safe"]),
        ("перзагрузка", ["Перезагрузка сервера"]),
    ]:
        assert texts(plain.search(typo)) == found
        assert plain.recall(typo).abstained == (not found)
    assert [(hit.text, hit.coverage) for hit in plain.search("пересагрузга")] == [("Перезагрузка сервера", 0)]
    plain.remember("pasword")
    assert texts(frozen.search("my pasword")) == ["The password is in the safe"]


def test_a_rare_word_outweighs_a_common_one(plain):
    plain.remember_many([{"text": "wombat"}, *({"text": "report report"} for _ in range(9))])
    first, second = plain.search("report wombat", k=2)
    assert first.text == "wombat"
    assert first.coverage > 0.5 > second.coverage > 0
    assert first.coverage + second.coverage == pytest.approx(1)


def test_stale_and_forgotten_cards_take_no_places(mem):
    mem.remember_many({"text": f"nearest wombat {n}", "key": "busy"} for n in range(500))
    mem.forget("busy")
    for card in mem.remember_many({"text": "nearest wombat"} for _ in range(110)):
        mem.retract(card.id)
    mem.remember_many({"text": "nearest wombat", "valid_from": "2999-01-01"} for _ in range(110))
    live = mem.remember_many({"text": f"a wombat among many other words {n}"} for n in range(10))
    for channel in CHANNELS:
        assert set(mem.search("nearest wombat", channels=[channel])) ^ set(live) == set()


def test_scopes_that_look_alike_stay_apart(db):
    names = ["a_b", "a-b", "a", "A", "a ", "ab", "%"]
    cards = {name: db.scope(name).remember("same text", key="k", thread="t") for name in names}
    db.scope("a").forget("k")
    for name in names:
        for channel in CHANNELS:
            assert ids(db.scope(name).search("same text", channels=[channel])) == [cards[name].id] * (name != "a")
    assert [summary.scope for summary in db.scopes("a_")] == ["a_b"]


@pytest.mark.parametrize(
    "only",
    [
        {"kinds": ["note", "memo"]},
        {"tags": ["a", "b"]},
        {"metadata": {"team": "x"}},
        {"since": "2021-01-01", "before": "2022-01-01"},
    ],
)
def test_filters_apply_before_the_cut_and_to_neighbours(mem, only):
    mem.remember_many({"text": "wombat", "tags": ["a"], "valid_from": "2022-01-01", "thread": "t"} for _ in range(120))
    wanted = mem.remember(
        "a wombat, faintly", kind="note", tags=["a", "b"], metadata={"team": "x"}, valid_from="2021-01-01", thread="t"
    )
    for channel in CHANNELS:
        assert ids(mem.search("wombat", channels=[channel], **only)) == [wanted.id]


def test_every_kind_of_query_keeps_to_the_filters(plain):
    many_words = " ".join(f"word{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(50))
    text = f"the wombat ct_eq #517 我住在北京 東京に住む {many_words}"
    hidden = {"text": text, "kind": "secret", "tags": ["a"], "metadata": {"user": 1}}
    wanted = plain.remember_many([hidden] * 3 + [{"text": text, "tags": ["b"], "metadata": {"user": 2}}])[-1]
    queries = [
        "wombat",
        "wombta",
        '"the wombat"',
        "ct_eq",
        "#517",
        "京",
        "北京",
        "我住在哪里",
        "東京に住む",
        many_words,
    ]
    for query in queries:
        for clock in ({}, {"max_event_id": wanted.id}):
            for only in ({"kinds": [wanted.kind]}, {"tags": ["b"]}, {"metadata": {"user": 2}}):
                assert ids(plain.search(query, **only, **clock)) == [wanted.id], query
            assert plain.search(query, tags=["nobody's"], **clock) == [], query


def test_a_match_lends_to_its_visible_neighbours(plain):
    turns = ["Hello", "Hi", "Morning", "What is your favourite instrument?", "Struck out", "The cello", "Nice", "Bye"]
    cards = plain.remember_many({"text": text, "thread": "t"} for text in turns)
    plain.remember("Elsewhere", thread="u")
    plain.retract(cards[4].id)
    hits = plain.search("favourite instrument")
    assert texts(hits[:2]) == [turns[3], "The cello"]
    assert set(texts(hits[2:])) == {"Hi", "Morning", "Nice"}
    assert hits[1].coverage == 0


def test_several_scopes_merge_by_evidence(db):
    db.scope("user").remember("the wifi is slow")
    pin = db.scope("team").remember("the wifi password is otter").id
    db.scope("team").remember("wifi password")
    db.scope("stranger").remember("wifi password")
    hits = db.search_scopes(["user", "team", "user"], "wifi password", max_event_ids=[None, pin, None])
    assert texts(hits) == ["the wifi password is otter", "the wifi is slow"]


@pytest.mark.parametrize(
    "options",
    [
        {"query": " "},
        {"k": 0},
        {"k": 1001},
        {"channels": ["vectors"]},
        {"channels": []},
        {"channels": ["vector"]},
        {"top": 3},
    ],
)
def test_a_search_that_cannot_work_is_an_error(plain, options):
    with pytest.raises(memdb.InvalidInputError):
        plain.search(**{"query": "x"} | options)


def test_an_sql_caller_passes_arrays_or_vectors(sql_with_vector):
    sql = sql_with_vector
    sql.execute(
        "select memdb.remember('s', 'x', embedding => array[3, 4]) x, memdb.remember('s', 'y', embedding => '{0, -1}')"
    )
    hits = sql.execute("select text, similarity from memdb.search('s', null, embedding => '[6, 8]'::vector)").fetchall()
    assert hits == [("x", pytest.approx(1, abs=1e-3)), ("y", pytest.approx(-0.8, abs=1e-3))]


@pytest.mark.parametrize("absent", ["INV-20931", '"paper jam"', "src/main.py", "东京", "#4471", "a@example.org"])
def test_an_identifier_that_no_note_holds_counts_as_missing(mem, absent):
    mem.remember_many(
        {"text": text} for text in ["The printer is broken", "The printer is on floor two", "The lift is broken"]
    )
    whole, lacking = mem.search("printer broken")[0], mem.search(f"printer broken {absent}")[0]
    assert lacking.id == whole.id
    assert 0 < lacking.coverage <= whole.coverage
