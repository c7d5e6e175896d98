"""Labelled questions, and the JSON Lines that hold them."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memdb._failures import located
from memdb.client.arguments import Time, as_flag, as_integer, as_text, as_time, list_of
from memdb.errors import InvalidInputError
from memdb.transfer.json_text import json_lines
from memdb.transfer.records import Bad
from memdb.transfer.source import one_source


@dataclass(frozen=True)
class Question:
    """`ids` and `keys` are the cards that answer it. With neither, the right answer is "I don't know"."""

    text: str
    ids: Sequence[int] = ()
    keys: Sequence[str] = ()
    category: str | None = None
    as_of: Time | None = None
    now: Time | None = None

    @property
    def answerable(self) -> bool:
        return bool(self.ids or self.keys)


def read_questions(path: str | os.PathLike[str]) -> list[Question]:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InvalidInputError("path must be a file's name")
    questions = []
    with ExitStack() as stack:
        try:
            records = list(json_lines(one_source(Path(path), stack)))
        except OSError as error:
            raise InvalidInputError(f"{path}: {error.strerror}") from error
        for record in records:
            with located(record.place):
                if isinstance(record, Bad):
                    raise record.error
                questions.append(_question({name: value for name, value in record.fields.items() if value is not None}))
    return questions


def _question(fields: dict[str, Any]) -> Question:
    if "question" not in fields:
        raise InvalidInputError(f"there is no question among the fields {', '.join(fields)}", 'Name one "question".')
    question = Question(
        text=as_text("question", fields["question"]),
        ids=list_of(as_integer)("ids", fields.get("ids", [])),
        keys=list_of(as_text)("keys", fields.get("keys", [])),
        category=str(fields["category"]) if "category" in fields else None,
        **{name: as_time(name, fields[name]) for name in ("as_of", "now") if name in fields},
    )
    # A misspelt "ids" must not turn a question into an unanswerable one.
    stated = as_flag("answerable", fields.get("answerable", question.answerable or not fields.keys() & {"ids", "keys"}))
    if stated != question.answerable:
        raise InvalidInputError(
            "the question has no ids or keys" if stated else "an unanswerable question has ids or keys",
            'Give "ids" or "keys" for the cards that answer it, or "answerable": false.',
        )
    return question
