import json
import shutil
import threading

import numpy as np
import pytest
from huggingface_hub import snapshot_download

import memdb
from memdb.embedders import DEFAULT_MODEL, embedder_from
from tests.support import ROOT, WordEmbedder, endpoint

REFERENCE = json.loads((ROOT / "tests/data/reference_vectors.json").read_bytes())["models"]


@pytest.mark.parametrize("model", REFERENCE)
def test_local_vectors_match_sentence_transformers(model):
    embedder, reference = embedder_from(model), REFERENCE[model]
    vectors = [
        *embedder.embed_documents(list(reference["documents"])),
        *map(embedder.embed_query, reference["queries"]),
    ]
    expected = [*reference["documents"].values(), *reference["queries"].values()]
    # The model runs in int8, whose rounding differs from one processor to another.
    assert min(np.dot(ours, theirs) for ours, theirs in zip(vectors, expected, strict=True)) > 0.996


def test_the_end_of_a_long_text_counts():
    embedder, opening = embedder_from(DEFAULT_MODEL), "The quarterly budget meeting covered office rent. " * 15
    cats, ships = embedder.embed_documents(
        [opening + end * 15 for end in ("Cats purr and chase mice. ", "Ships sail the ocean. ")]
    )
    assert embedder.embed_query("kittens") @ cats > embedder.embed_query("kittens") @ ships + 0.1


def test_a_folder_is_loaded_with_its_own_pooling_and_prefixes(tmp_path, monkeypatch):
    model = "intfloat/e5-small-v2"
    folder = shutil.copytree(
        snapshot_download(model, allow_patterns=["*.json", "model.safetensors"]), tmp_path / "mine"
    )
    monkeypatch.setattr("memdb.models.runtime.source.cache_folder", lambda: tmp_path / "cache")
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"query": "query: "}}')
    [(query, expected)] = REFERENCE[model]["queries"].items()
    assert memdb.LocalEmbedder(folder).embed_query(query) @ expected > 0.998
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert memdb.LocalEmbedder(folder).embed_query(query) @ expected < 0.99
    (folder / "modules.json").write_text('[{"type": "sentence_transformers.models.Dense"}]')
    with pytest.raises(memdb.ModelError, match="needs Dense"):
        memdb.LocalEmbedder(folder).embed_query(query)


def embeddings(body):
    data = [{"index": index, "embedding": [len(text), 1]} for index, text in enumerate(body["input"])]
    return 200, {"data": data[::-1]}


def test_an_endpoint_gets_batches_and_long_text_in_parts():
    with endpoint(embeddings) as (address, requests):
        embedder = memdb.OpenAIEmbedder("m", address, api_key="key", batch_size=2, max_characters=5)
        vectors = embedder.embed_documents(["a", "bb", "ccc", "dddd eeee"])
    assert [list(vector) for vector in vectors] == [[1, 1], [2, 1], [3, 1], [4, 1]]
    assert [request["input"] for request in requests] == [["a", "bb"], ["ccc", "dddd"], ["eeee"]]
    assert (requests[0]["path"], requests[0]["authorization"]) == ("/v1/embeddings", "Bearer key")


def test_an_endpoint_is_retried_while_that_may_help(url, monkeypatch):
    failures = [(503, {}), (429, {})]
    with endpoint(lambda body: failures.pop() if failures else embeddings(body)) as (address, _):
        monkeypatch.setenv("MEMDB_EMBEDDER", f"{address}#m")
        with memdb.connect(url) as db:
            db.scope("acme").remember("abc")
            assert db.scope("acme").search("xyz")[0].similarity == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        ((401, {"error": "bad key s3cret"}), r"401.*bad key \*\*\*", 1),
        ((500, {}), "500", 3),
        ((200, {"data": []}), "one embedding", 1),
    ],
)
def test_an_endpoints_failure_is_named(reply, cause, tries):
    with endpoint(lambda _: reply) as (address, requests), pytest.raises(memdb.ModelError, match=cause):
        memdb.OpenAIEmbedder("m", address, api_key="s3cret", retries=2).embed_query("x")
    assert len(requests) == tries


def test_an_endpoint_times_out():
    release = threading.Event()
    with endpoint(lambda body: release.wait(30) and embeddings(body)) as (address, _):
        with pytest.raises(memdb.ModelError, match="Timeout"):
            memdb.OpenAIEmbedder("m", address, timeout=0.05, retries=0).embed_query("x")
        release.set()


@pytest.mark.parametrize("dimensions", [3072, 4000])
def test_wide_models_fit(url, dimensions):
    with memdb.connect(url, embedder=WordEmbedder(dimensions=dimensions)) as db:
        db.scope("acme").remember("wide")
        assert db.scope("acme").search("wide")[0].similarity == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("vector", "cause"),
    [
        ([0, 0, 0], "zeros"),
        ([1, float("nan"), 0], "NaN"),
        ([1e99, 0, 0], "infinity"),
        ([1, 0], "2 dimensions.* 3"),
        ([1] * 4001, "4001"),
        ([[1, 0, 0]], "flat"),
    ],
)
def test_bad_vectors_are_refused(plain, vector, cause):
    plain.remember("good", embedding=np.array([1e-9, 0, 0]))
    for call in (plain.remember, plain.search):
        with pytest.raises(memdb.InvalidVectorError, match=cause):
            call("bad", embedding=vector)


@pytest.mark.parametrize(
    ("other", "named"), [(WordEmbedder("other"), r"words \(64.*other \(64"), (WordEmbedder("words", 8), r"\(64.*\(8 ")]
)
def test_another_model_is_refused(url, mem, other, named):
    with memdb.connect(url, embedder=other) as early:
        mem.remember("fills the store")
        scope = early.scope("acme")
        for call in (
            lambda: memdb.connect(url, embedder=other),
            early.preflight,
            lambda: scope.remember("x"),
            lambda: scope.search("x"),
        ):
            with pytest.raises(memdb.EmbedderMismatchError, match=named):
                call()


def test_a_broken_embedder_is_an_error_and_not_an_empty_result(url):
    broken = WordEmbedder()
    broken.embed_query = lambda _: 1 / 0
    with memdb.connect(url, embedder=broken) as db, pytest.raises(memdb.ModelError, match="ZeroDivisionError"):
        db.scope("acme").recall("anything")
