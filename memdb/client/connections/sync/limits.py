# Generated from ../aio/limits.py by `make generate`. Do not edit.
"""The limits are SQL's. A long text's length is put to it first, before a model or the network spends time on it."""

from collections.abc import Mapping

from memdb.client import statements
from memdb.client.connections.sync.store import Store

# In characters. A model takes far longer over the first than a round trip does, and sending does over the second.
WORTH_ASKING = 5000
WORTH_ASKING_WITHOUT_MODEL = 100_000


def check_lengths(store: Store, arguments: Mapping[str, object]) -> None:
    shortest = WORTH_ASKING if store.embedder else WORTH_ASKING_WITHOUT_MODEL
    for name, text in arguments.items():
        if isinstance(text, str) and len(text) > shortest and isinstance(name, str):
            store.read(statements.request("lookup", "check_length", name=name, length=len(text)))
