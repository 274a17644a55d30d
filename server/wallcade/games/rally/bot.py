"""Rally's bots. They share part of their error, or the mean of a crowd would never miss."""

from math import sin
from random import Random

from wallcade.games.rally.rules import CROSSING_S, Court

SHARED_ERROR = 0.085  # of the court's width, for a served ball. It grows with the ball's speed.
OWN_ERROR = 0.13
HASTE = 0.5  # the share of the way to its aim that a dial goes at each look


class Bots:
    def __init__(self, court: Court, random: Random) -> None:
        self._court, self._random = court, random
        self._flight = 0
        self._error = 0.0

    def dial(self, seat: int, side: int, dial: float, now: float) -> float:
        court = self._court
        if self._flight != court.flights:
            self._flight = court.flights
            self._error = self._random.gauss(0, SHARED_ERROR * abs(court.vy) * CROSSING_S)
        doubt = (sin(seat * 2.4 + court.flights) + sin(seat * 0.9 + now)) * OWN_ERROR
        if side == court.receiver and court.pause_s <= 0:
            far = abs(side - court.y)
            aim = court.x * far + court.landing() * (1 - far) + self._error
            aim += doubt * (0.5 + far / 2)
        else:
            aim = 0.5 + doubt * 1.5
        return dial + (aim - dial) * HASTE
