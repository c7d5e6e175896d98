# Generated from ../aio/limits.py by `make generate`. Do not edit.
"""The limits are SQL's. A long text is put to it first, since a model could spend minutes on one that it refuses."""

from memdb.client import statements
from memdb.client.sync.store import Store

WORTH_ASKING = 5000  # characters: the model takes far longer over these than a round trip does


def check_text(store: Store, text: str) -> None:
    if store.embedder and len(text) > WORTH_ASKING:
        store.read(statements.scalar("_check_statement", text=text))


def check_query(store: Store, query: str) -> None:
    if store.embedder and len(query) > WORTH_ASKING:
        store.read(statements.scalar("_check_query", query=query))
