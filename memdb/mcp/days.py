"""Models give a date where they mean some time of that day. Days are those of the scope's time zone."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from memdb import AsyncScope, InvalidInputError
from memdb.client.arguments import as_time


async def start_of_version(mem: AsyncScope, given: str | None, key: str | None) -> datetime | None:
    """Not before anything else that happened to the key that day, or the update would lose to it. None is now."""
    start, end = await _span(mem, "date", given)
    if start is None or end is None or start <= datetime.now(UTC) < end:
        return None
    events = await mem.history(key) if key is not None and start < end else []
    moments = (event.valid_from or event.at for event in events)
    return max((moment for moment in moments if moment and start <= moment < end), default=start)


async def moment_to_read(mem: AsyncScope, given: str | None) -> datetime | None:
    """The end of the day, so that all of it counts. None is now."""
    start, end = await _span(mem, "as_of", given)
    if start is None or end is None or start <= datetime.now(UTC) < end:
        return None
    return max(start, end - timedelta(microseconds=1))


async def _span(mem: AsyncScope, name: str, given: str | None) -> tuple[datetime, datetime] | tuple[None, None]:
    if given is None:
        return None, None
    moment = as_time(name, given)
    try:
        day = date.fromisoformat(given.strip())
    except ValueError:
        return moment, moment
    if not date.min < day < date.max:
        raise InvalidInputError(f"{name} is out of range: {day}", "Leave it out for now.")
    zone_name = (await mem.settings())["timezone"]
    zone: tzinfo = UTC if zone_name == "UTC" else ZoneInfo(zone_name)
    return datetime.combine(day, time.min, zone), datetime.combine(day + timedelta(days=1), time.min, zone)
