"""Judges read doubtful hits, and say which of them answer the question."""

from memdb.judges.chat import ChatJudge
from memdb.judges.local import LocalJudge
from memdb.judges.panel import Panel
from memdb.judges.protocol import Judge, MalformedReplyError, Task

__all__ = ["ChatJudge", "Judge", "LocalJudge", "MalformedReplyError", "Panel", "Task"]
