"""Ticks the wall on absolute deadlines, rests while it is unseen, and sleeps if nobody is there."""

import asyncio
from contextlib import suppress
from typing import Protocol

from wallcade.arcade.events import Reset
from wallcade.transport.publisher import REPEAT_S
from wallcade.wall.event_queue import EventQueue, Posted
from wallcade.wall.signal import Signal
from wallcade_shared.protocol import HEARTBEAT_S

MAX_CATCH_UP_S = 0.1  # the most lost time that is made up for by ticking faster
REST_S = 4.0  # between the ticks of an unseen wall
STUCK_S = 30.0  # a tick this late makes the loop unhealthy; a new session takes far less


class TickTarget(Protocol):
    @property
    def dt(self) -> float: ...

    @property
    def needed(self) -> bool:
        """Whether anyone is there, or has a seat waiting."""

    @property
    def is_unseen(self) -> bool:
        """Whether nobody plays or watches, and the LEDs show nothing of the wall's."""

    @property
    def next_minute_s(self) -> float:
        """The time until the opening hours may next begin or end."""

    def heartbeat(self) -> None:
        """Tell the displays that the wall is still there, since no tick does."""

    async def tick(self, posted: list[Posted]) -> None: ...

    def overdue(self, seconds: float) -> None:
        """Called while a tick is slow, with its time so far, often enough for a heartbeat."""

    def sleep(self) -> None: ...


class TickLoop:
    """Owns the time of the next tick, and nothing else."""

    def __init__(self, queue: EventQueue, wall: TickTarget) -> None:
        self.timed: Signal[[float, float]] = Signal()  # how long a tick took, and how late it was
        self._queue = queue
        self._wall = wall
        self._loop = asyncio.get_running_loop()
        self._deadline: float | None = None  # None while asleep

    @property
    def healthy(self) -> bool:
        return self._deadline is None or self._loop.time() - self._deadline < STUCK_S

    async def run(self) -> None:
        while True:
            await self._queue.awake.wait()
            await self._run_while_needed()
            self._queue.awake.clear()
            self._wall.sleep()

    async def _run_while_needed(self) -> None:
        self._deadline = self._loop.time()
        posted = [Posted(Reset()), *self._queue.take()]
        while True:
            began = self._loop.time()
            self._set_overdue_timer(began, HEARTBEAT_S - REPEAT_S)
            try:
                await self._wall.tick(posted)
            finally:
                self._overdue_timer.cancel()
            now = self._loop.time()
            self.timed.emit(now - began, max(began - self._deadline, 0))
            if not self._wall.needed and not self._queue:
                self._deadline = None
                return
            self._deadline = max(self._deadline + self._wall.dt, now - MAX_CATCH_UP_S)
            if self._wall.is_unseen and not self._queue:
                await self._rest(now + REST_S)
                now = self._loop.time()
                self._deadline = max(self._deadline, now)
            await asyncio.sleep(self._deadline - now)
            posted = self._queue.take()

    async def _rest(self, until: float) -> None:
        """An event or a new connection ends the rest at once."""
        awake = self._queue.awake
        awake.clear()
        while self._wall.is_unseen and not awake.is_set() and self._loop.time() < until:
            self._wall.heartbeat()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(REPEAT_S, self._wall.next_minute_s)):
                    await awake.wait()

    def _set_overdue_timer(self, began: float, delay_s: float) -> None:
        self._overdue_timer = self._loop.call_later(delay_s, self._overdue, began)

    def _overdue(self, began: float) -> None:
        self._wall.overdue(self._loop.time() - began)
        self._set_overdue_timer(began, REPEAT_S)
