"""The public data sets, read into cards and questions. Labels never go into a card."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import memdb
from memdb.client.writing.messages import message_as_card
from memdb.evaluation import Question, Report, evaluate

LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}


@dataclass(frozen=True)
class AboutAChange(Question):
    """`stale` are the cards that gave the answer at another time."""

    stale: Sequence[int] = ()


@dataclass
class Corpus:
    """One scope's worth. Questions name their answers by position in `cards` until the corpus is stored."""

    cards: list[dict[str, Any]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    extractor: memdb.Extractor | None = None  # who reads the turns once they are stored

    def keeping(self, positions: Iterable[int]) -> "Corpus":
        """Only these cards. Questions about the others become unanswerable."""
        moved = {old: new for new, old in enumerate(positions)}
        questions = [replace(q, ids=[moved[old] for old in q.ids if old in moved]) for q in self.questions]
        return Corpus([self.cards[old] for old in moved], questions)

    def mistyped(self) -> "Corpus":
        """Each question with a letter dropped from the middle of its two longest words."""

        def slip(text: str) -> str:
            for word in sorted(re.findall(r"[^\W\d_]{6,}", text), key=len)[-2:]:
                text = text.replace(word, word[: len(word) // 2] + word[len(word) // 2 + 1 :])
            return text

        return Corpus(self.cards, [replace(question, text=slip(question.text)) for question in self.questions])

    def store(self, db: memdb.Database, name: str) -> "Stored":
        scope = db.scope(name)
        written = scope.remember_many(message_as_card(card) if "speaker" in card else card for card in self.cards)
        if self.extractor:
            scope.learn(extractor=self.extractor)

        def with_ids(question: Question) -> Question:
            if isinstance(question, AboutAChange):
                question = replace(question, stale=[written[position].id for position in question.stale])
            return replace(question, ids=[written[position].id for position in question.ids])

        return Stored(name, [with_ids(question) for question in self.questions])


@dataclass
class Stored:
    scope: str
    questions: list[Question]


def store_all(db: memdb.Database, name: str, corpora: Iterable[Corpus]) -> list[Stored]:
    return [corpus.store(db, f"{name}/{number}") for number, corpus in enumerate(corpora)]


def evaluate_all(db: memdb.Database, stored: list[Stored], **options: Any) -> Report:
    reports = [evaluate(db.scope(each.scope), each.questions, **options) for each in stored]
    return Report([outcome for report in reports for outcome in report.outcomes])


def read(folder: Path, pattern: str) -> Any:
    files = sorted(folder.glob(pattern))
    if not files:
        raise SystemExit(f"there is no {pattern} in {folder}: docs/benchmarks.md says where to get it")
    if files[0].suffix == ".jsonl":
        return [json.loads(line) for line in files[0].read_bytes().splitlines()]
    return json.loads(files[0].read_bytes())


def locomo(data: Path) -> list[Corpus]:
    corpora = []
    for sample in read(data / "locomo", "locomo*.json"):
        corpus, positions, conversation = Corpus(), {}, sample["conversation"]
        for session in (name for name in conversation if re.fullmatch(r"session_\d+", name)):
            at = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            for turn in conversation[session]:
                positions[turn["dia_id"]] = len(corpus.cards)
                photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                corpus.cards.append(
                    {"speaker": turn["speaker"], "text": turn["text"] + photo, "at": at, "thread": session}
                )
        for qa in sample["qa"]:
            cited = re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))
            if evidence := sorted({positions[turn] for turn in cited if turn in positions}):
                corpus.questions.append(Question(qa["question"], evidence, category=LOCOMO_CATEGORIES[qa["category"]]))
        corpora.append(corpus)
    return corpora


def longmemeval(data: Path) -> list[Corpus]:
    def when(text: str) -> datetime:
        return datetime.strptime(re.sub(r" \(\w+\)", "", text), "%Y/%m/%d %H:%M").replace(tzinfo=UTC)

    corpora = []
    for record in read(data / "longmemeval", "longmemeval*.json"):
        corpus, evidence = Corpus(), []
        for number, (date, turns) in enumerate(zip(record["haystack_dates"], record["haystack_sessions"], strict=True)):
            for turn in (turn for turn in turns if turn["content"].strip()):
                evidence += [len(corpus.cards)] * bool(turn.get("has_answer"))
                corpus.cards.append(
                    {"speaker": turn["role"], "text": turn["content"], "at": when(date), "thread": str(number)}
                )
        unanswerable = record["question_id"].endswith("_abs")
        if evidence or unanswerable:
            # Some sessions are stamped later on the day of the question.
            now = max(when(record["question_date"]), *(card["at"] for card in corpus.cards))
            ids = [] if unanswerable else evidence
            corpus.questions.append(Question(record["question"], ids, category=record["question_type"], now=now))
            corpora.append(corpus)
    return corpora


def xquad(data: Path, text_language: str, question_language: str | None = None) -> tuple[Corpus, list[int]]:
    """The paragraphs with their questions, and the article that each paragraph is from."""
    texts, asked = (
        [
            (article, paragraph)
            for article, a in enumerate(read(data / "xquad", f"xquad.{language}.json")["data"])
            for paragraph in a["paragraphs"]
        ]
        for language in (text_language, question_language or text_language)
    )
    questions = [Question(qa["question"], [n]) for n, (_, paragraph) in enumerate(asked) for qa in paragraph["qas"]]
    return Corpus([{"text": paragraph["context"]} for _, paragraph in texts], questions), [
        article for article, _ in texts
    ]


def nomiracl(data: Path) -> list[dict[str, Any]]:
    return list(read(data / "nomiracl", "ru.test.jsonl"))


def rubq(data: Path) -> Corpus:
    """RuBQ's paragraphs among NoMIRACL's passages."""
    records = read(data / "rubq", "questions.jsonl")
    others = [passage["text"] for query in nomiracl(data) for passage in query["passages"]]
    positions = {text: n for n, text in enumerate(dict.fromkeys([*(record["context"] for record in records), *others]))}
    questions = [Question(record["question"], [positions[record["context"]]]) for record in records]
    return Corpus([{"text": text} for text in positions], questions)


@dataclass(frozen=True)
class Edit:
    key: str
    old: str
    new: str
    question: str


def mquake_edits(data: Path) -> list[Edit]:
    edits: dict[str, Edit] = {}
    for case in read(data / "mquake", "MQuAKE*.json"):
        for rewrite in case["requested_rewrite"]:
            key, prompt = f"{rewrite['subject']}/{rewrite['relation_id']}", rewrite["prompt"].format(rewrite["subject"])
            old, new = (f"{prompt} {rewrite[target]['str']}" for target in ("target_true", "target_new"))
            edits.setdefault(key, Edit(key, old, new, rewrite["question"]))
    return list(edits.values())


def mquake(data: Path) -> Corpus:
    edits = mquake_edits(data)
    return Corpus(
        [{"text": edit.new} for edit in edits], [Question(edit.question, [n]) for n, edit in enumerate(edits)]
    )


def personal() -> list[Corpus]:
    """Short facts about people, asked in other words. Written and labelled by a model for this project."""
    corpora = []
    for group in read(Path(__file__).parent, "personal.json").values():
        answerable = [Question(q, [n]) for n, (_, *questions) in enumerate(group["facts"]) for q in questions]
        unanswerable = [Question(question) for question in group["unanswerable"]]
        corpora.append(Corpus([{"text": fact[0]} for fact in group["facts"]], answerable + unanswerable))
    return corpora
