"""The wall's time of day, and whether that is within its opening hours.

A Pi has no battery, so without the internet it starts in 1970, or when it was last shut down. The
owner's phone can then give the time. That is kept as an offset, and the system's clock is left.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from wallcade.data.folder import DataFolder
from wallcade.settings.hours import closed_until
from wallcade.settings.live import LiveSettings
from wallcade_shared.mistakes import Mistake

# Any other time is taken for a clock that was never set.
EARLIEST, LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2025, 2200))
FILE_NAME = "clock.json"
STEP_S = 5.0  # the system's clock has been set, if it has moved so far against the uptime


def _boot_id() -> str:
    with suppress(OSError):  # only Linux has one, and the others' machines have batteries
        return Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii")
    return ""


class SystemClock(NamedTuple):
    now: Callable[[], float] = time.time
    uptime: Callable[[], float] = time.monotonic
    boot_id: Callable[[], str] = _boot_id


class Correction(msgspec.Struct):
    """The file `clock.json`. It holds until the machine restarts, or its own clock is set."""

    offset_s: Annotated[float, msgspec.Meta(gt=EARLIEST - LATEST, lt=LATEST)]
    boot_id: str
    booted_at: float  # by the system's clock


class WallClock:
    """Owns the owner's correction to the system's clock."""

    def __init__(self, settings: LiveSettings, data: DataFolder, system: SystemClock) -> None:
        self._settings = settings
        self._data = data
        self._system = system
        stored = data.read_json(FILE_NAME, Correction, "The system's clock applies.")
        self._correction = stored if stored and stored.boot_id == system.boot_id() else None
        self._computed_for: object = None
        self._opens: str | None = None

    @property
    def is_set(self) -> bool:
        return EARLIEST < self.time() < LATEST

    def time(self) -> float:
        """Seconds since 1970."""
        now, correction = self._system.now(), self._correction
        if correction and abs(now - self._system.uptime() - correction.booted_at) < STEP_S:
            return now + correction.offset_s
        return now

    def now(self) -> datetime:
        """In the wall's zone. For the system's own it is naive, and so follows summer time."""
        zone = self._settings.current.timezone
        return datetime.fromtimestamp(self.time(), ZoneInfo(zone) if zone else None)

    def utc_offset_s(self) -> int:
        now = self.now()
        return round((now.astimezone(now.tzinfo).utcoffset() or timedelta()).total_seconds())

    def set(self, seconds: float) -> None:
        """Take this for the time now. Raises Mistake."""
        if not EARLIEST < seconds < LATEST:
            raise Mistake("give the time now, in seconds since 1970.", field="time")
        system = self._system
        now = system.now()
        self._correction = Correction(seconds - now, system.boot_id(), now - system.uptime())
        self._data.save_json(FILE_NAME, self._correction, "the time")

    def opens(self) -> str | None:
        """Outside the opening hours, when they next begin. With no clock, the wall stays open."""
        settings = self._settings.current
        if not settings.hours or not self.is_set:
            return None
        if (
            question := (self.time() // 60, settings.hours, settings.timezone)
        ) != self._computed_for:
            until = closed_until(settings.hours, self.now())
            self._computed_for, self._opens = question, stamp(until) if until else None
        return self._opens


def stamp(moment: datetime) -> str:
    """As in 2026-07-03T18:00:00+02:00."""
    return moment.astimezone(moment.tzinfo).isoformat(timespec="seconds")
