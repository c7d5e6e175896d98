# Generated from ../aio/scope.py by `make generate`. Do not edit.
"""One tenant's memory: the SQL verbs, under the same names. The work is done in the package of each concern."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from memdb._failures import located
from memdb.client import bridge, statements
from memdb.client.arguments import CardId, Time, as_callback, as_id, as_items, as_switch, as_text, as_time
from memdb.client.browsing.sync.verbs import Browsing
from memdb.client.connections.sync.scoped import ScopedStore
from memdb.client.learning import proposals
from memdb.client.learning.sync.learner import DEFAULT_THREAD, Learner
from memdb.client.pin import Pin
from memdb.client.searching.options import SearchOptions
from memdb.client.searching.sync.context import context_for
from memdb.client.searching.sync.search import LONGEST_QUERY, Search
from memdb.client.sync.documents import Documents
from memdb.client.tending.sync import insights, outcomes
from memdb.client.tending.sync.background import Background
from memdb.client.writing import drafts
from memdb.client.writing.message_shapes import plain_message
from memdb.client.writing.messages import message_as_card
from memdb.client.writing.sync.cards import Place, fill_vectors, remember_all
from memdb.models.embedders.protocol import Vector
from memdb.models.extractors import Extractor, extractor_from
from memdb.models.judges import Judge, Panel
from memdb.models.judges.panel import as_panel
from memdb.models.rerankers import Reranker
from memdb.models.summarizers import Summarizer
from memdb.results import (
    Card,
    Cluster,
    Event,
    Hit,
    Learned,
    Lesson,
    Link,
    Recall,
    Remembered,
    Status,
    Valence,
    Verdict,
    WhyNot,
)
from memdb.results.context import estimated_tokens

PAGE = 1000

_EFFECTIVE_IDS = "select array(select id from memdb.effective(:scope, :as_of, :max_event_id) order by valid_from, id)"


class Scope(Browsing):
    """Made by `db.scope(name)`."""

    def __init__(self, scoped: ScopedStore, background: Background | None = None) -> None:
        self._scoped = scoped
        self._background = background or Background(scoped.store)
        self.name = scoped.name

    def __repr__(self) -> str:
        pin = "" if self.max_event_id is None else f", max_event_id={self.max_event_id}"
        return f"{type(self).__name__}({self.name!r}{pin})"

    @property
    def max_event_id(self) -> int | None:
        """The pin that every read is held to, if there is one."""
        return self._scoped.pin.max_event_id

    @property
    def documents(self) -> Documents:
        """Files, folders and URLs, as passages."""
        return Documents(self._scoped)

    def remember(
        self,
        text: str,
        *,
        key: str | None = None,
        value: Any = None,
        valid_from: Time | None = None,
        valid_until: Time | None = None,
        embedding: "Vector | None" = None,
        kind: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        importance: float | None = None,
        thread: str | None = None,
        idempotency_key: str | None = None,
        expected_id: int | None = None,
        sources: Sequence[CardId] | None = None,
        links: Sequence[CardId | str | Mapping[str, Any]] | None = None,
        find_similar: bool = False,
    ) -> Remembered:
        """Append a card. With a `key`, it is a new version of that fact.

        `links` are ids, keys, or dicts with `to` and perhaps `type` and `weight`.
        `find_similar` reports, in `similar`, other facts that it probably repeats or contradicts. It merges nothing.
        """
        arguments = locals()
        draft = {name: arguments[name] for name in drafts.FIELDS}
        self._scoped.writer()  # A pinned scope refuses before any search.
        similar = []
        if (
            as_switch("find_similar", find_similar) and as_text("text", text).strip()
        ):  # first, so that a failure here leaves nothing written
            search = Search.of(
                self._scoped, as_text("text", text)[:LONGEST_QUERY], {"embedding": embedding, "read_time": False}
            )
            similar = search.similar()
        [card] = self._remember_all([draft])
        others = tuple(hit for hit in similar if hit.id != card.id and (key is None or hit.key != key))
        return replace(card, similar=others) if others else card

    def remember_many(self, cards: Iterable[Mapping[str, Any]]) -> list[Remembered]:
        """Append cards, each a dict of `remember`'s arguments, in one transaction."""
        return self._remember_all(cards, "cards[{}]".format)

    def add_messages(self, thread: str, messages: Iterable[Any]) -> list[Remembered]:
        """Append turns of a conversation: dicts with `speaker` (or `role`), `text` (or `content`) and perhaps `at`.

        Messages of chat APIs and LangChain will do too. Those with no words, such as a call of a tool, are left out.
        """
        cards, thread = {}, as_text("thread", thread)
        for index, message in enumerate(as_items("messages", messages)):
            with located(f"messages[{index}]"):
                if (plain := plain_message(message)) is not None:
                    cards[index] = message_as_card(plain, thread)
        return self._remember_all(cards.values(), lambda place: f"messages[{list(cards)[place]}]")

    def learn(
        self,
        messages: Iterable[Any] | None = None,
        *,
        thread: str | None = None,
        extractor: Extractor | str | None = None,
        speakers: Sequence[str] | None = None,
        again: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> Learned:
        """Store the messages that are new to the thread, and learn facts from its unread turns.

        Without messages or a thread, it reads every thread. `speakers` are those whose turns teach: by default, all
        people. `again` also reads what another extractor has read. `progress` gets the turns done, and their total.
        """
        reader = extractor_from(self._scoped.store.extractor if extractor is None else extractor)
        learner = Learner(self._scoped, reader.name, as_switch("again", again), speakers)
        progress, stored = as_callback("progress", progress), []
        if messages is not None:
            thread = DEFAULT_THREAD if thread is None else as_text("thread", thread)
            stored = learner.store(messages, thread)
        learned = learner.read_all(reader, thread, progress)
        self._background.after_call(self.name)
        return replace(learned, messages=stored)

    def lesson(
        self, messages: Iterable[Any] | None = None, *, thread: str | None = None, speakers: Sequence[str] | None = None
    ) -> Lesson | None:
        """The first step of `learn`, for a model of your own: the oldest unread turns, or None if all are read."""
        learner = Learner(self._scoped, "caller", speakers=speakers)
        if messages is not None:
            thread = DEFAULT_THREAD if thread is None else as_text("thread", thread)
            learner.store(messages, thread)
        for turn_ids in learner.unread(thread):
            if (lesson := learner.lesson(turn_ids)).turns:
                return lesson
        return None

    def submit(
        self,
        turns: Lesson | Sequence[CardId],
        facts: Iterable[Mapping[str, Any]] | Mapping[str, Any] | str,
        *,
        extractor: str = "caller",
        speakers: Sequence[str] | None = None,
    ) -> Learned:
        """The second step: check and write the facts, or the model's whole reply, and mark the lesson as read."""
        if isinstance(turns, Lesson):
            taught = [said.speaker for said in map(turns._of, turns.turns) if said.teaches]
            turns, speakers = turns.turns, taught if speakers is None else speakers
        learner = Learner(self._scoped, as_text("extractor", extractor), speakers=speakers)
        turn_ids = [as_id("turns", turn) for turn in as_items("turns", turns)]
        return learner.submit(turn_ids, proposals.submitted(facts))

    def profile(self, *, as_of: Time | None = None, max_event_id: int | None = None, k: int = 100) -> list[Card]:
        """The cards that should always be in mind: standing instructions, constraints, then the rest by importance."""
        return self._scoped.read(Card, "profile", as_of, max_event_id, k=k)

    def context(
        self,
        text: str,
        max_tokens: int = 800,
        *,
        count_tokens: Callable[[str], int] = estimated_tokens,
        **options: Unpack[SearchOptions],
    ) -> str:
        """The profile, and what bears on a text, for a prompt. It is empty if the scope has neither."""
        return context_for(self._scoped, text, max_tokens, count_tokens, options)

    def retract(
        self, card_id: CardId, *, at: Time | None = None, reason: str | None = None, idempotency_key: str | None = None
    ) -> int:
        """Take a card back, so that the version before it holds again. Returns the tombstone's id."""
        return self._scoped.change("retract", card_id=card_id, at=at, reason=reason, idempotency_key=idempotency_key)

    def forget(
        self, key: str, *, at: Time | None = None, reason: str | None = None, idempotency_key: str | None = None
    ) -> int:
        """End a fact, so that no version holds. Returns the tombstone's id."""
        return self._scoped.change("forget", key=key, at=at, reason=reason, idempotency_key=idempotency_key)

    def erase_card(self, card_id: CardId) -> int:
        """Remove a card's content from all time. Like the other erasures, it returns the number of cards erased."""
        return self._scoped.change("erase_card", card_id=card_id)

    def erase_cards(self, card_ids: Sequence[CardId]) -> int:
        """Erase these cards, such as those that `find_text` showed, and what derives from them: all or none."""
        return self._scoped.change("erase_cards", card_ids=card_ids)

    def erase_thread(self, thread: str) -> int:
        """Erase a conversation, and what was learned from it."""
        return self._scoped.change("erase_thread", thread=thread)

    def erase_key(self, key: str) -> int:
        return self._scoped.change("erase_key", key=key)

    def erase_scope(self) -> int:
        return self._scoped.change("erase_scope")

    def embed(self, *, progress: Callable[[int], object] | None = None) -> int:
        """Give a vector to each card that lacks one, and return how many. `progress` gets each batch's size."""
        return fill_vectors(self._scoped, progress)

    def get(self, key: str, *, as_of: Time | None = None, max_event_id: int | None = None) -> Card | None:
        return next(iter(self._scoped.read(Card, "get", as_of, max_event_id, key=key)), None)

    def effective(self, *, as_of: Time | None = None, max_event_id: int | None = None) -> Iterator[Card]:
        """Every card that holds, oldest first. They come in pages, and no connection is kept in between."""
        clocks = self._scoped.pin.clocks(as_of, max_event_id)
        reader = self._scoped.reader(max_event_id)
        ids = reader.one(statements.select(_EFFECTIVE_IDS, statements.only_value, scope=self.name, **clocks))
        for start in range(0, len(ids), PAGE):
            for card in self._scoped.cards(reader, ids[start : start + PAGE]):
                yield card

    def history(self, key: str, *, max_event_id: int | None = None) -> list[Event]:
        """A fact's versions and tombstones, in the order in which they take effect."""
        pin = self._scoped.pin.ceiling(max_event_id)
        return self._scoped.reader(pin).all(
            statements.rows(Event, "history", scope=self.name, key=key, max_event_id=pin)
        )

    def changes(self, after: int = 0, *, max_event_id: int | None = None, max_events: int | None = None) -> list[Event]:
        """The events after an id, in commit order."""
        pin = self._scoped.pin.ceiling(max_event_id)
        return self._scoped.reader(pin).all(
            statements.rows(Event, "changes", scope=self.name, after=after, max_event_id=pin, max_events=max_events)
        )

    def head(self, recorded_at: Time | None = None) -> int:
        """The newest event's id (by `recorded_at`, if given), or 0."""
        head = statements.scalar("head", scope=self.name, recorded_at=recorded_at, max_event_id=self.max_event_id)
        return int(self._scoped.reader().one(head))

    def search(self, query: str, *, rerank: bool | Reranker = False, **options: Unpack[SearchOptions]) -> list[Hit]:
        """The best visible cards. It never abstains."""
        return (Search.of(self._scoped, query, options)).hits(rerank)

    def recall(
        self,
        query: str,
        *,
        threshold: float | None = None,
        window: int | None = None,
        links: bool = False,
        rerank: bool | Reranker = False,
        judge: Judge | Panel | None = None,
        **options: Unpack[SearchOptions],
    ) -> Recall:
        """Search, and abstain unless some hit's evidence reaches the threshold.

        `window` also widens hits to passages of that many turns. A `judge` decides where the evidence is doubtful.
        `links` adds the cards linked to the answers. Unless the read is pinned, the answers count as used.
        """
        search, links = Search.of(self._scoped, query, options), as_switch("links", links)
        result = search.recall(threshold, window, rerank, judge)
        answers = [hit.id for hit in result.hits if result.verdict or hit.evidence >= result.threshold]
        if links and answers:
            result = replace(result, links=search.links(answers, result.period))
        if search.options["max_event_id"] is None:
            outdated = {hit.id for hit in result.hits if hit.outdated_by}
            self._background.after_call(self.name, [card_id for card_id in answers if card_id not in outdated])
        return result

    def why_not(
        self, card_id: CardId, query: str, *, threshold: float | None = None, **options: Unpack[SearchOptions]
    ) -> WhyNot:
        """Say why `recall` with these arguments does or does not return a card."""
        return (Search.of(self._scoped, query, options)).why_not(as_id("card_id", card_id), threshold)

    def sift(
        self, criterion: str, *, judge: Judge | Panel, as_of: Time | None = None, max_event_id: int | None = None
    ) -> Verdict:
        """Have a judge read every effective card, and keep those that meet a condition in words."""
        panel, criterion = as_panel(judge), as_text("criterion", criterion)
        cards = [card for card in self.effective(as_of=as_of, max_event_id=max_event_id)]
        return bridge.blocking(panel._review, "criterion", criterion, cards)

    def threshold(self) -> float:
        """The evidence that an answer needs here with this embedder, unless an argument or the environment says."""
        stored = statements.scalar(
            "threshold", scope=self.name, embedder=self._scoped.model_name, max_event_id=self.max_event_id
        )
        return float(self._scoped.reader().one(stored))

    def set_threshold(self, threshold: float | None) -> int:
        """Store a threshold for this scope and embedder; None restores the default. Returns the event's id."""
        return self._scoped.change("set_threshold", threshold=threshold, embedder=self._scoped.model_name)

    def pinned(self, max_event_id: int | None = None, as_of: Time | None = None) -> "Scope":
        """A read-only scope that later writes cannot change: by default, at this head and this moment."""
        held, ceiling = self._scoped.pin, self._scoped.pin.ceiling(max_event_id)
        clock = self._scoped.reader(ceiling).one(
            statements.request("lookup", "clock", scope=self.name, max_event_id=ceiling)
        )
        present = clock["present"] and as_time("now", clock["present"])
        pin = Pin(
            max_event_id=clock["head"] if ceiling is None else ceiling,
            as_of=held.as_of if as_of is None else as_time("as_of", as_of),
            now=held.now if max_event_id is None and held.now else present,
        )
        return Scope(replace(self._scoped, pin=pin, is_read_only=True))

    def link(
        self,
        card_id: CardId,
        to_id: CardId,
        *,
        type: str | None = None,
        weight: float | None = None,
        at: Time | None = None,
    ) -> int:
        """Link one card's fact to another's, by default as `related_to` with weight 1. Returns the event's id."""
        return self._scoped.change("link", card_id=card_id, to_id=to_id, type=type, weight=weight, at=at)

    def unlink(self, card_id: CardId, to_id: CardId, *, type: str | None = None, at: Time | None = None) -> int:
        """Remove the links between two facts, in both directions: those of one type, or all."""
        return self._scoped.change("unlink", card_id=card_id, to_id=to_id, type=type, at=at)

    def graph(
        self,
        card_ids: CardId | Sequence[CardId],
        *,
        depth: int = 1,
        types: Sequence[str] | None = None,
        k: int = 100,
        as_of: Time | None = None,
        max_event_id: int | None = None,
    ) -> list[Link]:
        """Up to `k` links around these cards' facts, nearest first, between the versions that hold."""
        starts = [card_ids] if isinstance(card_ids, int | Card) else card_ids
        clocks = self._scoped.pin.clocks(as_of, max_event_id)
        return self._scoped.reader(max_event_id).all(
            statements.links(scope=self.name, card_ids=starts, depth=depth, types=types, k=k, **clocks)
        )

    def reinforce(self, card_ids: Sequence[CardId], *, at: Time | None = None) -> int:
        """Record a use of these cards' facts, as `recall` does by itself. Returns the event's id."""
        return self._scoped.change("reinforce", card_ids=card_ids, at=at)

    def status(self, card_id: CardId, *, as_of: Time | None = None, max_event_id: int | None = None) -> Status:
        return (self._scoped.read(Status, "status", as_of, max_event_id, card_id=card_id))[0]

    def consolidate(
        self,
        card_ids: Sequence[CardId] | None = None,
        *,
        goal: CardId | None = None,
        summary: str | None = None,
        embedding: "Vector | None" = None,
        at: Time | None = None,
        max_event_id: int | None = None,
    ) -> Card:
        """Fold cards, or a goal and those that achieve it, into one insight. Retract the insight to undo that.

        A `summary` is refused if a card has gone that held at `max_event_id`: by default, when the call began.
        """
        return insights.consolidate(self._scoped, summary, embedding, max_event_id, card_ids=card_ids, goal=goal, at=at)

    def sleep(
        self, *, dry_run: bool = False, at: Time | None = None, summarizer: Summarizer | None = None
    ) -> list[Cluster]:
        """Fold each cluster of recent, similar cards into an insight, or with `dry_run` only show them."""
        return insights.sleep(self._scoped, dry_run, at, summarizer)

    def feedback(
        self, about: CardId | str, reward: float, *, embedding: "Vector | None" = None, at: Time | None = None
    ) -> int:
        """Record how a card, or what a text describes, turned out: from -1 to 1. Returns the event's id."""
        self._scoped.writer()
        subject = outcomes.subject_arguments(self._scoped, about, embedding)
        text = about if isinstance(about, str) else None
        return self._scoped.change("feedback", reward=reward, text=text, at=at, **subject)

    def valence(
        self,
        about: CardId | str,
        *,
        embedding: "Vector | None" = None,
        as_of: Time | None = None,
        max_event_id: int | None = None,
    ) -> Valence:
        """What the outcomes near a card or a text say of it."""
        subject = outcomes.subject_arguments(self._scoped, about, embedding)
        return (self._scoped.read(Valence, "valence", as_of, max_event_id, **subject))[0]

    def settings(self, *, max_event_id: int | None = None) -> dict[str, Any]:
        pin = self._scoped.pin.ceiling(max_event_id)
        return dict(self._scoped.reader(pin).one(statements.scalar("settings", scope=self.name, max_event_id=pin)))

    def configure(self, /, **settings: float | bool | str | None) -> int:
        """Change some of the scope's settings; None restores a default. Returns the event's id."""
        return self._scoped.change("configure", settings=settings)

    def _remember_all(self, cards: Iterable[Mapping[str, Any]], place: Place = None) -> list[Remembered]:
        written = remember_all(self._scoped, cards, place)
        self._background.after_call(self.name)
        return written
