"""Checks of what callers pass to a model. No message quotes a value: it may be a key, or too large to print."""

import math
import os
import sys
from collections.abc import Iterable, Mapping
from numbers import Integral, Real

from memdb.errors import InvalidInputError


def as_text(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong_type(argument, "a string", value)
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise InvalidInputError(f"{argument} has a lone surrogate at position {error.start}") from None
    return value


def as_optional_text(argument: str, value: object) -> str | None:
    return None if value is None else as_text(argument, value)


def as_texts(argument: str, value: object) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        try:
            items = iter(value)
        except TypeError:  # an array of no dimensions
            pass
        else:
            return [as_text(f"{argument}[{index}]", item) for index, item in enumerate(items)]
    raise _wrong_type(argument, "a list of strings", value)


def as_name(argument: str, value: object) -> str:
    name = as_text(argument, value)
    if "\0" in name:
        raise InvalidInputError(f"{argument} has a NUL character")
    return name


def as_name_or_path(argument: str, value: object) -> str:
    return as_name(argument, os.fspath(value) if isinstance(value, os.PathLike) else value)


def as_integer(argument: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise _wrong_type(argument, "an integer", value)
    if int(value) < least:
        raise InvalidInputError(f"{argument} must be at least {least}")
    if int(value) > sys.maxsize:
        raise InvalidInputError(f"{argument} is too large")
    return int(value)


def as_number(argument: str, value: object) -> float:
    """Infinity passes, since it is a way to say "no limit"."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise _wrong_type(argument, "a number", value)
    try:
        number = float(value)
    except OverflowError:
        raise InvalidInputError(f"{argument} is too large") from None
    if math.isnan(number):
        raise InvalidInputError(f"{argument} is NaN")
    return number


def as_flag(argument: str, value: object) -> bool:
    if not isinstance(value, int) or value not in (0, 1):
        raise _wrong_type(argument, "True or False", value)
    return bool(value)


def _wrong_type(argument: str, wanted: str, value: object) -> InvalidInputError:
    return InvalidInputError(f"{argument} must be {wanted}, not {type(value).__name__}")
