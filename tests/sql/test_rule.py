"""Random histories against a plain statement of the rule."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support import CHANNELS, ids


@dataclass
class Card:
    id: int
    key: str | None
    text: str
    valid_from: datetime
    valid_until: datetime | None
    thread: str | None
    erased: bool = False


@dataclass
class Tombstone:
    id: int
    at: datetime
    card_id: int | None = None
    key: str | None = None


def the_rule(cards, tombstones, as_of, pin):
    fallen = [t for t in tombstones if t.id <= pin and t.at <= as_of]
    standing = [
        c
        for c in cards
        if c.id <= pin and c.valid_from <= as_of
        if not any(
            t.card_id == c.id or (t.key and t.key == c.key and (c.valid_from, c.id) < (t.at, t.id)) for t in fallen
        )
    ]
    winners = {c.key or c.id: c for c in sorted(standing, key=lambda c: (c.valid_from, c.id))}
    return [c for c in winners.values() if not c.erased and (c.valid_until is None or as_of < c.valid_until)]


# Few values, so that ties are common.
MOMENTS = [datetime(year, 1, 1, tzinfo=UTC) for year in (2001, 2002, 2003, 2004, 2101, 2102)]
KEYS = ["a", "b"]
moments = st.sampled_from(MOMENTS)
keys = st.sampled_from(KEYS)


class Journal(RuleBasedStateMachine):
    def __init__(self, db):
        super().__init__()
        self.mem = db.scope(str(uuid.uuid4()))
        self.cards, self.tombstones, self.clock = [], [], {}
        self.frozen = []

    def now(self):
        self.clock |= {event.id: event.recorded_at for event in self.mem.changes(max(self.clock, default=0))}
        return max([datetime.now(UTC), *self.clock.values()])

    def holding(self, as_of=None, pin=None):
        now = self.now()
        return the_rule(self.cards, self.tombstones, as_of or (self.clock[pin] if pin else now), pin or 2**62)

    @rule(
        key=st.none() | keys | keys,
        word=st.sampled_from(["red", "green"]),
        start=st.none() | moments | moments,
        end=st.none() | moments,
        thread=st.sampled_from([None, "talk"]),
    )
    def remember(self, key, word, start, end, thread):
        end = end if end and end >= (start or self.now()) else None
        text = f"note_x {word}"
        held = next((c for c in self.holding(start) if key and c.key == key), None)
        same = held and (held.text, held.valid_until, held.thread) == (text, end, thread)
        written = self.mem.remember(text, key=key, valid_from=start, valid_until=end, thread=thread)
        if same and start in (None, held.valid_from):
            assert (written.outcome, written.id) == ("unchanged", held.id)
        else:
            assert written.outcome == ("superseded" if held else "created")
            assert (written.superseded and written.superseded.id) == (held and held.id)
            self.cards.append(Card(written.id, key, text, start or written.recorded_at, end, thread))

    @precondition(lambda self: self.cards)
    @rule(choice=st.integers(0, 99), at=st.none() | moments)
    def retract(self, choice, at):
        card = self.cards[choice % len(self.cards)]
        tombstone = self.mem.retract(card.id, at=at)
        self.now()
        self.tombstones.append(Tombstone(tombstone, at or self.clock[tombstone], card_id=card.id))

    @rule(key=keys, at=st.none() | moments)
    def forget(self, key, at):
        head = self.mem.head()
        tombstone = self.mem.forget(key, at=at)
        *retractions, last = self.mem.changes(head)
        assert not (at and retractions)
        self.tombstones += [Tombstone(event.id, last.recorded_at, card_id=event.card_id) for event in retractions]
        self.tombstones.append(Tombstone(tombstone, at or last.recorded_at, key=key))
        assert at or not any(c.key == key for moment in MOMENTS[-2:] for c in self.holding(moment))

    @precondition(lambda self: len(self.cards) > 2)
    @rule(choice=st.integers(0, 99), whole_key=st.sampled_from([False, False, False, True]))
    def erase(self, choice, whole_key):
        card = self.cards[choice % len(self.cards)]
        whole_key = whole_key and card.key
        doomed = [c for c in self.cards if c.key == card.key] if whole_key else [card]
        count = self.mem.erase_key(card.key) if whole_key else self.mem.erase_card(card.id)
        assert count == sum(not c.erased for c in doomed)
        for c in doomed:
            c.erased = True
        self.frozen.clear()  # An erasure is the one thing that changes a pinned read.

    @rule()
    def pin(self):
        pinned = self.mem.pinned()
        self.frozen.append((pinned, pinned.search("red note_x")))

    @precondition(lambda self: self.clock)
    @rule(as_of=st.none() | moments, choice=st.none() | st.integers(0, 99))
    def read(self, as_of, choice):
        self.check(as_of, None if choice is None else list(self.clock)[choice % len(self.clock)])

    @invariant()
    def every_time_agrees(self):
        for as_of in [None, *MOMENTS]:
            expected = sorted(ids(self.holding(as_of)))
            assert sorted(ids(self.mem.search("note", channels=["text"], k=100, as_of=as_of))) == expected

    def teardown(self):
        self.check(None, None)
        for pinned, hits in self.frozen:
            assert [vars(hit) for hit in pinned.search("red note_x")] == [vars(hit) for hit in hits]

    def check(self, as_of, pin):
        expected = self.holding(as_of, pin)
        clocks = {"as_of": as_of, "max_event_id": pin}
        assert sorted(ids(self.mem.effective(**clocks))) == sorted(ids(expected))
        for key in KEYS:
            card = self.mem.get(key, **clocks)
            assert ([card.id] if card else []) == [c.id for c in expected if c.key == key]
        for channel in CHANNELS:
            hits = self.mem.search("note_x", channels=[channel], k=100, **clocks)
            assert sorted(ids(hits)) == sorted(ids(expected)), channel


def test_every_read_agrees_with_the_rule(db):
    run_state_machine_as_test(
        lambda: Journal(db),
        settings=settings(max_examples=30, stateful_step_count=25, suppress_health_check=list(HealthCheck)),
    )


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.none() | keys, st.sampled_from(["red", "green"]), moments), min_size=2, max_size=10))
def test_a_batch_equals_its_cards_one_by_one(db, writes):
    cards = [{"text": f"note_x {word}", "key": key, "valid_from": start} for key, word, start in writes]
    batched, single = db.scope(str(uuid.uuid4())), db.scope(str(uuid.uuid4()))
    together, apart = batched.remember_many(cards), [single.remember(**card) for card in cards]
    assert [card.outcome for card in together] == [card.outcome for card in apart]

    def answers(mem, written):
        return [
            [(ids(written).index(hit.id), hit.score, hit.evidence) for hit in hits]
            for as_of in [None, *MOMENTS]
            for pin in (None, written[len(written) // 2].id)
            for hits in [mem.search("red note_x", as_of=as_of, max_event_id=pin)]
        ]

    assert answers(batched, together) == answers(single, apart)
