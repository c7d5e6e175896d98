import inspect
import json

import memdb
from memdb.cli.output import to_json
from memdb.client.aio.documents import AsyncDocuments
from memdb.client.searching.options import SearchOptions
from memdb.web import recent
from memdb.web.bodies import body_of
from memdb.web.limits import Limits
from memdb.web.verbs import LEVELS
from tests.support import wait_until


def test_every_verb_is_served_or_left_out_on_purpose():
    verbs = {
        prefix + name
        for prefix, owner in (("", memdb.AsyncScope), ("documents.", AsyncDocuments))
        for name, _ in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_")
    }
    assert verbs - LEVELS.keys() == {"pinned", "sift", "documents.index"}


def test_arguments_follow_the_python_verbs_less_functions_and_models():
    def arguments(verb):
        return body_of("Body", verb, Limits()).model_fields.keys() - {"scope"}

    scope = memdb.AsyncScope
    assert arguments(scope.remember) == inspect.signature(scope.remember).parameters.keys() - {"self"}
    assert arguments(scope.recall) == {
        "query",
        "threshold",
        "window",
        "links",
        "rerank",
        *SearchOptions.__annotations__,
    }
    assert arguments(scope.learn) == {"messages", "thread", "speakers", "again"}
    assert arguments(scope.sleep) == {"dry_run", "at"}


def test_replies_are_what_the_commands_print(api, mem):
    scope = "a/b?c#d %00 Иван"
    assert api.call("remember", scope=scope, text="x", key="../k")["scope"] == scope
    old = api.call("remember", text="Ivan is an engineer", key="job", valid_from="2019-03-01")
    new = api.call("remember", text="Ivan is a director", key="job", valid_from="2024-06-01")
    assert (new["outcome"], new["superseded"]["id"]) == ("superseded", old["id"])
    assert api.call("history", key="job") == json.loads(to_json(mem.history("job")))
    assert api.call("list_keys") == json.loads(to_json(mem.list_keys()))

    then = api.call("recall", query="Ivan engineer", as_of="2020-01-01")
    assert (then["abstained"], then["is_unsure"], then["hits"][0]["id"]) == (False, False, old["id"])
    refused = api.call("recall", query="Ivan on Mars", threshold=2)
    assert (refused["abstained"], refused["reason"], refused["hits"]) == (True, "weak_evidence", [])
    assert [hit["id"] for hit in refused["candidates"]] == [new["id"]]

    assert api.call("retract", card_id=new["id"])["current"]["id"] == old["id"]
    assert api.call("forget", key="job")["ended"]["id"] == old["id"]
    assert api.call("get", key="job") is None
    assert api.call("erase_cards", card_ids=[card["id"] for card in api.call("find_text", text="ivan")]) == {
        "erased": 2
    }
    assert api.call("configure", settings={"timezone": "Europe/Lisbon"})["timezone"] == "Europe/Lisbon"

    lesson = api.call("lesson", messages=[{"role": "user", "content": "I cycle to work"}])
    assert "I cycle to work" in lesson["prompt"]
    turn = lesson["turns"][0]["id"]
    fact = {"source": turn, "quote": "I cycle to work", "key": "user/commute", "text": "The user cycles"}
    assert api.call("submit", turns=[turn], facts=[fact])["facts"][0]["key"] == "learned/user/commute"
    assert "The user cycles" in api.call("context", text="hello")

    assert api.call("documents/index_text", source="guide", text="# Tea\n\nSteep it.")["outcome"] == "created"
    assert "Steep it." in api.call("documents/read", source="guide")["text"]


def test_bad_requests_get_one_shape_of_error_and_write_nothing(api, mem, tmp_path):
    card = mem.remember("tea", key="k", idempotency_key="once")
    (tmp_path / "note.txt").write_text("private")
    invalid = (400, "invalid_input")
    assert api.refusal("remember", text="x", tagz=["a"]) == invalid
    assert api.refusal("remember", text="x", find_similar="false") == invalid
    assert api.refusal("remember", text="x", valid_from="someday") == invalid
    assert api.refusal("remember", text="\x00") == invalid
    assert api.refusal("remember", scope="", text="x") == invalid
    assert api.refusal("remember_many", cards=[{"text": "fine"}, {"text": ""}]) == invalid
    assert api.refusal("remember_many", cards=[{"text": "x"}] * 1001) == invalid
    assert api.refusal("learn", messages=[{"role": "user", "content": "hi"}], extractor="local") == invalid
    assert api.refusal("remember", text="x", key="k", expected_id=0) == (409, "conflict")
    assert api.refusal("remember", text="x", idempotency_key="once") == (409, "idempotency")
    assert api.refusal("retract", card_id=99) == (404, "not_found")
    assert api.refusal("documents/read", source=str(tmp_path / "note.txt")) == (404, "not_found")
    assert api.refusal("documents/index", source=str(tmp_path / "note.txt")) == (404, "no_route")

    start = b'{"scope": "acme", "text": '
    for body in (b"", b"{", b"[]", b"\xff", b"[" * 100_000, start + b'"\\ud800"}', start + b'"x", "value": NaN}'):
        reply = api.post("/v1/remember", content=body, headers={"Content-Type": "application/json"})
        assert (reply.status_code, reply.json()["error"]["code"]) == invalid, body[:50]
    assert api.post("/v1/remember", content=start + b'"x"}').json()["error"]["code"] == "not_json"
    assert api.get("/v1/remember").json()["error"]["code"] == "wrong_method"
    assert mem.head() == card.id


def test_recent_queries_are_few_and_go_with_any_erasure(start, mem, monkeypatch):
    monkeypatch.setattr(recent, "QUERIES_OF_A_SCOPE", 2)
    api = start()
    tea, coffee = mem.remember_many([{"text": "tea"}, {"text": "coffee"}])
    api.call("recall", scope="other", query="theirs")
    replies = [api.call("recall", query=query) for query in ("one", "two", "tea")]
    listed = api.call("recent_queries")
    assert [(entry["query"], entry["result"]) for entry in listed] == [("tea", replies[2]), ("two", replies[1])]

    api.call("erase_card", card_id=tea.id)
    assert api.call("recent_queries") == []
    api.call("search", query="coffee")
    assert len(api.call("recent_queries")) == 1
    mem.erase_card(coffee)  # by another client
    assert api.call("recent_queries") == []
    assert len(api.call("recent_queries", scope="other")) == 1


def test_an_erasure_empties_the_servers_memory_though_nobody_looks(start, mem, monkeypatch):
    cleared, clear = [], recent.RecentQueries.clear
    monkeypatch.setattr(recent, "WATCH_SECONDS", 0.02)
    monkeypatch.setattr(recent.RecentQueries, "clear", lambda self, scope: (cleared.append(scope), clear(self, scope)))
    card = mem.remember("tea")
    start().call("search", query="tea")
    mem.erase_card(card)
    wait_until(lambda: cleared)
    assert cleared == ["acme"]


def test_metrics_count_requests_and_name_no_scope(api):
    api.call("remember", scope="secret-tenant", text="x")
    api.refusal("secret-route")
    metrics = api.get("/metrics").text
    assert 'memdb_requests_total{route="/v1/remember",status="200"} 1.0' in metrics
    assert "secret" not in metrics
