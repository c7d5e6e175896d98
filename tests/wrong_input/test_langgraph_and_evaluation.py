"""Every argument of the LangGraph store and of memdb.evaluation."""

import dataclasses
import inspect
from pathlib import Path

from langgraph.store.base import GetOp, InvalidNamespaceError, ListNamespacesOp, MatchCondition, PutOp, SearchOp

from memdb import evaluation
from memdb.evaluation import Question
from memdb.langgraph import MemdbStore
from tests.wrong_input.values import JSON_SPELLINGS, PYTHON_VALUES


def spoil(escapes, function, sound, then=lambda result: None, expected=(), skip=()):
    """Call it with each argument wrong in turn, and the others sound."""
    parameters = inspect.signature(function).parameters
    for name in (name for name, p in parameters.items() if p.kind is not p.VAR_KEYWORD and name not in skip):
        for value in PYTHON_VALUES:
            with escapes.watch(f"{function.__name__} {name}", value, expected):
                then(function(**{name: given for name, given in sound.items() if name in parameters} | {name: value}))


def test_the_langgraph_store(db, escapes):
    store = MemdbStore(db)
    sound = {"url": db, "namespace": ("a",), "namespace_prefix": ("a",), "key": "k", "value": {"a": 1}, "query": "a"}
    store.put(("a",), "kept", {"a": 1})
    errors = (InvalidNamespaceError,)  # as every LangGraph store raises

    def use(store):
        store.put(("a",), "k", {"a": 1})
        store.search(("a",))

    # The store's other calls are LangGraph's own, and come down to these operations.
    for operation in (GetOp, SearchOp, ListNamespacesOp, PutOp):
        spoil(escapes, operation, sound, lambda op: store.batch([op]), errors)
    condition = {"match_type": "prefix", "path": ("a",)}
    spoil(escapes, MatchCondition, condition, lambda c: store.batch([ListNamespacesOp((c,))]), errors)
    for method in (store.batch, store.scope, store.history, store.as_of):
        spoil(escapes, method, sound, expected=errors)
    spoil(escapes, MemdbStore, sound, use, skip=["url"])  # which goes to `connect` as it is
    for value in PYTHON_VALUES:
        for inner in (value, {"$gt": value}, {"$eq": value}):
            with escapes.watch("filter", inner):
                store.search(("a",), filter={"a": inner})
        with escapes.watch("fields", value):
            use(MemdbStore(db, index={"fields": [value]}))
        with escapes.watch("default_ttl", value):
            use(MemdbStore(db, ttl={"default_ttl": value}))
    escapes.assert_none()


def test_evaluation(mem, escapes, monkeypatch):
    card = mem.remember("Tea", key="k")
    questions = [Question("tea", ids=[card.id]), Question("coffee")]
    sound = {"scope": mem, "questions": questions, "report": evaluation.evaluate(mem, questions), "text": "tea"}
    monkeypatch.setattr(evaluation.run.preflight, "all_checks", lambda *_, **__: None)  # slow, and takes no argument
    for function in (getattr(evaluation, name) for name in evaluation.__all__):
        if inspect.isfunction(function):
            spoil(escapes, function, sound)
    spoil(escapes, Question, sound, lambda question: evaluation.evaluate(mem, [question]).categories)
    spoil(escapes, sound["report"].metrics, {})
    escapes.assert_none()


def test_every_field_of_a_file_of_questions(escapes):
    for field in ["question", "answerable", *(field.name for field in dataclasses.fields(Question))]:
        for value in JSON_SPELLINGS:
            Path("q").write_text(f'{{"question": "tea", "keys": ["k"], "{field}": {value}}}')
            with escapes.watch(field, value):
                evaluation.read_questions("q")
    escapes.assert_none()
