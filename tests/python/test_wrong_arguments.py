"""Every argument of every public call, given every kind of wrong value: the call works, or raises a MemdbError."""

import inspect
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest

import memdb
import memdb.sqlalchemy
from memdb.client.searching.options import SearchOptions
from tests.support import WordEmbedder

HUGE = 10**5000
DEEP = reduce(lambda inner, _: [inner], range(5000), [])
CYCLE = {}
CYCLE["to"] = CYCLE
PLAIN = [
    *(None, True, -1, 2**31, HUGE, 10**400, float("nan"), float("inf"), 1j, Decimal("sNaN"), Fraction(HUGE, 3)),
    *("", "x", "\x00", "\ud800", "9" * 5000, b"x", object(), np.array(1), np.ones((2, 2)), DEEP, CYCLE),
    *(datetime.max.replace(tzinfo=UTC), datetime.min.replace(tzinfo=timezone(timedelta(hours=23)))),
]
NESTED = [None, HUGE, float("nan"), "\x00", object(), [[]]]
WRONG = [*PLAIN, [], {}, {HUGE: 1}, *([value] for value in NESTED), *({"to": value} for value in NESTED)]
WRONG += [[10**400] * 64, [{"to": HUGE}], [CYCLE]]
NOT_TEXT = [value for value in WRONG if not isinstance(value, str)]  # Text could name a model to download.


class Judge:
    name = "all"

    def select(self, task, wording, texts):
        return range(1, len(texts) + 1)


def right_values(mem, folder):
    """For the arguments without a default."""
    one, two = mem.remember_many([{"text": "tea", "key": "k"}, {"text": "more tea"}])
    mem.documents.index_text("doc", "Tea is served.")
    (folder / "tea.txt").write_text("Tea is served.")
    return {
        **dict.fromkeys(("text", "query", "criterion", "pattern", "about", "thread", "name"), "tea"),
        "key": "k",
        "card_id": one,
        "to_id": two,
        "card_ids": [one, two],
        "reward": 1,
        "threshold": 0.5,
        "cards": [],
        "messages": [],
        "turns": [one],
        "facts": [],
        "judge": Judge(),
        "source": "doc",
        "scopes": ["acme"],
        "scope": "acme",
        "role": "nobody",
        "to": WordEmbedder(),
        "max_tokens": 500,
    }


def survives(call, what):
    try:
        result = call()
        if inspect.isgenerator(result):
            list(result)
    except memdb.MemdbError as error:
        # A bare DatabaseError is one that memdb did not foresee.
        if type(error) is memdb.DatabaseError or len(str(error)) > 6000:
            return [f"{what}: {str(error)[:200]}"]
    except Exception as error:
        return [f"{what}: {type(error).__name__}: {str(error)[:200]}"]
    return []


def assert_none(faults):
    assert not faults, "\n".join(faults)


def faults_of(function, right, wrong=WRONG):
    parameters = inspect.signature(function).parameters
    required = {name: right[name] for name, p in parameters.items() if p.default is p.empty and p.kind != p.VAR_KEYWORD}
    names = [name for name, p in parameters.items() if p.kind != p.VAR_KEYWORD]
    names += [*SearchOptions.__annotations__] if "options" in parameters else ["decay"] * ("settings" in parameters)
    return [
        fault
        for name in names
        for number, value in enumerate(wrong)
        for fault in survives(
            lambda: function(**required | {name: value}),  # noqa: B023
            f"{function.__name__}({name}=WRONG[{number}])",
        )
    ]


def methods(thing, but=()):
    names = [name for name, _ in inspect.getmembers(type(thing), inspect.isfunction)]
    return [getattr(thing, name) for name in names if not name.startswith("_") and name not in but]


@pytest.mark.usefixtures("one_server")
def test_the_methods_of_a_scope_and_its_results(mem, tmp_path):
    right = right_values(mem, tmp_path)
    calls = [mem.recall("tea").context, *methods(mem.documents, but=["index"]), *methods(mem)]
    calls.sort(key=lambda call: call.__name__.startswith(("erase", "delete", "retract", "forget")))
    faults = faults_of(mem.documents.index, right | {"source": tmp_path / "tea.txt"})
    assert_none(faults + [fault for call in calls for fault in faults_of(call, right)])


def test_the_fields_of_cards_and_messages(mem):
    fields = [*inspect.signature(mem.remember).parameters, "speaker", "role", "content", "at", HUGE]
    faults = []
    for place, name in enumerate(fields):
        for number, value in enumerate(WRONG):
            message = {"speaker": "Anna", "text": "tea", name: value}
            faults += survives(lambda: mem.add_messages("chat", [message]), f"field {place}=WRONG[{number}]")  # noqa: B023
    assert_none(faults)


@pytest.mark.usefixtures("one_server")
def test_the_methods_of_a_database(db, mem, tmp_path):
    right = right_values(mem, tmp_path)
    # For these, most values mean yes or no, and the call then does its slow work.
    slow = [db.migrate, db.preflight, db.maintain]
    faults = [fault for call in slow for fault in faults_of(call, right, wrong=[np.ones((2, 2)), HUGE])]
    faults += faults_of(db.reembed, right, wrong=NOT_TEXT)
    quick = methods(db, but=["close", "reembed", *(call.__name__ for call in slow)])
    assert_none(faults + [fault for call in quick for fault in faults_of(call, right)])


def test_connecting_and_the_other_public_callables(url, monkeypatch):
    monkeypatch.setenv("MEMDB_URL", url)
    faults = []
    for name in inspect.signature(memdb.connect).parameters:
        for number, value in enumerate(NOT_TEXT if name == "embedder" else WRONG):
            arguments = {"embedder": None, name: value}
            faults += survives(lambda: memdb.connect(**arguments).close(), f"connect({name}=WRONG[{number}])")  # noqa: B023
    assert_none(faults + faults_of(memdb.AllowList, {}) + faults_of(memdb.sqlalchemy.effective, {"scope": "acme"}))


def test_a_number_of_any_length_that_sql_stored_can_be_read(mem, sql):
    sql.execute("select memdb.remember('acme', 'big', key => 'k', value => repeat('9', 5000)::jsonb)")
    assert mem.get("k").value == HUGE - 1


@pytest.mark.parametrize("name", ["text", "key", "thread"])
def test_a_text_far_past_its_limit_is_refused_without_being_sent(plain, name, monkeypatch):
    monkeypatch.setattr("memdb.client.writing.drafts.draft", None)
    with pytest.raises(memdb.InvalidInputError, match=f"{name} has 50000000 characters, and the limit is"):
        plain.remember(**{"text": "tea", name: "x" * 50_000_000})
