"""memdb as a LangGraph store. It needs the extra: pip install 'memdb-pg[langgraph]'."""

try:
    import langgraph.store.base  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError("memdb.langgraph needs LangGraph: pip install 'memdb-pg[langgraph]'") from error

from memdb.langgraph.items import Version
from memdb.langgraph.store import MemdbStore

__all__ = ["MemdbStore", "Version"]
