"""The public names of `memdb.models.summarizers`."""

from memdb.models.summarizers import ChatSummarizer, Summarizer

__all__ = ["ChatSummarizer", "Summarizer"]
