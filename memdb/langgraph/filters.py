"""LangGraph's conditions on values and on namespaces. No I/O."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from langgraph.store.base import MatchCondition

from memdb.client.arguments import as_text
from memdb.errors import InvalidInputError

Test = Callable[[Any], bool]

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def value_test(fields: Mapping[str, Any]) -> Test:
    """Whether a value passes a filter. It is built first, so that a bad filter fails in an empty namespace too."""
    tests = {name: _field_test(wanted) for name, wanted in fields.items()}
    return lambda value: isinstance(value, dict) and all(test(value.get(name)) for name, test in tests.items())


def meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    if as_text("match_type", condition.match_type) not in ("prefix", "suffix"):
        raise InvalidInputError(f"match_type is {condition.match_type!r:.80}", "Use prefix or suffix.")
    spare = len(namespace) - len(condition.path)
    labels = namespace if condition.match_type == "prefix" else namespace[spare:]
    return spare >= 0 and all(wanted in ("*", label) for wanted, label in zip(condition.path, labels, strict=False))


def _field_test(wanted: Any) -> Test:
    if isinstance(wanted, Mapping) and any(str(name).startswith("$") for name in wanted):
        comparisons = [_comparison(name, operand) for name, operand in wanted.items()]
        return lambda value: all(test(value) for test in comparisons)
    if isinstance(wanted, Mapping):
        return value_test(wanted)
    if isinstance(wanted, list | tuple):
        tests = [_field_test(member) for member in wanted]
        return lambda value: (
            isinstance(value, list)
            and len(value) == len(tests)
            and all(test(member) for test, member in zip(tests, value, strict=True))
        )
    return _comparison("$eq", wanted)


def _comparison(name: str, operand: Any) -> Test:
    if name in _EQUALITIES:
        return lambda value: bool(_EQUALITIES[name](value, operand))
    if name not in _ORDERS:
        raise InvalidInputError(f"a filter has no operator {name!r}", f"Use {', '.join(_EQUALITIES | _ORDERS)}.")
    if not isinstance(operand, int | float | str):
        raise InvalidInputError(f"{name} cannot compare with a {type(operand).__name__}", "Pass a number or text.")

    def test(value: Any) -> bool:
        try:
            return bool(_ORDERS[name](float(value), float(operand)))
        except (TypeError, ValueError, OverflowError):
            return isinstance(value, str) and isinstance(operand, str) and bool(_ORDERS[name](value, operand))

    return test
