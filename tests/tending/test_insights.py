import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

import memdb
from tests.support import CHANNELS, WordEmbedder, blocked, endpoint, ids, texts, wait_until

NOTE = "the nightly backup of the billing database finished and was copied to cold storage"


def repeats(mem, *endings, **fields):
    return mem.remember_many({"text": f"{NOTE} {ending}".strip(), **fields} for ending in endings)


def insights(mem, **clocks):
    return [card for card in mem.effective(**clocks) if card.kind == "insight"]


@pytest.fixture
def goal(mem):
    goal = mem.remember("Ship billing v2", kind="goal", tags=["billing", "q3"])
    for key, text in {"schema": "Schema migrated in PR-517", "refunds": "Refunds use walrus tokens"}.items():
        mem.remember(text, key=key, tags=["billing"], importance=0.6, links=[{"to": goal, "type": "achieves"}])
    mem.remember("An aside", links=[goal])
    return goal


def test_closing_a_goal_folds_what_achieves_it_and_can_be_undone(mem, goal):
    schema, refunds = mem.get("schema"), mem.get("refunds")
    insight = mem.consolidate(goal=goal)
    assert insight.text == "Ship billing v2\nRefunds use walrus tokens\nSchema migrated in PR-517"
    assert (insight.sources, insight.importance, insight.tags) == (ids([goal, schema, refunds]), 0.8, ["billing"])
    assert [link.card for link in mem.graph(insight, types=["derived_from"])] == [goal, schema, refunds]
    assert mem.consolidate(goal=goal) == insight
    with pytest.raises(memdb.ConflictError, match="already folded"):
        mem.consolidate(goal=goal, summary="Billing shipped")

    folded = mem.status(schema)
    assert (folded.state, folded.insight_id, folded.strength) == ("consolidated", insight.id, pytest.approx(0.12))
    assert mem.status(schema, as_of=datetime.now(UTC) + timedelta(days=91)).state == "archived"
    assert mem.status(schema, max_event_id=refunds.id).state == "working"

    mem.retract(insight)
    assert (mem.status(schema).state, mem.status(schema).strength) == ("working", 0.6)
    assert mem.consolidate(goal=goal, summary="Billing shipped").text == "Billing shipped"


def test_a_source_still_answers_what_its_insight_left_out(mem, goal):
    mem.consolidate(goal=goal, summary="Billing v2 shipped, with new refunds")
    assert mem.recall("walrus tokens").hits[0].key == "refunds"


@pytest.mark.parametrize("loss", ["retract", "forget", "supersede", "erase"])
def test_losing_a_source_takes_its_words_out_of_every_insight(mem, goal, loss):
    first = mem.consolidate(goal=goal)
    mem.consolidate([first, mem.remember("A lesson")])
    refunds, before = mem.get("refunds"), mem.pinned()
    {
        "retract": lambda: mem.retract(refunds),
        "forget": lambda: mem.forget("refunds"),
        "supersede": lambda: mem.remember("Refunds are manual", key="refunds"),
        "erase": lambda: mem.erase_card(refunds),
    }[loss]()
    assert insights(mem) == []
    assert not any("walrus" in hit.text for channel in CHANNELS for hit in mem.search("walrus", channels=[channel]))
    assert mem.status(mem.get("schema")).state == "working"
    assert len(insights(before)) == (0 if loss == "erase" else 2)


def test_an_insight_ends_with_a_source_that_is_due_to(mem):
    card = mem.remember("rent is 900", key="rent")
    mem.remember("rent is 950", key="rent", valid_from="2100-01-01")
    assert mem.consolidate([card]).valid_until.year == 2100


def test_the_end_of_a_keyed_insight_brings_back_no_earlier_version(db, mem):
    engineer = mem.remember("Ivan is an engineer", key="job", valid_from="2020-01-01")
    promotion = mem.remember("Ivan was promoted", key="news")
    mem.remember("Ivan is a director", key="job", kind="insight", sources=[promotion])
    mem.forget("news")
    assert (mem.get("job"), mem.search("Ivan"), mem.get("job", as_of="2021-01-01")) == (None, [], engineer)
    assert db.verify().ok


def test_a_keyed_insight_that_never_began_supersedes_nothing(mem):
    engineer = mem.remember("Ivan is an engineer", key="job")
    promise = mem.remember("Ivan is to be promoted")
    mem.remember("Ivan is a director", key="job", kind="insight", sources=[promise], valid_from="2100-01-01")
    mem.retract(promise)
    assert mem.get("job", as_of="2101-01-01") == engineer


def test_an_expired_insight_does_not_bring_a_retracted_source_to_a_question_about_its_time(mem):
    riga = mem.remember("The office is in Riga", valid_from="2020-01-01", valid_until="2024-01-01")
    mistake = mem.remember("The office has a pool", valid_from="2020-01-01")
    mem.consolidate([riga, mistake], at="2021-01-01")
    mem.retract(mistake)
    assert ids(mem.search("the office in 2022")) == [riga.id]


def test_a_forget_that_commits_first_wins_the_race(mem, goal, url, sql):
    with psycopg.connect(url) as other:
        other.execute("select memdb.forget('acme', 'refunds')")
        with blocked(sql, lambda: mem.consolidate(goal=goal)) as extractive:
            other.commit()
            assert "walrus" not in extractive.result().text


def test_a_summary_is_refused_if_a_source_goes_while_it_is_embedded(mem, goal, url):
    class Interrupted(WordEmbedder):
        def embed_documents(self, texts):
            mem.forget("refunds")
            return super().embed_documents(texts)

    with memdb.connect(url, embedder=Interrupted()) as db, pytest.raises(memdb.ConflictError, match="does not hold"):
        db.scope("acme").consolidate(goal=goal, summary="Shipped, with walrus tokens")
    assert insights(mem) == []


def test_a_forget_that_waits_for_a_consolidation_ends_its_insight(mem, goal, url, sql):
    with psycopg.connect(url) as other:
        other.execute("select memdb.consolidate('acme', goal => %s)", [goal.id])
        with blocked(sql, lambda: mem.forget("refunds")) as forgetting:
            other.commit()
            forgetting.result()
    assert insights(mem) == []


def test_nothing_to_fold_is_an_error(mem):
    card = mem.remember("Ship it", kind="goal")
    for arguments, cause in [
        ({}, "card_ids is empty"),
        ({"goal": card}, "no card achieves"),
        ({"card_ids": [999]}, "999"),
    ]:
        with pytest.raises(memdb.MemdbError, match=cause):
            mem.consolidate(**arguments)


def test_sleep_folds_repeats_and_makes_room_for_other_answers(mem):
    cards = repeats(mem, *[""] * 6)
    other = mem.remember("the billing database backup is restored each month")
    assert other.id not in ids(mem.search("nightly billing database backup", k=3))

    head = mem.head()
    [preview] = mem.sleep(dry_run=True)
    assert (preview.card_ids, preview.summary, preview.insight_id, mem.head()) == (ids(cards), NOTE, None, head)
    [cluster] = mem.sleep()
    assert ids(mem.search("nightly billing database backup", k=2)) == [cluster.insight_id, other.id]
    assert mem.sleep() == []

    [joined] = (repeats(mem, "today"), mem.sleep())[1]
    assert (ids(insights(mem)), len(joined.card_ids)) == ([joined.insight_id], 7)


def test_sleep_leaves_alone_what_has_a_place_of_its_own(db, mem):
    for number in range(3):
        repeats(mem, "", key=f"key {number}")
        repeats(db.scope(f"scope {number}"), "")
    repeats(mem, "", "", "", thread="talk")
    repeats(mem, "", "", "", kind="goal")
    repeats(mem, "", "", "", valid_from=datetime.now(UTC) - timedelta(days=8))
    repeats(mem, "", "")
    assert mem.sleep() == db.scope("scope 0").sleep() == []
    mem.configure(sleep_window_days=9)
    assert [len(cluster.card_ids) for cluster in mem.sleep()] == [5]


def test_a_users_own_tag_sleep_is_like_any_other(mem):
    mine = mem.consolidate(mem.remember_many([{"text": "I slept badly", "tags": ["sleep"]}] * 2))
    repeats(mem, "", "", "")
    assert (len(mem.sleep()), mine.tags) == (1, ["sleep"])
    assert ids(mem.search("backup", kinds=["insight"], tags=["sleep"])) == [mine.id]


def test_sleep_respects_an_undoing_but_refolds_after_a_loss(mem):
    cards = repeats(mem, "", "", "", "walrus")
    mem.sleep()
    mem.retract(cards[-1])
    [again] = mem.sleep()
    assert again.summary == NOTE
    mem.retract(again.insight_id)
    assert mem.sleep() == []


@pytest.mark.parametrize(
    "notes",
    [
        ["The port is 8080.", "The port is 9090.", "The port is not 8080.", "The port isn't open."],
        ["Use ct_eq here.", "Use ct-eq here.", "Use --force here.", "Use force here now."],
        ["Иван пьёт кофе.", "Иван не пьёт кофе.", "Иван пьёт кофе до обеда.", "Иван пьёт кофе после обеда."],
        ["Today Anna owes Bob.", "Today Bob owes Anna.", "Move 2 to 3.", "Move 3 to 2."],
        ["Keep load > 5.", "Keep load < 5.", "Keep load >= 5."],
    ],
)
def test_a_summary_drops_repeats_and_nothing_that_differs(mem, notes):
    cards = mem.remember_many({"text": text} for text in notes * 2)
    assert mem.consolidate(cards).text.splitlines() == notes[::-1]


def test_a_summary_dates_what_changed(mem):
    cards = mem.remember_many({"text": f"The limit is {n}", "valid_from": f"202{n}-01-01"} for n in (1, 2))
    assert mem.consolidate(cards).text == "2022-01-01: The limit is 2\n2021-01-01: The limit is 1"


@pytest.mark.parametrize(("worded", "is_used"), [("Backups 7 and 8 are not lost", True), ("Backups 7 and 8", False)])
def test_a_models_summary_is_used_only_if_it_loses_nothing(mem, worded, is_used):
    repeats(mem, "7", "8", "not")
    with endpoint(lambda _: (200, {"choices": [{"message": {"content": worded}}]})) as (address, requests):
        [cluster] = mem.sleep(summarizer=memdb.ChatSummarizer("m", address))
    assert NOTE in requests[0]["messages"][1]["content"]
    assert (cluster.summary == worded) == is_used
    assert texts(insights(mem)) == [cluster.summary]


def test_a_source_forgotten_while_a_model_writes_is_in_no_insight(mem):
    cards = repeats(mem, "", "", "walrus")
    assert mem.sleep(summarizer=lambda texts: mem.retract(cards[-1]) and " ".join(texts)) == insights(mem) == []


def test_racing_sleeps_fold_once(mem, sql):
    repeats(mem, "", "", "")
    with ThreadPoolExecutor(3) as pool:
        passes = [
            pool.submit(mem.sleep),
            pool.submit(mem.sleep),
            pool.submit(sql.execute, "select memdb.sleep('acme')"),
        ]
    assert [done.exception() for done in passes] == [None] * 3
    assert len(insights(mem)) == 1


def test_background_sleep_runs_once_across_processes_and_blocks_nothing(db, mem, url, sql):
    repeats(mem, "", "", "")
    calls, release = [], threading.Event()

    def slow(texts):
        calls.append(texts)
        release.wait(60)
        return "Backups finish"

    with (
        memdb.connect(url, embedder=WordEmbedder(), sleep=slow) as one,
        memdb.connect(url, embedder=WordEmbedder(), sleep=slow) as two,
    ):
        one.scope("acme").recall("backup")
        wait_until(lambda: calls)
        two.scope("acme").remember("written meanwhile")
        wait_until(lambda: not two._background._sleeper.get()._job)
        sql.execute("update memdb.passes set started_at = now() - interval '20 minutes'")
        assert "has not finished" in str(db.preflight())
        release.set()
        wait_until(lambda: not one._background._sleeper.get()._job)
    assert (len(calls), texts(insights(mem))) == (1, ["Backups finish"])
    assert "no pass has failed" in str(db.preflight())


def test_a_failed_pass_shows_in_doctor(db, mem, url):
    repeats(mem, "", "", "")
    with memdb.connect(url, embedder=WordEmbedder(), sleep=lambda texts: 1 / 0) as sleepy:
        assert sleepy.scope("acme").recall(NOTE)
        wait_until(lambda: not sleepy._background._sleeper.get()._job)
    [check] = [check for check in db.preflight().checks if check.name == "sleep"]
    assert (check.status, "ZeroDivisionError" in check.detail) == ("warning", True)


def test_closing_in_the_middle_of_a_pass_is_no_failure(mem, url, sql, caplog, monkeypatch):
    repeats(mem, "", "", "")
    begun, release = threading.Event(), threading.Event()

    def slow(texts):
        begun.set()
        release.wait(60)
        return "Backups finish"

    async def briefly():
        async with await memdb.connect_async(url, embedder=WordEmbedder(), sleep=slow) as sleepy:
            await sleepy.scope("acme").recall("backup")
            assert await asyncio.to_thread(begun.wait, 60)
        release.set()

    for api in ("sync", "aio"):
        monkeypatch.setattr(f"memdb.client.tending.{api}.sleeper.CLOSING_SECONDS", 0.01)
    with memdb.connect(url, embedder=WordEmbedder(), sleep=slow) as sleepy:
        sleepy.scope("acme").recall("backup")
        assert begun.wait(60)
    release.set()
    wait_until(lambda: not sleepy._background._sleeper.get()._job)
    begun.clear()
    release.clear()
    asyncio.run(briefly())
    assert (sql.execute("select * from memdb.passes").fetchall(), caplog.text) == ([], "")
