import json

import pytest

import memdb
from memdb.evaluation import Estimate, Question, calibrate, evaluate, read_questions

QUESTIONS = [
    {"question": "wombat burrow", "keys": ["wombat"], "category": "one"},
    {"question": "otter", "keys": ["otter", "wombat"], "category": "two"},
    {"question": "otter passport", "answerable": False},
    {"question": "Mars", "ids": []},
]


@pytest.fixture
def questions(plain, tmp_path):
    plain.remember_many([{"text": "wombat burrow", "key": "wombat"}, {"text": "otter river", "key": "otter"}])
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, QUESTIONS)))
    return tmp_path / "q.jsonl"


def test_an_evaluation_scores_pins_and_leaves_no_trace(db, plain, questions):
    before = db.scopes()
    report = evaluate(plain, read_questions(questions))
    means = {name: estimate.mean for name, estimate in report.metrics().items()}
    assert means == {"recall": 0.75, "recall_any": 1, "recall_all": 0.5, "mrr": 1, "answered": 1, "abstained": 0.5}
    assert (report.metrics("two")["recall"].mean, report.max_event_id, db.scopes()) == (0.5, plain.head(), before)


def test_writes_during_an_evaluation_do_not_reach_it(plain, questions):
    report = evaluate(plain, read_questions(questions), progress=lambda _: plain.remember("Mars"))
    assert report.outcomes[-1].abstained


def test_the_interval_is_wilsons():
    estimate = Estimate._of([1] * 8 + [0] * 2)
    assert (estimate.low, estimate.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_bad_labels_are_errors_and_not_misses(plain, questions):
    with pytest.raises(memdb.NotFoundError, match="'wombta'"):
        evaluate(plain, [Question("x", keys=["wombta"])])
    questions.write_text('{"question": "x", "id": 1}')
    with pytest.raises(memdb.InvalidInputError, match="line 1: the question has no ids or keys"):
        read_questions(questions)


def test_a_calibration_is_kept_with_the_scope_and_the_model(db, mem, plain, questions, sql):
    earlier, default = plain.pinned(), plain.threshold()
    chosen = calibrate(plain, read_questions(questions), error_rate=0).chosen
    assert (chosen.answered.mean, chosen.abstained.mean) == (1, 1)
    assert plain.recall("otter passport").abstained
    assert sql.execute("select memdb.threshold('acme')").fetchone() == (chosen.threshold,)
    assert (
        earlier.recall("otter").threshold == mem.recall("otter").threshold == db.scope("other").threshold() == default
    )
    plain.set_threshold(None)
    assert plain.threshold() == default
    with pytest.raises(memdb.InvalidInputError, match="0 unanswerable"):
        calibrate(plain, read_questions(questions)[:2])


def test_the_commands(cli, plain, questions):
    assert f"pinned at event {plain.head()}" in cli("eval", questions, "-s", "acme").stdout
    assert "← chosen" in cli("calibrate", questions, "-s", "acme").stdout
    assert json.loads(cli("eval", questions, "-s", "acme", "--json").stdout)["all"]["abstained"]["mean"] == 1
    assert "otter river" in cli("recall", "otter passport", "-s", "acme", "--explain", status=3).stdout
    assert "not among" in cli("recall", "otter", "-s", "acme", "--why-not", 1).stdout
