"""Keeps the list of what is wrong with the wall, and since when."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import get_args

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from wallcade.feature import Finding, ProblemKind
from wallcade.owner.messages import Problem
from wallcade.wall.clock import WallClock

CHECK_INTERVAL_S = 1.0


Check = Callable[[], Iterable[Finding]]


class Health(Collector):
    """Runs the `checks` once a second, and remembers when each problem began."""

    def __init__(self, clock: WallClock, checks: Sequence[Check]) -> None:
        self._checks = checks
        self._clock = clock
        self._now = asyncio.get_running_loop().time  # monotonic, as the time of day may jump
        self._began: dict[tuple[str, str], float] = {}

    async def run(self) -> None:
        while True:
            self.problems()
            await asyncio.sleep(CHECK_INTERVAL_S)

    def problems(self) -> list[Problem]:
        """Return the current problems, with the most serious first."""
        now = self._now()
        findings = (each for check in self._checks for each in check())
        in_order = sorted(findings, key=lambda each: get_args(ProblemKind).index(each.kind))
        found = {(each.kind, each.subject): each for each in in_order}
        self._began = {key: self._began.get(key, now) for key in found}
        return [
            Problem(each.kind, each.subject, each.text, round(seconds), self._since(seconds))
            for key, each in found.items()
            if (seconds := now - self._began[key]) >= each.grace_s
        ]

    def collect(self) -> Iterator[Metric]:
        problems = self.problems()
        yield GaugeMetricFamily("wallcade_problems", "How many things are wrong.", len(problems))
        ages = GaugeMetricFamily(
            "wallcade_problem_seconds",
            "How long each problem has lasted.",
            labels=["kind", "subject"],
        )
        for problem in problems:
            ages.add_metric([problem.kind, problem.subject], problem.seconds)
        yield ages

    def _since(self, seconds: float) -> str:
        if not self._clock.is_set:
            return f"For {seconds // 60:.0f} min" if seconds >= 60 else "For under a minute"
        now = self._clock.now()
        then = datetime.fromtimestamp(self._clock.time() - seconds, now.tzinfo)
        return f"Since {then:%H:%M}" if then.date() == now.date() else f"Since {then:%d %b, %H:%M}"
