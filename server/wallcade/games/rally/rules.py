"""Rally's rules: two bats that crowds steer, and a ball.

The court is a unit square, whatever the wall. Bats slide along x. Side 0 guards y = 0, and side 1
guards y = 1.
"""

from collections import OrderedDict
from random import Random
from typing import NamedTuple

IDLE_S = 6.0  # a little more than the ball takes to go and come back
SERVE_S = 2.0
CROSSING_S = 2.6  # of a served ball: a crowd is slower than any one of its members
SPEED_UP = 1.11  # at each return
BAT = 0.28  # of the court's width
BALL = 0.05
MAX_SLOPE = 1.2  # courts across for each court along, off the very end of a bat
MIN_SLOPE = 0.25  # so that a bat that is left alone cannot keep a rally going
MAX_POINTS = 10
POINTS_REACH = 0.3  # a dial this far from the ball earns nothing


class Bat:
    """Stands at the mean of the dials that have moved lately, which it keeps as a running sum."""

    def __init__(self, columns: int) -> None:
        self.x = 0.5
        self.dials: dict[int, float] = {}  # by seat
        self.crowding = [0] * columns  # how many of the dials are in each column
        self._moved_at: OrderedDict[int, float] = OrderedDict()  # the longest unmoved first
        self._sum = 0.0

    def column(self, dial: float) -> int:
        columns = len(self.crowding)
        return int(dial * columns) if dial < 1 else columns - 1

    def steer(self, seat: int, dial: float, now: float) -> int:
        """Gives the column that the dial is now in."""
        self.release(seat)
        self.dials[seat], self._moved_at[seat] = dial, now
        self._sum += dial
        self.crowding[column := self.column(dial)] += 1
        return column

    def release(self, seat: int) -> None:
        if (dial := self.dials.pop(seat, None)) is not None:
            del self._moved_at[seat]
            self._sum -= dial
            self.crowding[self.column(dial)] -= 1

    def settle(self, now: float) -> list[int]:
        """Drop the dials that have gone idle, give their seats, and go to the mean of the rest.

        A team's last dial is never dropped, since it holds nobody else back.
        """
        idle = []
        while len(self.dials) > 1:
            seat, moved_at = next(iter(self._moved_at.items()))
            if now - moved_at < IDLE_S:
                break
            self.release(seat)
            idle.append(seat)
        if self.dials:
            self.x = min(max(self._sum / len(self.dials), BAT / 2), 1 - BAT / 2)
        return idle


class Arrival(NamedTuple):
    """The ball has reached a side's line."""

    side: int
    x: float
    returned: bool


class Court:
    def __init__(self, columns: int, random: Random) -> None:
        self.bats = Bat(columns), Bat(columns)
        self.flights = 0  # serves and returns so far
        self.vx = self.vy = 0.0
        self._random = random
        self.serve(towards=random.randrange(2))

    @property
    def receiver(self) -> int:
        return int(self.vy > 0)

    def serve(self, towards: int) -> None:
        self.x = self.y = 0.5
        self.pause_s = SERVE_S
        self._send(towards, 1 / CROSSING_S, self._random.uniform(-0.8, 0.8))

    def landing(self) -> float:
        """Where the ball will reach the receiver's line."""
        return _folded(self.x + self.vx * (self.receiver - self.y) / self.vy)

    def advance(self, dt: float) -> Arrival | None:
        if self.pause_s > 0:
            self.pause_s -= dt
            return None
        side = self.receiver
        if dt < (side - self.y) / self.vy:
            x = self.x + self.vx * dt
            self.x, self.y = _folded(x), self.y + self.vy * dt
            if x % 2 > 1:
                self.vx = -self.vx
            return None
        self.x, self.y = self.landing(), side
        off_centre = (self.x - self.bats[side].x) / (BAT / 2 + BALL)
        arrival = Arrival(side, self.x, returned=abs(off_centre) <= 1)
        if arrival.returned:
            # A crowd's mean is nearly always dead centre, so chance must vary the returns.
            slope = off_centre * MAX_SLOPE + self._random.uniform(-0.5, 0.5)
            self._send(1 - side, abs(self.vy) * SPEED_UP, slope)
        else:
            self.serve(towards=side)
        return arrival

    def _send(self, towards: int, speed: float, slope: float) -> None:
        steepness = min(max(abs(slope), MIN_SLOPE), MAX_SLOPE)
        self.vx = speed * (steepness if slope > 0 else -steepness)
        self.vy = speed if towards else -speed
        self.flights += 1


def points_for(dial: float, ball_x: float) -> int:
    return max(round(MAX_POINTS * (1 - abs(dial - ball_x) / POINTS_REACH)), 0)


def _folded(x: float) -> float:
    """Where a ball is that has bounced between the sides, and would otherwise be at `x`."""
    return 1 - abs(x % 2 - 1)
