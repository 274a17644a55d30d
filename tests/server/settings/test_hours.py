import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

import pytest

from wallcade.settings.hours import OpenHours, closed_until

WEEKEND = OpenHours("18:00", "02:00", ("fri", "sat"))


def stretches(first_day, *hours, days=3, zone="Europe/Berlin"):
    """When the wall opens and for how many real hours, found by asking every ten minutes."""
    start = datetime.fromisoformat(first_day).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    moments = [
        (start + timedelta(minutes=10 * step)).astimezone(ZoneInfo(zone))
        for step in range(days * 144)
    ]
    found, promised = [], None
    for until, run in groupby(moments, lambda moment: closed_until(hours, moment)):
        if until is None:
            run = list(run)
            assert promised is None or promised.timestamp() == run[0].timestamp()
            found.append((f"{run[0]:%a %H:%M}", len(run) / 6))
        promised = until
    return found


@pytest.mark.parametrize(
    ("friday", "hours", "expected"),
    [
        ("2026-07-03", [], [("Fri 00:00", 72)]),
        ("2026-07-03", [WEEKEND], [("Fri 18:00", 8), ("Sat 18:00", 8)]),
        ("2026-07-03", [WEEKEND, OpenHours("1:00", "24:00", ("sat",))], [("Fri 18:00", 32)]),
        ("2026-07-03", [OpenHours("12:00", "12:00", ("fri",))], [("Fri 12:00", 24)]),
        ("2026-07-03", [OpenHours("22:00", "01:00", ("thu",))], [("Fri 00:00", 1)]),
        # The clocks go forward, and then back, at 2 and 3 on these Sundays.
        ("2026-03-27", [OpenHours("22:00", "04:00", ("sat",))], [("Sat 22:00", 5)]),
        ("2026-03-27", [WEEKEND], [("Fri 18:00", 8), ("Sat 18:00", 8)]),
        ("2026-03-27", [OpenHours("02:30", "05:00", ("sun",))], [("Sun 03:30", 1.5)]),
        ("2026-03-27", [OpenHours("02:30", "03:00", ("sun",))], []),
        ("2026-10-23", [OpenHours("22:00", "04:00", ("sat",))], [("Sat 22:00", 7)]),
        ("2026-10-23", [OpenHours("22:00", "02:30", ("sat",))], [("Sat 22:00", 4.5)]),
    ],
)
def test_a_weekend_is_open_for_these_stretches(friday, hours, expected):
    assert stretches(friday, *hours) == expected


def test_after_its_last_night_the_wall_opens_next_week():
    sunday = datetime(2026, 7, 5, 2, 0, tzinfo=UTC)
    assert closed_until((WEEKEND,), sunday) == datetime(2026, 7, 10, 18, 0, tzinfo=UTC)


@pytest.mark.slow
def test_the_older_names_that_browsers_give_are_zones_on_a_system_that_has_none():
    code = "import sys, wallcade.settings.hours as h; [h.check((), zone) for zone in sys.argv[1:]]"
    zones = ["Asia/Calcutta", "Europe/Kiev", "Asia/Saigon"]
    environment = {**os.environ, "PYTHONTZPATH": ""}
    subprocess.run([sys.executable, "-c", code, *zones], env=environment, check=True)
