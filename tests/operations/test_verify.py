import json
import random

import pytest

import memdb
from tests.support import CHANNELS, texts

YEARS = [f"{year}-01-01" for year in (2001, 2002, 2003, 2004, 2101, 2102)]
DERIVED = ["spans", "postings", "texts", "derivations"]

# Every pin and every moment at which the spans differ from the rule.
AGAINST_THE_RULE = """
    select e.id, as_of from memdb.events e, unnest(%s::timestamptz[] || now()) as_of
    where e.scope = 'acme' and array(select id from memdb.effective('acme', as_of, e.id) order by 1) <> array(
        select card_id from memdb.spans s
        where s.scope = 'acme' and e.id >= known_from and e.id < known_until and as_of >= since and as_of < until
        order by 1
    )
"""


def tangle(mem, chance, steps):
    cards = []
    for _ in range(steps):
        key, at, act = chance.choice("abc"), chance.choice([None, *YEARS]), chance.random()
        if act < 0.6 or not cards:
            until = chance.choice([None, None, *(year for year in YEARS if year >= (at or "2100"))])
            text, key = f"note_x word{chance.randrange(9)} ошибки", chance.choice([key, key, key, None])
            cards.append(
                mem.remember(text, key=key, valid_from=at, valid_until=until, thread=chance.choice([None, "t"]))
            )
        elif act < 0.85:
            mem.retract(chance.choice(cards).id, at=at)
        elif act < 0.95:
            mem.forget(key, at=at)
        else:
            mem.erase_card(chance.choice(cards).id)


def answers(mem, pins):
    return [
        [vars(hit) for hit in mem.search("note_x word3", as_of=as_of, max_event_id=pin, k=50)]
        for as_of in YEARS
        for pin in pins
    ]


def found(report):
    return {(fault.part, fault.card_id, fault.problem) for fault in report}


def test_tangled_histories_verify_and_can_be_rebuilt_from_nothing(db, mem, sql):
    chance = random.Random(1)
    tangle(mem, chance, 90)
    assert db.verify().faults == []
    pins = [event.id for event in mem.changes()][5::25]
    before = answers(mem, pins)

    sql.execute("; ".join(f"delete from memdb.{table}" for table in DERIVED))
    sql.execute("update memdb.vectors set is_live = not is_live, until = valid_from")
    assert db.verify(repair=True).ok
    assert answers(mem, pins) == before

    tangle(mem, chance, 40)  # The rebuilt rows are cut differently, and writes have to build on them.
    assert db.verify().faults == []
    assert sql.execute(AGAINST_THE_RULE, [YEARS]).fetchall() == []


def test_each_kind_of_damage_is_named_and_mended(db, mem, sql):
    old = mem.remember("Anna lives in Porto", key="city", valid_from="2020-01-01").id
    new = mem.remember("Anna lives in Lisbon", key="city", valid_from="2023-01-01").id
    insight = mem.remember("Anna has moved", kind="insight", sources=[new]).id
    erased = mem.remember("secret").id
    mem.erase_card(erased)
    mem.feedback("a move", reward=1)
    db.scope("other").remember("Anna lives in Riga", key="city")
    of_old, of_new = f"where card_id = {old}", f"where card_id = {new}"
    only_old, only_new = f"where card_ids = '{{{old}}}'", f"where card_ids = '{{{new}}}'"
    columns = "(scope, card_id, is_scanned, normalized, terms, occurrences, card_length)"
    damages = {
        f"delete from memdb.spans {of_new}": ("spans", new, "missing"),
        # Only a read pinned before the new version would notice these two.
        f"delete from memdb.spans {of_old} and known_until = {new}": ("spans", old, "wrong"),
        f"update memdb.postings set ended_bys = card_ids {only_old}": ("postings", old, "wrong"),
        f"update memdb.spans set until = '2024-01-01' {of_old} and known_from = {new}": ("spans", old, "wrong"),
        f"update memdb.spans set thread = 't' {of_new}": ("spans", new, "wrong"),
        "insert into memdb.spans select scope, card_id, '2030-01-01', until, known_from, known_until, fact, valid_from "
        f"from memdb.spans {of_new}": ("spans", new, "wrong"),
        f"delete from memdb.postings {only_new}": ("postings", new, "wrong"),
        f"update memdb.postings set occurrences = '{{7}}' {only_new}": ("postings", new, "wrong"),
        f"update memdb.postings set occurrences = '{{}}' {only_new}": ("postings", new, "wrong"),
        f"update memdb.postings set are_live = '{{f}}' {only_new}": ("postings", new, "wrong"),
        f"update memdb.postings set is_live = false {only_new}": ("postings", new, "wrong"),
        f"update memdb.postings set first_id = 1 {only_new}": ("postings", new, "wrong"),
        "insert into memdb.postings values ('acme', 'stray', 0, false" + ", '{}'" * 8 + ")": (
            "postings",
            None,
            "extra",
        ),
        f"update memdb.texts set card_length = 99 {of_new}": ("texts", new, "wrong"),
        f"update memdb.texts set normalized = 'x' {of_new}": ("texts", new, "wrong"),
        f"update memdb.texts set terms = '{{}}' {of_new}": ("texts", new, "wrong"),
        f"insert into memdb.texts {columns} values ('acme', {erased}, true, 'secret', '{{}}', '{{}}', 0)": (
            "texts",
            erased,
            "extra",
        ),
        f"insert into memdb.texts {columns} values ('no such scope', 1, true, 'x', '{{}}', '{{}}', 0)": (
            "texts",
            1,
            "extra",
        ),
        f"update memdb.vectors set until = 'infinity' {of_old}": ("vectors", old, "wrong"),
        f"update memdb.vectors set is_live = false {of_new}": ("vectors", new, "wrong"),
        f"update memdb.vectors set known_from = 999 {of_new}": ("vectors", new, "wrong"),
        f"update memdb.vectors set place = 'near' {of_new}": ("vectors", new, "wrong"),
        "delete from memdb.derivations": ("folds", insight, "missing"),
        "delete from memdb.locks where scope = 'acme'": ("locks", None, "missing"),
    }
    assert db.verify().ok
    for damage, fault in damages.items():
        sql.execute(damage)
        report = db.verify(repair=True)
        assert (found(report.repaired), report.faults, report.unembedded) == ({fault}, [], 0), damage
    for channel in CHANNELS:
        hits = mem.search('"Anna lives"', channels=[channel], as_of="2021-01-01")
        assert texts(hits) == ["Anna lives in Porto"]


def test_a_lost_vector_awaits_embed_and_a_forged_journal_cannot_be_repaired(db, mem, sql, cli):
    lost, spoilt = mem.remember("lost").id, mem.remember("spoilt").id
    sql.execute(f"delete from memdb.vectors where card_id = {lost}")
    sql.execute(f"update memdb.vectors set embedding = '[1, 2]' where card_id = {spoilt}")
    assert f"acme: vectors wrong #{spoilt}" in cli("verify", status=1).stdout
    report = json.loads(cli("verify", "--repair", "--json").stdout)
    assert (report["ok"], len(report["repaired"]), report["unembedded"]) == (True, 1, 2)
    assert (mem.embed(), db.verify("acme")) == (2, memdb.Verification(scopes=1, faults=[], repaired=[], unembedded=0))

    sql.execute("insert into memdb.tombstones values ('acme', 99, null, 'k', now(), now(), null, gen_random_uuid())")
    assert found(db.verify(repair=True).faults) == {("journal", 99, "extra")}
    with pytest.raises(memdb.InvalidInputError, match="scope is empty"):
        db.verify("")
