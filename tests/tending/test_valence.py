import pytest

import memdb
from tests.support import CHANNELS, ids


def test_outcomes_reach_paraphrases_in_either_language_and_nothing_else(real):
    real.feedback("Restart the database server to clear the lock", -1)
    real.feedback("Ask the customer for the order number first", 1)
    assert real.valence("Reboot the DB to get rid of the lock").valence < -0.5
    assert real.valence("Сначала спроси у клиента номер заказа").valence > 0.5
    assert real.valence("Water the plants") == memdb.Valence(valence=0, confidence=0)


def test_confidence_grows_and_opposite_outcomes_cancel(db, mem):
    first = mem.feedback("force push", -1, at="2020-01-01")
    once = mem.valence("force push")
    mem.feedback("force push", 1, at="2021-01-01")
    twice = mem.valence("force push")
    assert (twice.valence, twice.confidence > once.confidence) == (0, True)
    assert mem.valence("force push", max_event_id=first) == mem.valence("force push", as_of="2020-06-01") == once
    assert db.scope("other").valence("force push").confidence == 0


def test_an_outcome_is_never_a_fact(mem):
    mem.feedback("force push", -1, at="2020-01-01")
    for as_of in (None, "2020-01-01"):
        assert [hit for channel in CHANNELS for hit in mem.search("force push", channels=[channel], as_of=as_of)] == []
    assert mem.recall("force push in 2020").reason == "empty_scope"


def test_recall_reports_valence_and_prefers_by_it_only_when_asked(mem):
    good, bad, _ = mem.remember_many(
        {"text": t} for t in ("fix flaky test: pin seed", "fix flaky test: retry", "lunch")
    )
    before = mem.recall("fix flaky test")
    mem.feedback(bad, -1), mem.feedback(good, 1), mem.feedback("lunch", 1)
    after = mem.recall("fix flaky test")
    assert [(hit.id, hit.evidence) for hit in after.hits] == [(hit.id, hit.evidence) for hit in before.hits]
    assert (after.hits[0].id, after.hits[0].valence < 0 < after.hits[1].valence) == (bad.id, True)
    assert 'valence="-0.' in after.context(300)
    assert ids(mem.recall("fix flaky test", prefer_valence=0.5).hits)[:2] == [good.id, bad.id]


def test_without_vectors_an_outcome_stays_with_its_card(plain):
    card = plain.remember("force push")
    plain.feedback(card, -1)
    assert plain.valence(card).valence == plain.search("push")[0].valence < 0
    with pytest.raises(memdb.InvalidInputError, match="without a vector"):
        plain.feedback("force push", -1)
    with pytest.raises(memdb.InvalidInputError, match="embedding is given without a text"):
        plain.feedback(card, -1, embedding=[1, 0])
    for reward in (2, float("nan"), None):
        with pytest.raises(memdb.InvalidInputError, match="reward is"):
            plain.feedback(card, reward)
