"""What memdb needs of a judge."""

from collections.abc import Iterable
from typing import Literal, Protocol

from memdb.errors import ModelError

# "question": which texts directly answer it? "criterion": which texts meet it?
Task = Literal["question", "criterion"]


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def select(self, task: Task, wording: str, texts: list[str]) -> Iterable[int]:
        """The numbers, from 1, of the texts that pass."""


class MalformedReplyError(ModelError):
    """A judge replied with something other than a verdict. The panel asks again."""
