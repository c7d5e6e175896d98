"""The data sets in which facts change, read into cards without keys. Labels never go into a card."""

import json
import random
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.datasets import AboutAChange, Corpus, mquake_edits, read
from benchmarks.dyknow import terms

TALK = Path(__file__).with_name("talk")
TALK_ASKED = datetime(2026, 12, 20, tzinfo=UTC)
WORDINGS = [
    "{holder} is {office}",
    "The post of {office} is held by {holder}",
    "{holder} serves as {office}",
    "Sworn in as {office}: {holder}",
    "For the record, {office} is {holder}",
    "Heard on the radio that {holder} has been made {office}",
    "As {office}, {holder} gave a first speech today",
]


def mquake(data: Path) -> list[Corpus]:
    """Every fact in 2020, and a new value for every other one in 2024."""
    edits = mquake_edits(data)
    corpus = Corpus([{"text": edit.old, "valid_from": "2020-01-01"} for edit in edits])
    for n, edit in enumerate(edits):
        if n % 2:
            corpus.questions.append(AboutAChange(edit.question, [n], category="never changed"))
        else:
            corpus.questions.append(AboutAChange(edit.question, [len(corpus.cards)], category="changed", stale=[n]))
            corpus.cards.append({"text": edit.new, "valid_from": "2024-01-01"})
    return [corpus]


def factconsolidation(data: Path) -> list[Corpus]:
    """The single-hop records. A fact's number becomes its time."""
    corpora = []
    for record in read(data / "factconsolidation", "Conflict_Resolution.json"):
        if "_sh_" not in (source := record["metadata"]["source"]):
            continue
        facts = re.findall(r"(?m)^\d+\. (.*)$", record["context"])
        uses = Counter(word for fact in facts for word in _words(fact))
        start = datetime(2020, 1, 1, tzinfo=UTC)
        corpus = Corpus([{"text": fact, "valid_from": start + timedelta(hours=n)} for n, fact in enumerate(facts)])
        for question, (answer, *_) in zip(record["questions"], record["answers"], strict=True):
            # The set gives only the answer's words. Of the facts that hold them, the one most like the question.
            asked = _words(question)
            answer = answer.removesuffix(".")
            holding = [n for n, fact in enumerate(facts) if answer in fact[1:]]
            right = max(holding, key=lambda n: (sum(1 / uses[word] for word in sorted(asked & _words(facts[n]))), n))
            frame = facts[right][: facts[right].rindex(answer)]
            stale = [n for n, fact in enumerate(facts) if n != right and fact.startswith(frame)]
            corpus.questions.append(AboutAChange(question, [right], category=source.rpartition("_")[2], stale=stale))
        corpora.append(corpus)
    return corpora


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def situatedqa(data: Path) -> list[Corpus]:
    """The first 200 questions whose two answers start two or more years apart: now, and in a year between."""
    corpus = Corpus()
    for record in read(data / "situatedqa", "temp.dev.jsonl"):
        timeline = (record["timelines"] or [{}])[0]
        old, new = ((timeline.get(f"{age}_start") or {}).get("year") for age in ("prev", "cur"))
        if not (old and new and new - old >= 2) or len(corpus.cards) == 400:
            continue
        n, question = len(corpus.cards), record["question"]
        for age, year in (("prev", old), ("cur", new)):
            text = f"{question}: {timeline[f'{age}_answers'][0]}"
            corpus.cards.append({"text": text, "valid_from": datetime(year, 1, 1, tzinfo=UTC)})
        corpus.questions += [
            AboutAChange(question, [n + 1], category="now", stale=[n]),
            AboutAChange(f"{question} in {(old + new) // 2}", [n], category="in a past year", stale=[n + 1]),
        ]
    return [corpus]


def dyknow(data: Path) -> list[Corpus]:
    """The last three holders of each office, each in other words."""
    by_office, chance, corpus = defaultdict(list), random.Random(1), Corpus()
    for term in sorted(terms(data), key=lambda term: term.start):
        by_office[term.question].append(term)
    for question, held in by_office.items():
        first, office = len(corpus.cards), question.removeprefix("Who is ").rstrip("?")
        for term, wording in zip(held[-3:], chance.sample(WORDINGS, 3), strict=False):
            corpus.cards.append({"text": wording.format(holder=term.holder, office=office), "valid_from": term.start})
        *stale, right = range(first, len(corpus.cards))
        corpus.questions.append(AboutAChange(question, [right], stale=stale))
    return [corpus]


def beam(data: Path) -> list[Corpus]:
    """The users' turns, with the kinds of question that a few turns answer."""

    def turns_in(cited: Any) -> list[int]:
        parts = cited.values() if isinstance(cited, dict) else cited or []
        return [turn for part in parts for turn in ([part] if isinstance(part, int) else turns_in(part))]

    corpora = []
    for chat in sorted((data / "beam").glob("*/*/chat.json")):
        corpus, positions, at = Corpus(), {}, datetime(2024, 1, 1, tzinfo=UTC)
        for batch in json.loads(chat.read_bytes()):
            for turn in (turn for exchange in batch["turns"] for turn in exchange if turn["role"] == "user"):
                at += timedelta(minutes=1)
                if turn.get("time_anchor"):
                    at = max(at, datetime.strptime(turn["time_anchor"], "%B-%d-%Y").replace(tzinfo=UTC))
                positions[turn["id"]] = len(corpus.cards)
                text = re.sub(r"\s*->->\s*\S+", "", turn["content"])
                corpus.cards.append({"speaker": "user", "text": text, "at": at, "thread": str(batch["batch_number"])})
        probes = read(chat.parent / "probing_questions", "probing_questions.json")
        for kind in ("knowledge_update", "information_extraction", "temporal_reasoning"):
            for probe in probes[kind]:
                cited = probe.get("source_chat_ids") or {}
                changed = (cited.get("updated_info"), cited.get("original_info")) if "update" in kind else (cited, [])
                right, stale = ([positions[n] for n in turns_in(each) if n in positions] for each in changed)
                if right:
                    stale = [n for n in stale if n not in right]
                    category = kind.replace("_", " ")
                    corpus.questions.append(
                        AboutAChange(probe["question"], right, category=category, now=at, stale=stale)
                    )
        corpora.append(corpus)
    return corpora


def talk_conversations() -> list[dict[str, Any]]:
    return [each for file in ("a.json", "b.json") for each in read(TALK, file)["conversations"]]


def talk() -> list[Corpus]:
    """Year-long chats with an assistant, in which facts come up in passing. Written and labelled by a model."""
    return [chat_corpus(conversation) for conversation in talk_conversations()]


def chat_corpus(conversation: dict[str, Any]) -> Corpus:
    positions = {turn["id"]: n for n, turn in enumerate(conversation["turns"])}
    return Corpus(
        [
            {"speaker": turn["role"], "text": turn["text"], "at": turn["at"], "thread": turn["session"]}
            for turn in conversation["turns"]
        ],
        [
            AboutAChange(
                asked["question"],
                [positions[turn] for turn in asked["gold"]],
                category=asked["kind"],
                now=TALK_ASKED,
                stale=[positions[turn] for turn in asked["stale"]],
            )
            for asked in conversation["questions"]
        ],
    )
