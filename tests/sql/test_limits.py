import json

import psycopg
import pytest

import memdb
from tests.support import WordEmbedder, ids


def nested(depth):
    return json.loads("[" * depth + "0" + "]" * depth)


def widest(length):
    """Four bytes a character, and nothing for an index to compress."""
    return "".join(chr(0x20000 + n * 7919 % 40000) for n in range(length))


def test_a_card_at_every_limit_is_stored_and_found(db):
    mem = db.scope(widest(256))
    words = " ".join(f"w{n}" for n in range(20000))[: 100_000 - 3001]
    card = mem.remember(
        f"{words} {'я' * 3000}",
        key=widest(1024),
        kind=widest(256),
        thread=widest(256),
        idempotency_key=widest(1024),
        tags=[widest(256)] * 1000,
        value=nested(100),
        metadata={"m": "x" * 999_000},
    )
    assert ids(mem.search("w7 " * 3333, k=1000, tags=card.tags)) == [card.id]
    assert mem.get(card.key).value == nested(100)


def test_past_a_limit_the_error_names_it(db, mem):
    card = mem.remember("note")
    for call, cause in [
        (lambda: mem.remember("x" * 100_001), "text has 100001 characters, and the limit is 100000"),
        (lambda: db.scope("s" * 257).remember("x"), "scope has 257 .* 256"),
        (lambda: mem.remember("x", key="k" * 1025), "key has 1025 .* 1024"),
        (lambda: mem.remember("x", kind="k" * 257), "kind has 257 .* 256"),
        (lambda: mem.remember("x", thread="t" * 257), "thread has 257 .* 256"),
        (lambda: mem.remember("x", idempotency_key="i" * 1025), "idempotency_key has 1025 .* 1024"),
        (lambda: mem.remember("x", tags=["t"] * 1001), "tags has 1001 .* 1000"),
        (lambda: mem.remember("x", tags=["t" * 257]), "one of tags has 257 .* 256"),
        (lambda: mem.remember("x", sources=[card] * 1001), "sources has 1001 .* 1000"),
        (lambda: mem.remember("x", links=[card] * 1001), "links has 1001 .* 1000"),
        (lambda: mem.remember("x", metadata={"m": "x" * 1_000_000}), "metadata has .* 1000000"),
        (lambda: mem.remember("x", value="x" * 10_000_000), "value has .* 10000000"),
        (lambda: mem.remember("x", value=nested(101)), "value is nested too deeply, .* 100"),
        (lambda: mem.remember("x", metadata={"m": nested(100)}), "metadata is nested too deeply"),
        (lambda: mem.retract(card, reason="r" * 10_001), "reason has 10001 .* 10000"),
        (lambda: mem.search("q" * 10_001), "query has 10001 .* 10000"),
        (lambda: mem.search("q", k=1001), "k is 1001"),
        (lambda: mem.search("q", kinds=["k"] * 1001), "kinds has 1001 .* 1000"),
        (lambda: mem.recall("note", window=102), "size is 102"),
        (lambda: mem.graph(card, depth=11), "depth is 11"),
        (lambda: mem.changes(max_events=-1), "max_events is -1"),
        (lambda: db.search_scopes(["s"] * 1001, "q"), "scopes has 1001 .* 1000"),
    ]:
        with pytest.raises(memdb.InvalidInputError, match=cause):
            call()
    assert mem.head() == card.id


def test_no_model_runs_on_a_text_past_its_limit(url):
    class Idle(WordEmbedder):
        def embed_query(self, text):
            pytest.fail("the model ran")

    with memdb.connect(url, embedder=Idle()) as db:
        for call in (db.scope("acme").remember, db.scope("acme").recall, db.scope("acme").valence):
            with pytest.raises(memdb.InvalidInputError, match="the limit is"):
                call("word " * 200_000)


def test_odd_cards_are_refused_whole(mem, sql):
    for card, cause in [
        ({"text": "a\x00b"}, "text holds a NUL"),
        ({"text": "x", "metadata": {"a\x00": 1}}, "metadata holds a NUL"),
        ({"text": "a\ud800"}, "text holds a lone surrogate"),
        ({"text": "x", "tags": ["\udfff"]}, "tags holds a lone surrogate"),
        ({"text": " \n"}, "text is empty"),
        ({"text": "x", "valid_from": "2021-01-01", "valid_until": "2020-01-01"}, "valid_until .* is before valid_from"),
    ]:
        with pytest.raises(memdb.InvalidInputError, match=rf"cards\[1\]: {cause}"):
            mem.remember_many([{"text": "fine"}, card])
    with pytest.raises(psycopg.DataError):
        sql.execute(r"""select memdb.remember('acme', 'x', value => '"\u0000"')""")
    assert mem.head() == 0


def test_a_querys_signs_and_stop_words_are_only_text(plain):
    notes = ["to be or not to be", "100% of a_b", r"C:\temp", "cats & !dogs | (birds:*)", "plain cats", "axb 1000"]
    plain.remember_many({"text": note} for note in notes)
    for query, found in {
        "to be or not": notes[:1],
        "и не": [],
        "%": notes[1:2],
        "_": notes[1:2],
        "\\": notes[2:3],
        "cats & !dogs": notes[3:5],
        "':* <-> (": [],
    }.items():
        assert [hit.text for hit in plain.search(query)] == found, query


@pytest.mark.parametrize("call", ["search('acme'", "search_scopes(array['acme']"])
def test_search_takes_options_as_json_and_names_one_that_it_does_not_know(plain, sql, call):
    plain.remember_many({"text": f"tea {n}"} for n in range(3))
    search = f"select id from memdb.{call}, 'tea', k => 1, options => %s)"
    assert sql.execute(search, ['{"k": 2}']).rowcount == 2
    for options, cause in [('{"kk": 2}', "search has no option 'kk'"), ("[1]", "options must be a JSON object")]:
        with pytest.raises(psycopg.Error, match=cause) as caught:
            sql.execute(search, [options])
        assert caught.value.sqlstate == "MD001"


def test_a_long_query_finds_by_its_rarest_words_and_abstains_if_most_are_unknown(plain):
    common = " ".join(f"usual{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(80))
    plain.remember_many({"text": f"{common} number {n}"} for n in range(30))
    rare = plain.remember("The zeppelin is moored in Leeds")
    assert rare in plain.search(f"{common} zeppelin moored Leeds", k=31)
    unknown = " ".join(f"other{chr(97 + n // 26)}{chr(97 + n % 26)}q" for n in range(400))
    assert plain.recall(f"{unknown} zeppelin").abstained


def test_a_long_chinese_query_finds_the_card_that_it_quotes(plain):
    texts = ["".join(chr(0x4E00 + (n * 37 + place * 11) % 3000) for place in range(40)) for n in range(20)]
    cards = plain.remember_many({"text": text} for text in texts)
    noise = "".join(chr(0x6000 + n * 7 % 2000) for n in range(300))
    assert plain.search(f"{noise}，{texts[7]}")[0] == cards[7]
