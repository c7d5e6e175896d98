"""Cards on their way to `memdb._remember_many`, and what comes back. No I/O."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from memdb.client import statements
from memdb.client.arguments import TYPES, converted
from memdb.client.wire import Floats
from memdb.errors import InvalidInputError
from memdb.results import Card, Remembered

FIELDS = (
    *("text", "key", "value", "valid_from", "valid_until", "embedding", "kind", "tags", "metadata"),
    *("importance", "thread", "idempotency_key", "expected_id", "sources", "links"),
)
BATCH = 500

_CARD_FIELDS = [field.name for field in fields(Card)]
_CALL = "memdb._remember_many(:scope, :cards, :embeddings, :embedder, :deferred) w"
_RESULTS = (
    f"select outcome, {statements.columns(Card, '(card)')}, {statements.columns(Card, '(superseded)')} from {_CALL}"
)
_OUTCOMES = f"select outcome, (card).id from {_CALL}"
# The base class's own method: a subclass may print nanoseconds, which a read of the same time would leave out.
_encode = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode


@dataclass(frozen=True)
class Draft:
    json: str
    embedding: Floats


def draft(card: Mapping[str, Any]) -> Draft:
    if unknown := card.keys() - FIELDS:
        raise InvalidInputError(f"a card has no field {min(map(repr, unknown))}", f"Use {', '.join(FIELDS)}.")
    given = converted({name: value for name, value in card.items() if value is not None})
    embedding = given.pop("embedding", None)
    if embedding is not None:
        given["dimensions"] = embedding.count_of_numbers
    if "importance" in given:
        given["importance"] = str(given["importance"])  # JSON has no NaN, and it is for SQL to refuse one.
    members = (f'"{name}":{value if TYPES[name] == "jsonb" else _encode(value)}' for name, value in given.items())
    return Draft(f"{{{','.join(members)}}}", embedding or Floats())


def write(
    scope: str, drafts: Sequence[Draft], embedder: str | None, deferred: bool
) -> statements.Statement[Remembered]:
    return statements.select(_RESULTS, _remembered, **_arguments(scope, drafts, embedder, deferred))


def write_quietly(scope: str, drafts: Sequence[Draft]) -> statements.Statement[tuple[Any, ...]]:
    """A deferred write that answers only with each card's outcome and id."""
    return statements.select(_OUTCOMES, tuple, **_arguments(scope, drafts, embedder=None, deferred=True))


def settle(scope: str, written: int) -> statements.Statement[Any]:
    """What has to follow deferred writes."""
    return statements.scalar("_place_waiting_vectors", scope=scope, most=2 * written, patient=True)


def _arguments(scope: str, drafts: Sequence[Draft], embedder: str | None, deferred: bool) -> dict[str, Any]:
    return {
        "scope": scope,
        "cards": f"[{','.join(draft.json for draft in drafts)}]",
        "embeddings": Floats(b"".join(draft.embedding for draft in drafts)),
        "embedder": embedder,
        "deferred": deferred,
    }


def _remembered(row: statements.Row) -> Remembered:
    card = dict(zip(_CARD_FIELDS, row[1:], strict=False))
    if card["text"] is None:  # the retry of a write that has been erased since
        card |= {"text": "", "kind": "", "tags": [], "metadata": {}, "importance": 0.0, "sources": []}
    superseded = statements.reader(Card)(row[1 + len(card) :]) if row[0] == "superseded" else None
    return Remembered(**card, outcome=row[0], superseded=superseded)
