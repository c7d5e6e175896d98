"""Cards on their way to `memdb._client_write`, and what comes back. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from memdb.client import statements
from memdb.client.arguments import as_text, converted, json_object
from memdb.errors import InvalidInputError
from memdb.results import Card, Remembered
from memdb.results.display import shortened

if TYPE_CHECKING:
    from pgvector import Vector

FIELDS = (
    *("text", "key", "value", "valid_from", "valid_until", "embedding", "kind", "tags", "metadata"),
    *("importance", "thread", "idempotency_key", "expected_id", "sources", "links"),
)
BATCH = 500

_CALL = "memdb._client_write(scope => :scope, cards => :cards, embeddings => :embeddings, options => :options) r"
_RESULTS = f"select outcome, {statements.columns(Card, 'card')}, {statements.columns(Card, 'superseded')} from {_CALL}"
_OUTCOMES = f"select outcome, (card).id from {_CALL}"


@dataclass(frozen=True)
class Draft:
    json: str
    embedding: "Vector | None"


def draft(card: Mapping[str, Any]) -> Draft:
    if unknown := [shortened(as_text("a field's name", name)) for name in card if name not in FIELDS]:
        raise InvalidInputError(f"a card has no field {min(unknown)!r}", f"Use {', '.join(FIELDS)}.")
    given = converted(card)
    embedding = given.pop("embedding", None)
    return Draft(json_object(given), embedding)


def write(
    scope: str, drafts: Sequence[Draft], embedder: str | None, deferred: bool
) -> statements.Statement[Remembered]:
    return statements.select(_RESULTS, _remembered, **_arguments(scope, drafts, embedder, deferred))


def write_quietly(scope: str, drafts: Sequence[Draft]) -> statements.Statement[tuple[str, int]]:
    """A deferred write that answers only with each card's outcome and id."""
    arguments = _arguments(scope, drafts, embedder=None, deferred=True)
    return statements.select(_OUTCOMES, lambda row: (row["outcome"], row["id"]), **arguments)


def _arguments(scope: str, drafts: Sequence[Draft], embedder: str | None, deferred: bool) -> dict[str, Any]:
    vectors = [draft.embedding for draft in drafts]
    return {
        "scope": scope,
        "cards": f"[{','.join(draft.json for draft in drafts)}]",
        "embeddings": vectors if any(vector is not None for vector in vectors) else None,
        "options": {"embedder": embedder, "deferred": deferred},
    }


def _remembered(row: statements.Row) -> Remembered:
    card = vars(statements.reader(Card, "card")(row))
    if card["text"] is None:  # the retry of a write that has been erased since
        card |= {"text": "", "kind": "", "tags": [], "metadata": {}, "importance": 0.0, "sources": []}
    superseded = statements.reader(Card, "superseded")(row) if row["outcome"] == "superseded" else None
    return Remembered(**card, outcome=row["outcome"], superseded=superseded)
