"""Judges read doubtful hits, and say which of them answer the question."""

from memdb.models.chat import MalformedReplyError
from memdb.models.judges.chat import ChatJudge
from memdb.models.judges.local import LocalJudge
from memdb.models.judges.panel import Panel
from memdb.models.judges.protocol import Judge, Task

__all__ = ["ChatJudge", "Judge", "LocalJudge", "MalformedReplyError", "Panel", "Task"]
