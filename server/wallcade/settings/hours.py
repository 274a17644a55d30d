"""Opening hours, and whether a moment falls within them."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from msgspec import Meta

from wallcade_shared.config import Section
from wallcade_shared.mistakes import Mistake

MAX_OPENINGS = 50

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
CLOCK_TIME = re.compile(r"([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00")


class OpenHours(Section, frozen=True, omit_defaults=True):
    """The wall opens at `open` on each of `days`, and closes when the clock next shows `close`."""

    open: str
    close: str
    days: Annotated[tuple[Day, ...], Meta(max_length=7)] = ()  # none means every day


Hours = Annotated[tuple[OpenHours, ...], Meta(max_length=MAX_OPENINGS)]


def check(hours: Hours, timezone: str | None) -> None:
    """Raise Mistake for a time or a zone that does not exist."""
    for index, entry in enumerate(hours):
        for key in ("open", "close"):
            if not CLOCK_TIME.fullmatch(getattr(entry, key)):
                raise Mistake('use the 24-hour clock, like "18:00".', field=f"hours[{index}].{key}")
    if timezone is not None:
        try:
            ZoneInfo(timezone)
        except (KeyError, ValueError, OSError):
            reason = f"there is no zone “{timezone}”. Choose one such as Europe/Berlin or UTC."
            raise Mistake(reason, field="timezone") from None


def closed_until(hours: Hours, now: datetime) -> datetime | None:
    """When the wall next opens, in the zone of `now`. None if it is open."""
    at = now.timestamp()
    first = min((begins for begins, ends in _open_periods(hours, now) if ends > at), default=at)
    return datetime.fromtimestamp(first, now.tzinfo) if first > at else None


def _open_periods(hours: Hours, now: datetime) -> Iterator[tuple[float, float]]:
    """Yield the times of opening and closing around `now`, in seconds since 1970.

    When the clocks change, a time that occurs twice means the first occurrence. A time that is
    skipped means one hour later.
    """
    today = datetime.combine(now.date(), time(), now.tzinfo)
    for day in (today + timedelta(days=offset) for offset in range(-2, 15)):
        for entry in hours:
            if not entry.days or get_args(Day)[day.weekday()] in entry.days:
                begins, ends = day + _into_day(entry.open), day + _into_day(entry.close)
                ends += timedelta(days=ends <= begins)
                if begins.timestamp() < ends.timestamp():
                    yield begins.timestamp(), ends.timestamp()


def _into_day(clock_time: str) -> timedelta:
    hours, minutes = clock_time.split(":")
    return timedelta(hours=int(hours), minutes=int(minutes))
