"""Documents in the journal."""

import asyncio
import subprocess

import psycopg
import pytest

import memdb
from memdb.server import EmbeddedServer
from tests.documents.samples import paragraphs
from tests.support import CHANNELS, WordEmbedder, blocked

LONG = "".join(paragraphs(30))


class Watched(WordEmbedder):
    def __init__(self, meanwhile=None):
        super().__init__()
        self.seen = []
        self.meanwhile = meanwhile

    def embed_documents(self, texts):
        self.seen += texts
        if meanwhile := self.meanwhile:
            self.meanwhile = None
            meanwhile()
        return super().embed_documents(texts)


def assert_in_order(mem, text):
    """As a thread, which is what windows are cut from; and each passage is found by its own vector."""
    cards = list(mem.effective())
    assert "".join(card.text[card.metadata["lead"] :] for card in cards) == text
    assert {(card.kind, card.key.startswith(card.thread)) for card in cards} == {("passage", True)}
    found = mem.recall(cards[len(cards) // 2].text, window=5, k=1, threshold=0)
    positions = [card.metadata["position"] for card in found.passages[0]]
    assert positions == list(range(positions[0], positions[0] + min(5, len(cards))))
    for card in cards[:: len(cards) // 3 or 1]:
        hits = mem.documents.search(card.text, channels=["vector"], k=50)
        assert next(hit for hit in hits if hit == card).similarity > 0.99


def test_every_version_reads_back_and_only_changes_are_embedded(url):
    versions = {
        "2020-01-01": LONG,
        "2021-01-01": "A new opening paragraph.\n\n" + LONG,
        "2022-01-01": "A new opening paragraph.\n\n" + LONG + "A new ending with zebras.\n",
        "2023-01-01": "A new opening paragraph.\n\n" + LONG[:2000],
        "2024-01-01": LONG[:2000] + "".join(paragraphs(3, seed=1)),
    }
    with memdb.connect(url, embedder=(model := Watched())) as db:
        mem, pins, written = db.scope("acme"), {}, []
        for date, text in versions.items():
            head, model.seen = mem.head(), []
            result = mem.documents.index_text("guide", text, valid_from=date)
            assert (result.outcome, result.embedded) == ("updated" if pins else "created", len(model.seen))
            assert result.embedded <= 4 if pins else result.embedded == result.passages > 10
            assert_in_order(mem, text)
            pins[date] = mem.pinned()
            written.append(len(mem.changes(head)))

            model.seen = []
            assert mem.documents.index_text("guide", text).outcome == "unchanged"
            assert (mem.head(), model.seen) == (pins[date].max_event_id, [])
        assert written[2] <= 2  # What comes before a change stays.

        for date, text in versions.items():
            for documents, clock in ((mem.documents, {"as_of": date}), (pins[date].documents, {})):
                document = documents.read("guide", **clock)
                assert (document.text, document.is_whole, str(document.valid_from.date())) == (text, True, date)
                assert [summary.passages for summary in documents.list(**clock)] == [document.passages]
                assert len(documents.match("zebras", **clock)) == ("zebras" in text)
                assert len(documents.search("zebras", channels=["text"], **clock)) >= ("zebras" in text)
        assert mem.documents.search("zebras", channels=["text", "substring"]) == []
        with pytest.raises(memdb.NotFoundError):
            mem.documents.read("guide", as_of="2019-01-01")
        with pytest.raises(memdb.ReadOnlyError):
            pins[date].documents.index_text("guide", "text")


def test_a_document_cut_short_at_a_passage_is_whole(sql):
    for pieces in (["a ", "b ", "c"], ["a ", "b "], ["a ", "x ", "c"], ["a ", "b ", "c"]):
        sql.execute("select memdb.index_document('s', 'd', %s, valid_from => '2020-01-01')", [pieces])
        assert sql.execute("select text, is_whole from memdb.read_document('s', 'd')").fetchone() == (
            "".join(pieces),
            True,
        )
        assert [
            row.text for row in sql.execute("select text from memdb.effective('s') order by valid_from, id")
        ] == pieces


def test_a_passage_lost_by_itself_shows_and_indexing_restores_it(mem):
    mem.documents.index_text("guide", LONG)
    for lose in (lambda card: mem.forget(card.key), lambda card: mem.erase_card(card.id)):
        for place in (2, -1):
            lose(list(mem.effective())[place])
            assert not mem.documents.read("guide").is_whole
            assert mem.documents.index_text("guide", LONG).embedded == 1
            assert mem.documents.read("guide").text == LONG
    assert_in_order(mem, LONG)


def test_two_indexings_at_once_leave_one_whole_version(db, mem, sql):
    mem.documents.index_text("guide", LONG)
    first, second = "".join(paragraphs(40, seed=1)), "Opening.\n\n" + LONG
    with db.transaction() as transaction:
        transaction.scope("acme").documents.index_text("guide", first)
        assert mem.documents.read("guide").text == LONG
        # It has counted on vectors that the first is about to replace.
        waiting = blocked(sql, lambda: mem.documents.index_text("guide", second))
        future = waiting.__enter__()
    waiting.__exit__(None, None, None)
    assert future.result().embedded == future.result().passages
    assert mem.documents.read("guide").text == second
    assert_in_order(mem, second)


def test_a_failure_writes_nothing(url, mem):
    mem.documents.index_text("guide", LONG, valid_from="2020-01-01")
    head = mem.head()
    cases = [
        ({"valid_from": "2019-01-01"}, "before the last change"),
        ({"valid_from": "2999-01-01"}, "in the future"),
        ({"metadata": {"source": "x"}}, "a name that passages need"),
        ({"text": " \n"}, "no text"),
        ({"text": "a\0b"}, "NUL"),
        ({"text": LONG + " " * 100_001}, "the limit is 100000"),
        ({"source": "s" * 4097}, "the limit is 4096"),
    ]
    for arguments, cause in cases:
        with pytest.raises(memdb.InvalidInputError, match=cause):
            mem.documents.index_text(**{"source": "guide", "text": "Other words."} | arguments)
    with memdb.connect(url, embedder=Watched(lambda: 1 / 0)) as db, pytest.raises(memdb.ModelError):
        db.scope("acme").documents.index_text("guide", "Other words.")
    assert mem.head() == head


def test_sql_callers_pass_their_own_pieces_and_vectors(sql):
    call = "select memdb.index_document('s', 'd', {})"
    sql.execute(call.format("array['north ', 'east'], embeddings => array[0, 1, 1, 0]"))
    sql.execute(call.format("array['west ', 'north ', 'east'], embeddings => array[-1, 0], embedded => '{1}'"))
    nearest = "select text from memdb.search('s', '', embedding => %s::real[]) order by similarity desc limit 1"
    assert [sql.execute(nearest, [v]).fetchone().text for v in ([-1, 0], [0, 1], [1, 0])] == ["west ", "north ", "east"]
    cases = {
        "'{}'": "MD001",
        "null": "MD001",
        "array['a', null]": "MD001",
        "array['a'], leads => array['', '']": "MD001",
        "array['a', 'b'], embeddings => array[1, 2, 3]": "MD005",
        "array['a'], embeddings => array[1, 2], embedded => '{2}'": "MD005",
        "array['a'], embeddings => array[1, 2], embedded => '{}'": "MD005",
        "array['a'], embedder => 'words'": "MD003",
    }
    for arguments, state in cases.items():
        with pytest.raises(psycopg.Error) as caught:
            sql.execute(call.format(arguments))
        assert caught.value.sqlstate == state, arguments


def test_passages_written_without_a_model_get_vectors(plain, mem):
    assert plain.documents.index_text("guide", LONG).embedded == 0
    result = mem.documents.index_text("guide", LONG)
    assert (result.outcome, result.embedded) == ("unchanged", result.passages)
    assert_in_order(mem, LONG)


def test_names_and_scopes_stay_apart(db, mem):
    names = ["a", "a#1", "a_%", "ab", "я" * 251, "я" * 252, "я" * 4000 + "1", "я" * 4000 + "2"]
    for number, name in enumerate(names):
        mem.documents.index_text(name, f"note {number}", tags=["docs"], metadata={"n": number})
    mem.remember("note on a", thread="doc:a")
    mem.remember("note on b", thread="doc:b", kind="passage")
    db.scope("other").documents.index_text("a", "note of another")

    assert [document.source for document in mem.documents.list()] == names
    assert [document.source for document in mem.documents.list("a_")] == ["a_%"]
    for number, name in enumerate(names):
        assert mem.documents.read(name).text == f"note {number}"
        assert [(hit.metadata["n"], hit.tags) for hit in mem.documents.search("note", source=name)] == [
            (number, ["docs"])
        ]
    assert [line.source for line in mem.documents.match("note")] == names


def test_delete_keeps_the_past_and_erase_leaves_no_word(mem, url):
    name = "zqxwombat" * 40
    mem.documents.index_text(name, f"# Zqxwombat\n\n{LONG} zqxwombat")
    mem.documents.index_text(name, "# Zqxwombat\n\nShort.")
    mem.documents.index_text("kept", "Other words.")
    before = mem.pinned()

    assert mem.documents.delete(name, reason="zqxwombat") == 1
    assert [document.source for document in mem.documents.list()] == ["kept"]
    for channel in CHANNELS:
        assert {hit.text for hit in mem.search("zqxwombat", channels=[channel])} <= {"Other words."}
    for call in (mem.documents.read, mem.documents.delete, lambda name: mem.documents.match("a", source=name)):
        with pytest.raises(memdb.NotFoundError):
            call(name)
    assert before.documents.read(name).text == "# Zqxwombat\n\nShort."

    assert mem.documents.erase(name) > 10
    dump = subprocess.check_output([EmbeddedServer().program("pg_dump"), "--data-only", url], encoding="utf-8")
    assert "zqxwombat" not in dump.lower()
    assert [document.source for document in before.documents.list()] == ["kept"]
    assert mem.documents.index_text(name, "Anew.").outcome == "created"
    assert mem.documents.read(name).text == "Anew."
    with pytest.raises(memdb.NotFoundError):
        mem.documents.erase("never there")


def test_match_is_by_line_and_counts_an_overlap_once(mem):
    lines = [f"Line {n} of the ЖУРНАЛ, with a path C:\\bin." for n in range(1, 101)]
    mem.documents.index_text("log", "\n".join(lines) + "\n")
    mem.documents.index_text("more", "Line 7")

    def match(pattern, **options):
        return [(line.source, line.line, line.text) for line in mem.documents.match(pattern, **options)]

    everything = [("log", n, line) for n, line in enumerate(lines, 1)]
    assert match("^Line", source="log") == match("журнал", ignore_case=True) == match(r"\\bin") == everything
    assert match(r"\b7\b") == [everything[6], ("more", 1, "Line 7")]
    assert match("Line", max_matches=100) == everything
    assert match("журнал") == match("^$") == match(r"bin\.\sLine") == []
    for hit in mem.documents.search("Line", source="log"):
        assert hit.text[hit.metadata["lead"] :].startswith(f"Line {hit.metadata['line']} ")
    for pattern, options in (("(", {}), ("", {}), ("a", {"timeout": 0}), ("a", {"max_matches": 0})):
        with pytest.raises(memdb.InvalidInputError):
            match(pattern, **options)


def test_a_catastrophic_pattern_is_stopped_and_the_callers_transaction_goes_on(sql):
    sql.execute("set statement_timeout = '7min'")
    with sql.transaction():
        documents = memdb.connect(sql, embedder=None).scope("acme").documents
        documents.index_text("trap", "a" * 900 + "b" + "a" * 901 + "c")
        with pytest.raises(memdb.InvalidInputError, match=r"took over 0\.2 seconds"):
            documents.match(r"^(a*)(a*)(a*)(a*)(a*)b\5\4\3\2\1c", timeout=0.2)
        assert documents.match("^(a+)+$", timeout=60) == []
        assert sql.execute("show statement_timeout").fetchone()[0] == "7min"


def test_async(url, tmp_path):
    (tmp_path / "a.md").write_text("# Leave\n\nAsk two weeks ahead.\n")

    async def main():
        async with memdb.connect_async(url, embedder=WordEmbedder()) as db:
            documents = db.scope("acme").documents
            [indexed] = await documents.index(tmp_path)
            assert (await documents.search("weeks"))[0].metadata["heading"] == "Leave"
            assert (await documents.match("weeks"))[0].line == 3
            assert await documents.delete(indexed.source) == 1
            assert await documents.list() == []

    asyncio.run(main())


def test_sleep_leaves_passages_alone_and_an_insight_goes_with_its_document(mem):
    for name in "abc":
        mem.documents.index_text(name, "The zqxwombat build fails on the flaky upload test")
    assert mem.sleep() == []
    for end in (mem.documents.delete, mem.documents.erase, lambda name: mem.documents.index_text(name, "Anew.")):
        mem.documents.index_text("d", "The secret is zqxsecret")
        [passage] = mem.documents.search("secret", source="d")
        insight = mem.consolidate([passage, mem.remember("A note")])
        assert "zqxsecret" in insight.text
        end("d")
        assert not any("zqxsecret" in card.text for card in mem.effective())


def imitations(source, position):
    """Cards that each differ from a passage in one way."""
    metadata = {"source": source, "position": position, "lead": 0, "line": 1, "digest": "0"}
    passage = {"text": "imitation", "kind": "passage", "thread": f"doc:{source}", "key": f"doc:{source}#{position}"}
    odd = [None, True, [1], {"a": 1}]
    wrong = {
        "source": [*odd, 7, "", "other", "s" * 5000],
        "position": [*odd, "x", str(position), 0, -1, 1.5, 10**30],
        "lead": [*odd, "x", "0", -1, 0.5, 10**30],
        "line": [*odd, "x"],
        "digest": [*odd, 7],
        "heading": [*odd, 7],
    }
    for fields in ({"kind": "fact"}, {"thread": None}, {"thread": "doc:"}, {"key": None}, {"metadata": {}}):
        yield passage | {"metadata": metadata} | fields
    for name, values in wrong.items():
        for value in values:
            key = {"key": f"doc:{source}#{value}"} if name == "position" else {}
            yield passage | {"metadata": metadata | {name: value}} | key


def test_cards_that_only_look_like_passages_are_no_part_of_a_document(mem):
    documents = mem.documents
    documents.index_text("guide", "A real line.", valid_from="2020-01-01")
    for card in (*imitations("guide", 2), *imitations("ghost", 1)):
        mem.remember(**card)
        assert [(found.source, found.passages) for found in documents.list()] == [("guide", 1)], card
        assert [line.text for line in documents.match(".")] == ["A real line."], card
    assert documents.read("guide").is_whole
    for call in (documents.read, documents.delete, documents.erase):
        with pytest.raises(memdb.NotFoundError):
            call("ghost")

    mine = [card for card in mem.effective() if card.text == "imitation"]
    assert documents.index_text("guide", "A real line.").outcome == "unchanged"
    assert documents.index_text("guide", "Another line.", valid_from="2021-01-01").outcome == "updated"
    assert (documents.delete("guide"), documents.erase("guide")) == (1, 2)
    assert list(mem.effective()) == mine
    assert documents.index_text("ghost", "Real at last.").outcome == "created"
    assert documents.read("ghost").text == "Real at last."


def test_a_card_written_over_a_passage_brings_back_no_text_that_has_left_the_document(mem):
    for shorten in (lambda: mem.documents.index_text("guide", "Short."), lambda: mem.documents.delete("guide")):
        mem.documents.index_text("guide", LONG)
        mine = mem.remember("My own words", key="doc:guide#3")
        assert not mem.documents.read("guide").is_whole
        shorten()
        mem.retract(mine)
        assert mem.get("doc:guide#3") is None


def test_a_passage_copied_without_those_before_it_can_be_erased(db, mem):
    mem.documents.index_text("guide", LONG)
    card, other = mem.get("doc:guide#3"), db.scope("other")
    other.remember(card.text, key=card.key, kind=card.kind, thread=card.thread, metadata=card.metadata)
    assert not other.documents.read("guide").is_whole
    assert (other.documents.erase("guide"), other.documents.list()) == (1, [])
