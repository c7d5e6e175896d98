"""Wrong values for any argument. Whatever gets one must work, or raise a MemdbError."""

import json
import math
import traceback
from contextlib import contextmanager

from memdb import MemdbError

DIGITS = "9" * 5000
DEEP = "[" * 5000 + "]" * 5000
NUMERALS = [DIGITS, "9" * 19, "2147483648", "-1", "0", "nan", "inf", "1e308"]
TEXTS = [
    "",
    " ",
    "a\0b",
    "\udcff",
    "x" * 120_000,
    DIGITS,
    "9" * 19,
    "nan",
    "=",
    "9999-12-31T23:59:59-23:00",
    "0001-01-01",
]
JSON_TEXTS = [DEEP, "[" * 400 + "]" * 400, '{"a":' * 5000, "NaN", '{"a": 1e999}', '{"a": "\\u0000"}', '["\\ud800"]']


def nested(depth, wrap=lambda inner: [inner]):
    value = 1
    for _ in range(depth):
        value = wrap(value)
    return value


# What JSON can carry, and then what only Python can.
JSON_VALUES = [
    *TEXTS,
    *(None, True, -1, 0, 2**31, 2**63 - 1, 10**400, 0.5, 1e308, math.nan, -math.inf),
    *([], {}, [None], [[]], [{}], ["a\0b"], [10**400], {"a": "\ud800"}, {"\0": math.nan}, nested(150)),
]
PYTHON_VALUES = [
    *JSON_VALUES,
    10**5000,
    [10**5000],
    nested(5000),
    nested(5000, lambda inner: {"a": inner}),
    b"x",
    object(),
]
JSON_SPELLINGS = [*map(json.dumps, JSON_VALUES), DIGITS, DEEP]


def label(value):
    try:
        return f"{value!a:.40}"
    except (ValueError, RecursionError):
        return f"a huge {type(value).__name__}"


class Escapes(dict):
    """The raw errors that got out, by where they were raised: so that one run lists them all."""

    @contextmanager
    def watch(self, case, value, expected=()):
        try:
            yield
        except (MemdbError, *expected):
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = next(
                (
                    frame
                    for frame in reversed(frames)
                    if "/site-packages/" not in frame.filename and "/memdb/" in frame.filename
                ),
                frames[-1],
            )
            self.setdefault(f"{type(error).__name__} at {frame.filename}:{frame.lineno}", []).append(
                f"{case} = {label(value)}"
            )

    def assert_none(self):
        assert not self, "\n".join(f"{place}: {'; '.join(cases[:3])}" for place, cases in self.items())
