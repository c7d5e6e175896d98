"""What LangGraph hands to a store unchecked. No I/O."""

from collections.abc import Mapping
from typing import Any

from langgraph.store.base import InvalidNamespaceError, ListNamespacesOp, Op, PutOp, SearchOp, validate_op_namespace

from memdb.client.arguments import as_integer, as_items, as_text
from memdb.errors import InvalidInputError


def check_operation(op: Op) -> None:
    try:
        validate_op_namespace(op)
    except InvalidNamespaceError:
        raise
    except (AttributeError, RecursionError, TypeError, ValueError):
        what = "match_conditions must be MatchConditions, and " if isinstance(op, ListNamespacesOp) else ""
        raise InvalidInputError(
            f"{what}a namespace must be a tuple of text", 'Write it as ("users", "anna").'
        ) from None
    if isinstance(op, PutOp):
        as_text("key", op.key)
    if isinstance(op, SearchOp):
        check_dict("filter", op.filter or None)
    if isinstance(op, ListNamespacesOp) and op.max_depth is not None:
        as_integer("max_depth", op.max_depth)


def check_dict(name: str, value: object) -> None:
    if value is not None and not isinstance(value, Mapping):
        raise InvalidInputError(f"{name} must be a dict, not {type(value).__name__}")


def as_key(key: Any) -> str:
    """As LangGraph's own calls read it."""
    try:
        return str(key)
    except (RecursionError, ValueError):
        raise InvalidInputError(f"key must be text, not {type(key).__name__}") from None


def as_paths(paths: object) -> list[Any]:
    """Of the fields to index. LangGraph also takes a path that is split into its steps already."""
    return [
        [as_text("a field to index", step) for step in path]
        if isinstance(path, list | tuple)
        else as_text("a field to index", path)
        for path in as_items("the fields to index", paths)
    ]
