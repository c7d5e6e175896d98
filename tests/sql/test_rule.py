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
    sources: tuple = ()
    erased: bool = False


@dataclass
class Tombstone:
    id: int
    at: datetime
    card_id: int | None = None
    key: str | None = None


@dataclass
class Link:
    id: int
    at: datetime
    ends: tuple[Card, Card]
    is_removal: bool


def fact(card):
    return card.key or card.id


def forgets(tombstone, card):
    return tombstone.key and tombstone.key == card.key and (card.valid_from, card.id) < (tombstone.at, tombstone.id)


def the_rule(cards, tombstones, as_of, pin):
    fallen = [t for t in tombstones if t.id <= pin and t.at <= as_of]
    standing = [
        c
        for c in cards
        if c.id <= pin and c.valid_from <= as_of
        if not any(t.card_id == c.id or forgets(t, c) for t in fallen)
    ]
    winners = {fact(c): c for c in sorted(standing, key=lambda c: (c.valid_from, c.id))}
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
        self.links, self.uses, self.frozen = [], [], []

    def now(self):
        for event in self.mem.changes(max(self.clock, default=0)):
            self.clock[event.id] = event.recorded_at
            if event.reason == "a source no longer holds":
                self.tombstones.append(Tombstone(event.id, event.at, card_id=event.card_id))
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
        *retractions, last = [event for event in self.mem.changes(head) if not event.reason]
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
        for later in self.cards:
            if later not in doomed and any(source in doomed for source in later.sources):
                doomed.append(later)
        count = self.mem.erase_key(card.key) if whole_key else self.mem.erase_card(card.id)
        assert count == sum(not c.erased for c in doomed)
        for c in doomed:
            c.erased = True
        pairs = [{*map(fact, link.ends)} for link in self.links if any(end.erased for end in link.ends)]
        self.links = [link for link in self.links if {*map(fact, link.ends)} not in pairs]
        self.frozen.clear()  # An erasure is the one thing that changes a pinned read.

    @rule(choices=st.lists(st.integers(0, 99), min_size=1, max_size=2), at=st.none() | moments)
    def consolidate(self, choices, at):
        if held := self.holding(at):
            sources = [held[choice % len(held)] for choice in choices]
            made = self.mem.consolidate(ids(sources), at=at)
            if made.id not in ids(self.cards):
                self.cards.append(Card(made.id, None, made.text, made.valid_from, made.valid_until, None, sources))

    @precondition(lambda self: len({fact(card) for card in self.cards if not card.erased}) > 1)
    @rule(choice=st.integers(0, 99), at=moments, is_removal=st.sampled_from([False, False, True]))
    def link(self, choice, at, is_removal):
        intact = [card for card in self.cards if not card.erased]
        one = intact[choice % len(intact)]
        other = next(card for card in intact if fact(card) != fact(one))
        event = (self.mem.unlink if is_removal else self.mem.link)(one.id, other.id, type="t", at=at)
        if event not in ids(self.links):
            self.links.append(Link(event, at, (one, other), is_removal))

    @precondition(lambda self: self.cards and not self.cards[-1].erased)
    @rule(at=moments)
    def use_and_judge(self, at):
        self.uses.append((self.mem.reinforce([self.cards[-1].id], at=at), at, self.cards[-1]))
        self.mem.feedback(self.cards[-1].id, 0.5, at=at)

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
            held = self.holding(as_of)
            assert all(source in held for card in held for source in card.sources)
            expected = sorted(ids(held))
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
        self.check_tending(expected, as_of or (self.clock[pin] if pin else self.now()), pin or 2**62, clocks)

    def check_tending(self, held, as_of, pin, clocks):
        links = {}
        for link in sorted(self.links, key=lambda link: (link.at, link.id)):
            pair = tuple(map(fact, link.ends))
            if link.id <= pin and link.at <= as_of:
                links |= dict.fromkeys([pair, pair[::-1]]) if link.is_removal else {pair: link}
        fallen = [t for t in self.tombstones if t.id <= pin and t.at <= as_of]
        pairs = [p for p, link in links.items() if link and not any(forgets(t, c) for t in fallen for c in link.ends)]
        for card in held:
            assert all(source in held for source in card.sources)
            linked = [link.card.id for link in self.mem.graph(card.id, types=["t"], **clocks) if link.is_outgoing]
            assert sorted(linked) == sorted(other.id for other in held if (fact(card), fact(other)) in pairs)
            status = self.mem.status(card.id, **clocks)
            assert status.insight_id == max((other.id for other in held if card in other.sources), default=None)
            assert status.uses == sum(
                event <= pin and at <= as_of and fact(used) == fact(card) and not used.erased
                for event, at, used in self.uses
            )


def test_every_read_agrees_with_the_rule(db):
    run_state_machine_as_test(
        lambda: Journal(db),
        settings=settings(max_examples=24, stateful_step_count=25, suppress_health_check=list(HealthCheck)),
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
