"""A table's column `value`. A cell is a number or JSON only if nothing that was typed is lost by that."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any

from memdb.client.arguments import as_json
from memdb.errors import InvalidInputError
from memdb.transfer.fields import json_cell

_COMMA_DECIMAL = re.compile(r"-?\d+,\d+")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_TRUTHS = {"TRUE": "true", "FALSE": "false", "ИСТИНА": "true", "ЛОЖЬ": "false"}


class ValueColumn:
    """`cells` reads the whole column anew. memdb's own export writes each value as JSON."""

    def __init__(self, cells: Callable[[], Iterable[str | None]], is_export: bool) -> None:
        self._cells, self._is_export = cells, is_export

    def read(self, cell: str) -> Any:
        value = self.loosely(cell)
        if value == self._as_json(cell) or (not self._is_export and (value is None or isinstance(value, str))):
            return cell
        numbers: list[str] = []
        json.loads(self._as_json(cell), parse_int=numbers.append, parse_float=numbers.append)
        return value if all(map(self._keeps_its_spelling, numbers)) else cell

    def loosely(self, cell: str) -> Any:
        """With 3.10 as 3.1. It is in the idempotency keys: any change would bring rows in a second time."""
        if _THOUSANDS.fullmatch(cell) and not self._is_export and ("," in cell) != self._has_decimal_commas:
            return cell
        with suppress(InvalidInputError):
            value = json_cell("value", self._as_json(cell))
            as_json("value", value)
            return value
        return self._as_json(cell)

    def _as_json(self, cell: str) -> str:
        if _COMMA_DECIMAL.fullmatch(cell) and not self._is_export and self._has_decimal_commas:
            return cell.replace(",", ".")
        return _TRUTHS.get(cell, cell)

    def _keeps_its_spelling(self, number: str) -> bool:
        """PostgreSQL writes a number with no exponent, and has no minus zero."""
        written = repr(json.loads(number) or abs(json.loads(number)))
        return number == format(Decimal(written), "f") or (self._is_export and number == written)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        return any(cell and _COMMA_DECIMAL.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in self._cells())
