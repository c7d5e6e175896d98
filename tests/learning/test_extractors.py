"""The local extractor and the one behind a chat endpoint. The examples are model-written."""

import json

import pytest

import memdb
from tests.support import endpoint, texts


def say(mem, *turns, **options):
    return mem.learn([("user", turn) for turn in turns], **options)


def quotes(cards):
    return [card.metadata["quote"] for card in cards]


@pytest.mark.parametrize(
    ("turns", "questions"),
    [
        (
            [
                "Any good walks? I live in Buxton. I'm allergic to sesame.",
                "We moved to Whitby last week, what is there to see?",
            ],
            {"Which town do I live in?": "Whitby", "What can't I eat?": "sesame"},
        ),
        (
            [
                "Посоветуй, где погулять. Я живу в Калуге. У меня аллергия на кунжут.",
                "Мы переехали в Рыбинск, что тут посмотреть?",
            ],
            {"В каком городе я живу?": "Рыбинск", "На что у меня аллергия?": "кунжут"},
        ),
    ],
)
def test_a_chat_becomes_a_memory_that_stays_current(real, turns, questions):
    for turn in turns:
        say(real, turn)
    assert len(real.profile()) == 2
    assert len(real.history("learned/user/home")) == 2
    for question, word in questions.items():
        top = real.recall(question).hits[0]
        assert word in top.text
        assert top.metadata["quote"] in " ".join(turns)


def test_traps_teach_nothing(plain):
    traps = [
        "If I lived in Madrid I would never cook",
        "I'm thinking of buying a Tesla one day",
        "When I was a child we lived in Hull",
        "Do you think I am allergic to cats?",
        "A man on the train said he works at Google",
        'Translate this: "I live in Berlin and I work as a baker at the station"',
        "```\n# I am allergic to nuts\n```",
        "Если бы я жил в Сочи, купался бы каждый день",
        "Подумываю купить мотоцикл",
        "В детстве мы жили в Чите",
        "Спасибо, очень помогло",
    ]
    assert texts(say(plain, *traps).facts) == []


def test_things_add_up_repeats_do_not_and_a_relative_is_not_the_user(mem):
    say(mem, "I live in Buxton", "I'm allergic to sesame", "I'm allergic to penicillin", "My sister lives in Cork")
    assert say(mem, "I am allergic to sesame.", "I live in Buxton", thread="other").facts == []
    assert quotes(mem.profile())[:3] == ["I'm allergic to sesame", "I'm allergic to penicillin", "I live in Buxton"]


def test_a_fact_ends(plain):
    say(plain, "I drive a Skoda Octavia")
    assert len(say(plain, "I sold my car and don't have one any more").ended) == 1
    assert plain.profile() == []


def test_each_speaker_has_keys_of_their_own(plain):
    facts = plain.learn([("Anna", "I live in Porto"), ("Борис", "Я живу в Туле")]).facts
    assert [fact.key for fact in facts] == ["learned/anna/home", "learned/борис/home"]


def test_a_user_adds_an_attribute_by_examples(plain):
    examples = ["My boat is moored at Hamble marina", "We keep the yacht in Poole harbour", "Our berth is in Brixham"]
    extractor = memdb.LocalExtractor({"mooring": examples})
    turns = ["The boat is moored in Falmouth", "Where is the best marina?", "We now keep the boat at Dartmouth marina"]
    assert [fact.key for fact in say(plain, *turns, extractor=extractor).facts] == ["learned/user/mooring"] * 2
    assert quotes(plain.profile()) == turns[2:]
    with pytest.raises(memdb.InvalidInputError, match="examples"):
        memdb.LocalExtractor({"mooring": []})


def reply(content):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}


def test_a_chat_model_gets_one_call_with_dates_and_known_keys(plain, monkeypatch):
    def answer(body):
        turn = json.loads(body["messages"][1]["content"])["turns"][0]
        fact = {"source": turn["id"], "quote": turn["text"], "key": "user/city", "text": turn["text"]}
        return reply(json.dumps({"facts": [fact | {"valid_from": "last Friday", "valid_until": None, "ends": False}]}))

    with endpoint(answer) as (url, requests):
        monkeypatch.setenv("MEMDB_EXTRACTOR", f"{url}#small")
        for text, day in (("I live in Porto", "2020-01-01"), ("I moved to Faro last Friday", "2026-06-17")):
            [fact] = plain.learn([{"role": "user", "content": text, "at": day}, ("assistant", text + "?")]).facts
    data = json.loads(requests[1]["messages"][1]["content"])
    assert (len(requests), requests[1]["response_format"]["type"]) == (2, "json_schema")
    assert data["known"] == [{"key": "user/city", "text": "I live in Porto"}]
    assert data["turns"][0]["date"] == "Wednesday 2026-06-17"
    assert (str(fact.valid_from.date()), fact.metadata["extractor"]) == ("2026-06-12", "small")


def test_a_reply_without_facts_is_an_error_and_leaves_the_turns_unread(plain):
    with (
        endpoint(lambda body: reply("I cannot")) as (url, _),
        pytest.raises(memdb.ModelError, match="no list of facts"),
    ):
        say(plain, "I live in Porto", extractor=memdb.ChatExtractor("small", url))
    assert len(plain.lesson().turns) == 1
