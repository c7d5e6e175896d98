"""The endpoint client against local servers that behave as real providers do."""

import os
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

import memdb
from memdb.embedders import embedder_from
from memdb.judges import MalformedReplyError
from tests.support import endpoint


def chat(content, finish_reason="stop", **message):
    return 200, {"choices": [{"finish_reason": finish_reason, "message": {"content": content, **message}}]}


def embeddings(body, size=2):
    vectors = [[len(text), *[1] * (size - 1)] for text in body["input"]]
    return 200, {"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]}


def error(status, message):
    return status, {"error": {"message": message}}


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("memdb.models.endpoint.time", SimpleNamespace(sleep=taken.append))
    return taken


def test_a_reasoning_model_is_asked_without_temperature_once_it_has_refused():
    def answer(body):
        if "temperature" in body:
            return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        return chat('{"ids": [1]}')

    with endpoint(answer) as (address, requests):
        judge = memdb.ChatJudge("m", address)
        assert judge.select("question", "x", ["x"]) == judge.select("question", "y", ["y"]) == [1]
        assert memdb.ChatSummarizer("m", address)(["x"])
    assert [request.get("temperature") for request in requests] == [0, None, None, 0, None]
    assert requests[1]["response_format"]["json_schema"]["schema"]["required"] == ["ids"]


def test_another_refusal_of_a_chat_is_not_asked_again():
    with (
        endpoint(lambda _: error(400, "the prompt is too long")) as (address, requests),
        pytest.raises(memdb.ModelError, match="too long"),
    ):
        memdb.ChatSummarizer("m", address)(["x"])
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("note", "content", "summary"),
    [
        ("x", "<think>\nHmm.\n</think>\n\nThe note.", "The note."),
        ("x", "The template opened the tag.</think>The note.", "The note."),
        ("x", [{"type": "thinking", "thinking": []}, {"type": "text", "text": "The note."}], "The note."),
        ("Qwen ends with </think> tags", "Qwen ends with </think> tags", "Qwen ends with </think> tags"),
        ("It ends with </think>", "<think>Hmm.</think>It ends with </think>", "It ends with </think>"),
    ],
)
def test_thinking_is_no_part_of_a_summary(note, content, summary):
    with endpoint(lambda _: chat(content)) as (address, _):
        assert memdb.ChatSummarizer("m", address)([note]) == summary


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (chat('Perhaps {"ids": [1]}, or', "length"), "cut off by its limit"),
        (chat('{"ids": [1]}', "content_filter"), "content filter"),
        (chat('<think>Perhaps {"ids": [1]}, or'), "while it was thinking"),
        (chat('<think>Perhaps {"ids": [1]}</think>'), "gave no"),
        (chat(None, refusal="I cannot."), "refused.*I cannot"),
        ((200, {"choices": []}), "not reply with a chat completion"),
    ],
)
def test_an_unfinished_reply_is_neither_a_summary_nor_a_verdict(reply, cause):
    with endpoint(lambda _: reply) as (address, _):
        with pytest.raises(memdb.ModelError, match=cause):
            memdb.ChatSummarizer("m", address)(["x"])
        with pytest.raises(MalformedReplyError, match=cause):
            memdb.ChatJudge("m", address).select("question", "x", ["x"])


def test_a_reply_that_was_cut_off_is_not_stored(mem):
    cards = mem.remember_many({"text": f"The nightly backup of the billing database ran {end}" * 3} for end in "abc")
    with (
        endpoint(lambda _: chat("The nightly", "length")) as (address, _),
        pytest.raises(memdb.ModelError, match="cut"),
    ):
        mem.sleep(summarizer=memdb.ChatSummarizer("m", address))
    assert len(list(mem.effective())) == len(cards)


def test_a_shortened_embedding_is_asked_for():
    with endpoint(lambda body: embeddings(body, body.get("dimensions", 8))) as (address, requests):
        embedder = memdb.OpenAIEmbedder("m", address, dimensions=3)
        assert list(embedder.embed_query("ab")) == list(embedder.embed_documents(["ab"])[0]) == [2, 1, 1]
    assert [request.get("dimensions") for request in requests] == [None, 3, 3]


def test_a_server_that_refuses_dimensions_still_serves_its_own_size():
    def answer(body):
        return error(400, "does not support matryoshka representation") if "dimensions" in body else embeddings(body, 8)

    with endpoint(answer) as (address, _):
        assert len(memdb.OpenAIEmbedder("m", address, dimensions=8).embed_query("x")) == 8
        with pytest.raises(memdb.ModelError, match="matryoshka"):
            memdb.OpenAIEmbedder("m", address, dimensions=3).embed_query("x")


def test_a_server_that_ignores_dimensions_is_found_out():
    with endpoint(embeddings) as (address, _), pytest.raises(memdb.ModelError, match="2 dimensions when asked for 3"):
        memdb.OpenAIEmbedder("m", address, dimensions=3).embed_query("x")


@pytest.mark.parametrize(
    ("status", "headers", "expected"),
    [
        (429, {}, [5, 15, 45]),
        (429, {"retry-after-ms": "1500", "Retry-After": "2"}, [1.5] * 3),
        (429, {"Retry-After": "58.5"}, [58.5] * 3),
        (429, {"Retry-After": "86400"}, [60] * 3),
        (429, {"Retry-After": "-1", "retry-after-ms": "nan"}, [5, 15, 45]),
        (503, {}, [0.25, 0.5, 1]),
    ],
)
def test_a_rate_limit_is_waited_out(pauses, status, headers, expected):
    with endpoint(lambda body: embeddings(body) if len(pauses) == 3 else (status, {}, headers)) as (address, _):
        assert list(memdb.OpenAIEmbedder("m", address).embed_query("x")) == [1, 1]
    assert pauses == expected


def test_a_limit_that_outlasts_the_retries_is_reported(pauses):
    with (
        endpoint(lambda _: (*error(429, "Check your plan."), {})) as (address, _),
        pytest.raises(memdb.ModelError, match="Check your plan"),
    ):
        memdb.OpenAIEmbedder("m", address).embed_query("x")
    assert sum(pauses) > 60


@pytest.mark.parametrize(("status", "limit", "learnt"), [(413, 32, 32), (422, 32, 32), (400, 10, 8)])
def test_a_batch_is_halved_until_the_server_takes_it(status, limit, learnt):
    def answer(body):
        return error(status, "batch size is invalid") if len(body["input"]) > limit else embeddings(body)

    texts = ["x" * length for length in range(1, 97)]
    with endpoint(answer) as (address, requests):
        embedder = memdb.OpenAIEmbedder("m", address)
        assert [vector[0] for vector in embedder.embed_documents(texts)] == list(range(1, 97))
        requests.clear()
        embedder.embed_documents(texts)
    assert {len(request["input"]) for request in requests} == {learnt}


def test_one_refused_text_fails_the_call_and_does_not_shrink_later_batches():
    def answer(body):
        return error(413, "too many tokens") if "bad" in body["input"] else embeddings(body)

    with endpoint(answer) as (address, requests):
        embedder = memdb.OpenAIEmbedder("m", address)
        with pytest.raises(memdb.ModelError, match="too many tokens"):
            embedder.embed_documents(["a", "b", "bad", "c"])
        embedder.embed_documents(["a"] * 64)
    assert len(requests[-1]["input"]) == 64


@pytest.mark.parametrize(
    ("model", "options", "sent"),
    [
        ("intfloat/multilingual-e5-large", {}, ["query: x", "passage: x"]),
        ("intfloat/multilingual-e5-large", {"query_prefix": "", "document_prefix": ""}, ["x", "x"]),
        ("intfloat/multilingual-e5-large", {"query_prefix": "q "}, ["q x", "x"]),
        ("intfloat/multilingual-e5-large-instruct", {}, ["x", "x"]),
        ("text-embedding-3-small", {}, ["x", "x"]),
    ],
)
def test_e5_gets_its_prefixes_unless_others_are_given(model, options, sent):
    with endpoint(embeddings) as (address, requests):
        embedder = memdb.OpenAIEmbedder(model, address, **options)
        embedder.embed_query("x")
        embedder.embed_documents(["x"])
    assert [request["input"][0] for request in requests] == sent


def test_the_environment_turns_prefixes_off(monkeypatch):
    with endpoint(embeddings) as (address, requests):
        for setting in ("", "none"):
            monkeypatch.setenv("MEMDB_EMBEDDER_PREFIXES", setting)
            embedder_from(f"{address}#e5-small-v2").embed_documents(["x"])
        monkeypatch.setenv("MEMDB_EMBEDDER_PREFIXES", "off")
        with pytest.raises(memdb.InvalidInputError, match="MEMDB_EMBEDDER_PREFIXES"):
            embedder_from(f"{address}#e5-small-v2")
    assert [request["input"] for request in requests] == [["passage: x"], ["x"]]


@pytest.mark.parametrize("second", [{"index": 1}, {}])
def test_an_index_may_be_left_out(second):
    with endpoint(lambda _: (200, {"data": [{"embedding": [1, 0]}, {"embedding": [2, 0], **second}]})) as (address, _):
        assert [vector[0] for vector in memdb.OpenAIEmbedder("m", address).embed_documents(["a", "b"])] == [1, 2]


@pytest.mark.parametrize("data", [[{"embedding": 5}], [{"embedding": []}], [{"embedding": [10**400]}], ["x"], None])
def test_a_reply_without_a_vector_is_an_error(data):
    with endpoint(lambda _: (200, {"data": data})) as (address, _), pytest.raises(memdb.ModelError, match="one embed"):
        memdb.OpenAIEmbedder("m", address).embed_query("x")


def test_azure_gets_its_version_and_its_key():
    with endpoint(embeddings) as (address, requests):
        memdb.OpenAIEmbedder("m", f"{address}/deployments/d/?api-version=2024-10-21", api_key="key").embed_query("x")
        memdb.OpenAIEmbedder("m", address, api_key="key\n").embed_query("x")
    assert [(request["path"], request["api-key"], request["authorization"]) for request in requests] == [
        ("/v1/deployments/d/embeddings?api-version=2024-10-21", "key", "Bearer key"),
        ("/v1/embeddings", None, "Bearer key"),
    ]


@pytest.fixture
def set_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda proxy: monkeypatch.setenv("ALL_PROXY", proxy)


def test_a_socks_proxy_in_the_environment_is_used(set_proxy):
    asked_ports = []

    class Socks(StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])  # the ways to log in
            self.wfile.write(b"\5\0")
            asked_ports.append(int.from_bytes(self.rfile.read(10)[-2:]))
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(("127.0.0.1", port)) as server:
                request = b""
                while not request.endswith(b"}"):
                    request += self.rfile.read1()
                server.sendall(request)
                while reply := server.recv(4096):
                    self.wfile.write(reply)

    with endpoint(embeddings) as (address, _), ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        port = urlsplit(address).port
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        set_proxy(f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert list(memdb.OpenAIEmbedder("m", address).embed_query("x")) == [1, 1]
    assert asked_ports == [port]


def test_a_proxy_that_cannot_be_used_is_named(set_proxy):
    with endpoint(embeddings) as (address, _):
        set_proxy(address.replace("http://", "socks4://someone:wombat@"))
        with pytest.raises(memdb.ModelError, match=r"(?s)socks4.*ALL_PROXY") as caught:
            memdb.OpenAIEmbedder("m", address).embed_query("x")
    assert "wombat" not in str(caught.value)
