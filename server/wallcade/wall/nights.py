"""A wall's day runs from one morning to the next, so that midnight does not cut a party in two."""

from collections.abc import Callable, Iterable
from datetime import datetime, time, timedelta

from msgspec import Struct

DAWN = time(6)

Now = Callable[[], datetime]  # the wall's time, in its zone; naive for the system's own


class Night(Struct):
    """From one dawn to the next. Tonight is listed, and each on which anything happened."""

    since: float
    until: float
    date: str  # of its evening, as in "2026-07-31"


def night_of(moment: datetime) -> tuple[float, float]:
    """When the night of this moment begins and ends, in seconds since 1970."""
    day = moment.date() - timedelta(days=moment.time() < DAWN)
    begins = datetime.combine(day, DAWN, moment.tzinfo)
    return begins.timestamp(), (begins + timedelta(days=1)).timestamp()


def nights_of(times: Iterable[float], now: datetime) -> list[Night]:
    """Tonight, and then the other nights in which these times fall, the latest first."""
    tonight = night_of(now)
    others = {night_of(datetime.fromtimestamp(at, now.tzinfo)) for at in times} - {tonight}
    return [
        Night(since, until, datetime.fromtimestamp(since, now.tzinfo).date().isoformat())
        for since, until in (tonight, *sorted(others, reverse=True))
    ]


def midnight_before(moment: datetime) -> float:
    return datetime.combine(moment.date(), time(), moment.tzinfo).timestamp()
