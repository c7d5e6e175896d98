"""Stand-ins for a hosted extractor, which replay facts that a model extracted without seeing any question."""

from typing import Any

import memdb
from benchmarks import changes, written
from benchmarks.datasets import Corpus, read


class Replay:
    name = "replay"

    def __init__(self, facts_by_text: dict[str, list[dict[str, Any]]]) -> None:
        self._facts_by_text = facts_by_text

    def __repr__(self) -> str:
        return "Replay()"

    def extract(self, lesson: memdb.Lesson) -> list[dict[str, Any]]:
        return [fact | {"source": turn.id} for turn in lesson.turns for fact in self._facts_by_text.get(turn.text, [])]


def talk_replayed() -> list[Corpus]:
    extracted = read(changes.TALK, "a.facts.json") | read(changes.TALK, "b.facts.json")
    return [
        _replayed(conversation, [(fact["turn"], fact) for fact in extracted[conversation["name"]]])
        for conversation in changes.talk_conversations()
    ]


def chats_replayed() -> list[Corpus]:
    """The written chats, with the facts that are marked in them."""

    def proposal(fact: dict[str, str]) -> dict[str, Any]:
        key = f"user/{fact['attribute']}/{fact['slot']}"
        return {"key": key, "quote": fact["quote"], "text": fact["quote"], "ends": fact["mark"] == "x"}

    return [
        _replayed(chat, [(turn["id"], proposal(fact)) for turn in chat["turns"] for fact in turn["facts"]])
        for chat in written.conversations()
    ]


def read_by(extractor: memdb.Extractor, corpora: list[Corpus]) -> list[Corpus]:
    return [Corpus(corpus.cards, corpus.questions, extractor) for corpus in corpora]


def _replayed(conversation: dict[str, Any], facts: list[tuple[str, dict[str, Any]]]) -> Corpus:
    by_text = {
        f"{turn['role']}: {turn['text']}": [fact for turn_id, fact in facts if turn_id == turn["id"]]
        for turn in conversation["turns"]
    }
    return read_by(Replay(by_text), [changes.chat_corpus(conversation)])[0]
