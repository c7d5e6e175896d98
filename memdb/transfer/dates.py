"""Dates as people and spreadsheets write them. The order of day and month is decided once for a whole column."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from memdb.errors import InvalidInputError
from memdb.transfer.records import Settings, Summary, UnreadableFileError

ORDERS = ("dmy", "mdy", "ymd")

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})([./-])(\d\d?)\2(\d\d?)(?!\d)(.*)")
_ANY_ORDER = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)(.*)")
_CLOCK = re.compile(r"\d\d?(:\d\d|\s*[ap]\.?m)", re.I)
_FILLERS = re.compile(r"(?<![^\W\d])(г\.|(года?|г|в)\b)|(?<=\d)-?го\b|(UTC|GMT)(?=[+-]\d)")
_RUSSIAN_MONTHS = (
    "январь января янв, февраль февраля фев февр, март марта мар, апрель апреля апр, май мая, июнь июня июн, "
    "июль июля июл, август августа авг, сентябрь сентября сен сент, октябрь октября окт, ноябрь ноября ноя нояб, "
    "декабрь декабря дек"
)
_UNIX_EPOCH, _SPREADSHEET_EPOCH = datetime(1970, 1, 1, tzinfo=UTC), datetime(1899, 12, 30)  # noqa: DTZ001
_HINT = "Write it as 2024-06-01 or 2024-06-01T09:30+03:00."


class DateColumn:
    """`cells` reads the whole column anew, as places and values. It is called only if some cell needs it."""

    def __init__(
        self, name: str, settings: Settings, summary: Summary, cells: Callable[[], Iterable[tuple[str, Any]]] = tuple
    ) -> None:
        self._name, self._summary, self._cells = name, summary, cells
        self._zone, self._order = settings.timezone, settings.date_order

    def read(self, value: object) -> datetime:
        try:
            moment = self._moment(str(value).strip())
            return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except UnreadableFileError:
            raise
        except (ValueError, OverflowError):
            order = f" in the order {self._order}" if self._order and _ANY_ORDER.match(str(value)) else ""
            raise InvalidInputError(f"{self._name} is not a whole date{order}: {str(value)[:80]!r}", _HINT) from None

    def _moment(self, text: str) -> datetime:
        if _NUMBER.fullmatch(text):
            return self._from_number(text)
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            text = _bare(text)
        if found := _YEAR_FIRST.fullmatch(text):
            return _at_time(date(int(found[1]), int(found[3]), int(found[4])), found[5])
        if found := _ANY_ORDER.fullmatch(text):
            self._order = self._order or self._survey(found)
            if not (day := _readings(found).get(self._order)):
                raise ValueError(text)
            if len(found[4]) == 2:
                self._summary.notes.add(f"years of two digits in {self._name} were read as 1950 to 2049")
            return _at_time(day, found[5])
        return _spelt_out(text)

    def _from_number(self, text: str) -> datetime:
        number = float(text.replace(",", "."))
        if len(text) == 8 and text.isdigit():
            return datetime.fromisoformat(text)
        if 1e4 <= number < 1e5:
            self._summary.notes.add(f"numbers in {self._name} were read as a spreadsheet's days since 1900")
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86400))
        if 1e8 <= abs(number) < 1e10:
            return _UNIX_EPOCH + timedelta(seconds=number)
        if 1e11 <= abs(number) < 1e13:
            return _UNIX_EPOCH + timedelta(milliseconds=number)
        raise ValueError(text)

    def _survey(self, first: re.Match[str]) -> str:
        """The order that every cell allows."""
        if not _readings(first):
            raise ValueError(first[0])
        possible, witness, dotted = set(ORDERS), "", True
        differing: dict[tuple[str, str], str] = {}  # for two orders, a cell that they read differently
        for place, value in self._cells() or [("", first[0])]:
            found = _ANY_ORDER.fullmatch(_bare(str(value)))
            if not found or not (readings := _readings(found)):
                continue
            cell = f"{value!r} ({place})" if place else repr(value)
            if not possible & readings.keys():
                raise UnreadableFileError(
                    f"{self._name} mixes orders of day and month: {witness} and {cell}",
                    "Write them one way. Or choose with --date-order, and leave out the others with --skip-bad.",
                )
            if possible - readings.keys():
                possible, witness = possible & readings.keys(), cell
            dotted = dotted and found[2] == "."
            for pair in ((a, b) for a in readings for b in readings if readings[a] != readings[b]):
                differing.setdefault(pair, cell)
        order = min(possible)
        doubtful = [cell for pair, cell in differing.items() if possible.issuperset(pair)]
        # Those who write dots put the day first.
        if doubtful and not (dotted and order == "dmy"):
            raise UnreadableFileError(
                f"the dates in {self._name} are ambiguous, as in {doubtful[0]}",
                f"Say how to read them: {' or '.join(f'--date-order {order}' for order in sorted(possible))}.",
            )
        self._summary.notes.add(f"dates in {self._name} were read in the order {order}")
        return order


def loosely(text: str) -> str | None:
    """What stays of a date however it is spelt, or None if it is not one. It tells rows apart, and is never stored."""
    text = _bare(text)
    with suppress(ValueError, OverflowError):
        if found := _YEAR_FIRST.fullmatch(text):
            moment = _at_time(date(int(found[1]), int(found[3]), int(found[4])), found[5])
        elif (found := _ANY_ORDER.fullmatch(text)) and (readings := _readings(found)):
            moment = _at_time(readings[min(readings)], found[5])
        elif re.match(r"\d\d?[ -][^\W\d]{3,9}\.?[ -]\d{4}|[a-zA-Z]{3,9} \d\d?, \d{4}", text):
            moment = _spelt_out(text)
        else:
            return None
        return f"{moment.year} {sorted([moment.month, moment.day])} {moment.timetz()}"
    return None


def _bare(text: str) -> str:
    return " ".join(_FILLERS.sub(" ", text).split())


def _readings(found: re.Match[str]) -> dict[str, date]:
    readings = {}
    for order in ORDERS:
        parts = dict(zip(order, found.group(1, 3, 4), strict=True))
        if len(parts["y"]) > 1 and len(parts["d"]) < 3:
            with suppress(ValueError):
                readings[order] = date(_year(parts["y"]), int(parts["m"]), int(parts["d"]))
    return readings


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else 1950 + (int(digits) - 50) % 100


def _at_time(day: date, clock: str) -> datetime:
    midnight = datetime.combine(day, datetime.min.time())
    if not (clock := clock.strip(" ,T")):
        return midnight
    if not _CLOCK.match(clock) or (moment := _parse(clock, midnight)).date() != day:
        raise ValueError(clock)
    return moment


def _spelt_out(text: str) -> datetime:
    """A date with the month's name. The library fills in what is missing, so two defaults show whether any is."""
    one, other = (_parse(text, datetime(year, month, month)) for year, month in ((2000, 1), (2004, 3)))  # noqa: DTZ001
    if one != other or not any(_words().month(word) for word in re.findall(r"[^\W\d]+", text)):
        raise ValueError(text)
    return one


def _parse(text: str, default: datetime) -> datetime:
    from dateutil.parser import parse

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is None and name:  # CST is in America, and in China.
            raise ValueError(name)
        return None if offset is None else timezone(timedelta(seconds=offset))

    moment: datetime = parse(text, _words(), default=default, tzinfos=zone)
    return moment


@cache
def _words() -> Any:
    from dateutil.parser import parserinfo

    class Words(parserinfo):  # type: ignore[misc]
        MONTHS = [  # noqa: RUF012
            (*english, *russian.split())
            for english, russian in zip(parserinfo.MONTHS, _RUSSIAN_MONTHS.split(","), strict=True)
        ]

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _year(f"{year:02}")

    return Words()


def zone_named(name: str) -> tzinfo:
    try:
        if name.upper() == "UTC":
            return UTC
        return datetime.strptime(name, "%z").tzinfo or UTC if name.startswith(("+", "-")) else ZoneInfo(name)
    except (ValueError, LookupError, OSError):
        raise InvalidInputError("there is no such time zone", "Give a name like Europe/Moscow, or +03:00.") from None
