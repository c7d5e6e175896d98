"""The call of a summariser, with its answer checked. It blocks, so the async API runs it in a thread."""

from memdb.errors import MemdbError, ModelError
from memdb.models.summarizers import Summarizer


def summary_by(summarizer: Summarizer, texts: list[str]) -> str:
    try:
        summary = summarizer(texts)
    except MemdbError:
        raise
    except Exception as error:
        raise ModelError(f"the summariser failed: {type(error).__name__}: {error}") from error
    if not isinstance(summary, str) or not summary.strip():
        raise ModelError("the summariser gave no text")
    return summary
