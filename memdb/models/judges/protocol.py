"""What memdb needs of a judge."""

from collections.abc import Iterable
from typing import Literal, Protocol, get_args

from memdb.errors import InvalidInputError

# "question": which texts directly answer it? "criterion": which texts meet it?
Task = Literal["question", "criterion"]


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def select(self, task: Task, wording: str, texts: list[str]) -> Iterable[int]:
        """The numbers, from 1, of the texts that pass."""


def check_task(task: object) -> None:
    if not isinstance(task, str) or task not in get_args(Task):
        raise InvalidInputError('task must be "question" or "criterion"')
