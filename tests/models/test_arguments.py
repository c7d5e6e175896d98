"""Each parameter of each public constructor and method gets every value that its annotation rules out."""

import inspect
import math
from functools import reduce

import numpy as np
import pytest

import memdb
from memdb.embedders import embedder_from
from tests.models.tiny import tiny_model
from tests.support import endpoint

VALUES = {
    "None": None,
    "True": True,
    "negative": -1,
    "fraction": 1.5,
    "NaN": math.nan,
    "infinity": math.inf,
    "5,000 digits": 10**5000,
    "minus 5,000 digits": -(10**5000),
    "complex": 1j,
    "text": "text",
    "NUL": "a\0b",
    "surrogate": "a\ud800b",
    "bytes": b"text",
    "object": object(),
    "array": np.ones((2, 2)),
    "array of no dimensions": np.array(1),
    "dict": {"text": "text"},
    "nested lists": reduce(lambda inner, _: [inner], range(5000), []),
    "nested dicts": reduce(lambda inner, _: {"a": inner}, range(5000), {}),
}
VALUES |= {f"a list of {name}": [value] for name, value in VALUES.items()}

FIT_BY_TYPE = {
    "None": {"None"},
    "bool": {"True"},
    "float": {"negative", "fraction", "infinity"},
    "str": {"text", "NUL"},
    "list[str]": {"a list of text", "a list of NUL"},
}
FIT_BY_NAME = {
    "api_key": {"None", "text"},
    "base_url": set(),
    "model": {"text"},
    "name": {"None", "text"},
    "setting": {"None", "text"},
    "timeout": {"None", "fraction", "infinity"},
}
CLASSES = ["LocalEmbedder", "OpenAIEmbedder", "ChatJudge", "ChatSummarizer", "LocalJudge", "LocalReranker", "Panel"]


def fitting(parameter):
    annotation = parameter.annotation
    written = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    by_type = {name for option in written.split(" | ") for name in FIT_BY_TYPE.get(option, ())}
    return FIT_BY_NAME.get(parameter.name, by_type)


def call(function, good, changed):
    parameters = inspect.signature(function).parameters
    arguments = {name: value for name, value in good.items() if name in parameters} | changed
    return function(*([arguments.pop("judges")] if "judges" in arguments else []), **arguments)


def methods(model):
    names = [name for name, _ in inspect.getmembers(type(model), inspect.isfunction)]
    return [getattr(model, name) for name in names if name == "__call__" or not name.startswith("_")]


def check(function, good):
    """Yields what the values that fit give."""
    for parameter in inspect.signature(function).parameters.values():
        for name, value in VALUES.items():
            if name in fitting(parameter):
                yield parameter.name, call(function, good, {parameter.name: value})
                continue
            try:
                call(function, good, {parameter.name: value})
            except memdb.InvalidInputError as error:
                message = str(error)
            else:
                pytest.fail(f"{function.__qualname__} took {name} as {parameter.name}")
            assert {"judges": "judge", "setting": "embedder"}.get(parameter.name, parameter.name) in message
            assert len(message.encode()) < 300


@pytest.fixture
def good(tmp_path, own_cache, monkeypatch):
    def answer(body):
        if "input" in body:
            return 200, {"data": [{"embedding": [1, 2]} for _ in body["input"]]}
        return 200, {"choices": [{"message": {"content": '{"ids": []}'}}]}

    reranker = memdb.LocalReranker(folder := tiny_model(tmp_path / "model"))
    monkeypatch.setattr("memdb.models.judges.local.default_reranker", lambda: reranker)
    with endpoint(answer) as (address, _):
        yield {
            "model": str(folder),
            "base_url": address,
            "judges": memdb.LocalJudge(),
            "task": "question",
            "texts": ["cats purr"],
            **dict.fromkeys(["text", "query", "wording"], "cats"),
        }


@pytest.mark.parametrize("name", CLASSES)
def test_wrong_values_are_refused_by_name_and_the_rest_work(name, good):
    kind = getattr(memdb, name)
    for parameter, model in check(kind, good):
        if parameter != "model":  # which would be looked for on the hub
            for method in methods(model):
                assert call(method, good, {}) is not None
    for method in methods(call(kind, good, {})):
        assert all(result is not None for _, result in check(method, good))


def test_wrong_settings_are_refused():
    assert [repr(embedder) for _, embedder in check(embedder_from, {})] == ["None", "LocalEmbedder('text')"]


@pytest.mark.parametrize("address", ["", "ftp://127.0.0.1", "http://", "http://[::1", "http://u:wombat@127.0.0.1:port"])
def test_a_malformed_address_is_refused_without_being_quoted(address):
    with pytest.raises(memdb.InvalidInputError, match="base_url") as caught:
        memdb.OpenAIEmbedder("m", address)
    assert "wombat" not in str(caught.value)


@pytest.mark.parametrize(
    "folder", ["/" + "x" * 5000, "~no such user/model", "./absent"], ids=["long", "home", "absent"]
)
def test_a_folder_that_cannot_be_read_is_named(folder):
    with pytest.raises(memdb.ModelError, match="the model folder"):
        memdb.LocalEmbedder(folder)
