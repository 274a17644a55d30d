"""Sprint's bots. They let go before a bend and tap through it, and now and then misjudge one."""

from random import Random

from wallcade.games.sprint.rules import BEND_SPEED, Car, coasting_distance
from wallcade.games.sprint.track import Bend, Track

LOOK_S = 0.12
NERVE = (-0.3, 0.1)  # how much faster than is safe a bot means to enter bends; each has its own
MISJUDGEMENT = 0.2  # the spread of that speed from one bend to the next
LEAVING = 0.15  # this near to a bend's end, it is safe to speed up


class Driver:
    def __init__(self, track: Track, random: Random) -> None:
        self._track, self._random = track, random
        self._nerve = random.uniform(*NERVE)
        self._bend: Bend | None = None
        self._entry_speed = BEND_SPEED

    def holds(self, car: Car) -> bool:
        bend = self._track.next_bend(car.distance)
        if bend != self._bend:
            self._bend = bend
            error = self._random.gauss(self._nerve, MISJUDGEMENT)
            self._entry_speed = BEND_SPEED + max(error, -0.35)
        soon = car.distance + car.speed * LOOK_S / 2
        if soon < bend.start:
            return bend.start - soon > coasting_distance(car.speed, self._entry_speed)
        is_leaving = bend.end - soon < LEAVING or car.safe_until > car.distance
        return is_leaving or car.speed < BEND_SPEED + min(self._nerve, 0)
