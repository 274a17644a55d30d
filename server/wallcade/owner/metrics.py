"""Times the ticks and counts the games' faults, for the owner and for Prometheus."""

from collections import deque

from prometheus_client import CollectorRegistry, Counter, Histogram

from wallcade.owner.messages import TickStatus
from wallcade.wall.live_wall import LiveWall

RECENT_S = 5.0
BUCKETS_S = (0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.05, 0.066, 0.25, 1)


class Metrics:
    def __init__(self, wall: LiveWall, registry: CollectorRegistry) -> None:
        self._wall = wall
        self._ticks: deque[tuple[float, float]] = deque()
        self._tick_s = Histogram(
            "wallcade_tick_seconds", "The time a tick takes.", registry=registry, buckets=BUCKETS_S
        )
        self._late_s = Histogram(
            "wallcade_tick_lateness_seconds",
            "How late a tick starts.",
            registry=registry,
            buckets=BUCKETS_S,
        )
        faults = Counter(
            "wallcade_errors", "Rounds that a game's fault has ended.", registry=registry
        )
        wall.game_failed.subscribe(lambda _: faults.inc())
        wall.tick_loop.timed.subscribe(self._add_tick)
        wall.interrupted.subscribe(lambda _: self._ticks.clear())

    def tick_status(self) -> TickStatus:
        took, late = zip(*self._ticks, strict=True) if self._ticks else ((0.0,), (0.0,))
        figures = (self._wall.dt, sum(took) / len(took), max(took), max(late))
        return TickStatus(*(round(seconds * 1000, 2) for seconds in figures))

    def _add_tick(self, took_s: float, late_s: float) -> None:
        self._ticks.append((took_s, late_s))
        while len(self._ticks) > RECENT_S / self._wall.dt:
            self._ticks.popleft()
        self._tick_s.observe(took_s)
        self._late_s.observe(late_s)
