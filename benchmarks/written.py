"""Chats and notes that a model wrote and labelled for this project. written/README.md gives their formats."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.changes import TALK_ASKED, chat_corpus
from benchmarks.datasets import AboutAChange, Corpus
from memdb.evaluation import Question

FOLDER = Path(__file__).with_name("written")
LANGUAGES = ("en", "ru")
FACT = re.compile(r"\{(?P<attribute>\w+) (?P<mark>[=>x]) (?P<slot>[^|]+)\|(?P<quote>[^}]*)\}")


def conversations() -> list[dict[str, Any]]:
    """In the shape of the talk set. A user's turn also lists its `facts`."""
    found = []
    for file in sorted(FOLDER.glob("chat-*.txt")):
        turns: list[dict[str, Any]] = []
        questions, day, at = [], "", TALK_ASKED
        for line in filter(None, file.read_text(encoding="utf-8").splitlines()):
            label, _, rest = line.partition(" ")
            if label == "@":
                day = rest.strip()
                at = datetime.fromisoformat(day).replace(hour=10, tzinfo=UTC)
            elif label == "Q":
                kind, question, *cited = (field.strip() for field in rest.split("|"))
                gold, stale = ([f"U{number}" for number in re.findall(r"\d+", each)] for each in cited)
                questions.append({"kind": kind, "question": question, "gold": gold, "stale": stale})
            else:
                at += timedelta(minutes=1)
                role = "assistant" if label == "A" else "user"
                facts = [fact.groupdict() for fact in FACT.finditer(rest)]
                text = FACT.sub(r"\g<quote>", rest)
                turns.append({"id": label, "session": day, "at": at, "role": role, "text": text, "facts": facts})
        found.append({"name": file.stem, "turns": turns, "questions": questions})
    return found


def chats() -> list[Corpus]:
    return [chat_corpus(conversation) for conversation in conversations()]


def replies() -> list[Corpus]:
    """The same chats, with questions that the assistant's turn answers."""
    asked = [line.split(" | ") for line in (FOLDER / "replies.txt").read_text(encoding="utf-8").splitlines()]
    corpora = []
    for chat in conversations():
        corpora.append(Corpus(chat_corpus(chat).cards))
        for n, turn in enumerate(chat["turns"]):
            place = f"{chat['name'].removeprefix('chat-')} {turn['id']}"
            corpora[-1].questions += [Question(text, [n + 1], now=TALK_ASKED) for at, text in asked if at == place]
    return corpora


def notes() -> list[Corpus]:
    """Each case among the notes of three others, since few scopes hold nothing else."""
    corpora = []
    for language in LANGUAGES:
        cases = _cases(language)
        scopes = len(cases) // 4
        for first in range(scopes):
            corpora.append(Corpus())
            for number, case in enumerate(cases[first::scopes]):
                _add_case(corpora[-1], case, first + number, as_turns=False)
    return corpora


def notes_in_chats() -> list[Corpus]:
    """The cases that the question words plainly, among a chat's turns: every other one as turns, the rest as notes."""
    corpora = []
    for language in LANGUAGES:
        cases = [case for case in _cases(language) if case[0] not in ("other_words", "unanswerable")]
        hosts = [chat_corpus(chat) for chat in conversations() if chat["name"].startswith(f"chat-{language}")]
        for first, host in enumerate(hosts * 2):
            corpora.append(Corpus(list(host.cards)))
            for number, case in enumerate(cases[first :: 2 * len(hosts)]):
                _add_case(corpora[-1], case, number, as_turns=number % 2 == 0)
    return corpora


def _cases(language: str) -> list[list[str]]:
    lines = (FOLDER / f"notes-{language}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if line]


def _add_case(corpus: Corpus, case: list[str], number: int, as_turns: bool) -> None:
    kind, question, *marked = case
    right, stale = ([len(corpus.cards) + n for n, note in enumerate(marked) if note[0] == mark] for mark in "+-")
    corpus.questions.append(AboutAChange(question, right, category=kind, now=TALK_ASKED, stale=stale))
    for n, note in enumerate(marked):
        at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=number * 67 % 270 + 25 * n)
        turn = {"speaker": "user", "thread": f"{number}/{n}"} if as_turns else {}
        corpus.cards.append({"text": note[1:], "valid_from": at, **turn})
