"""The public names of `memdb.models.judges`."""

from memdb.models.judges import ChatJudge, Judge, LocalJudge, MalformedReplyError, Panel, Task

__all__ = ["ChatJudge", "Judge", "LocalJudge", "MalformedReplyError", "Panel", "Task"]
