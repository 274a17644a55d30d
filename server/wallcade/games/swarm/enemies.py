"""The swarm's creatures, each with its own way of flying, and the bullets that they fire."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sin
from typing import ClassVar

from wallcade.games.swarm.field import Field

BULLET_SPEED_CELLS_S = 6.0

DRONE_SPEED_CELLS_S = 2.5
WEAVE_RADIANS_S = 1.3

ROCK_SPEED_CELLS_S = 1.7
PEBBLE_SPEED_CELLS_S = 2.0
PEBBLE_DRIFT_CELLS_S = 1.6

DIVER_AIMS_S, DIVER_WARNS_S = 0.7, 0.9
DIVER_SLIDE_CELLS_S = 7.0
DIVE_SPEED_CELLS_S = 16.0

GUNNER_SLIDE_CELLS_S = 1.8
GUNNER_RELOAD_S, GUNNER_WARNS_S = 2.0, 0.5
GUNNER_STAYS_S = 8.0  # at its post, before it makes for the shield

ENTRY_SPEED_CELLS_S = 5.0  # of those that stop at a post


@dataclass
class Bullet:
    x: float
    y: float


class Enemy:
    """`x` and `y` are its centre. One that starts beyond the field's length is not yet in sight."""

    width: ClassVar[float]
    height: ClassVar[float]
    toughness: ClassVar[int] = 1  # the shots that it takes
    points: ClassVar[int]
    harms_shield: ClassVar[bool] = True  # if it gets past the ships

    def __init__(self, field: Field, x: float, y: float) -> None:
        self.field = field
        self.x, self.y = field.inside(x, self.width / 2), y
        self.health: float = self.toughness
        self.age_s = 0.0
        self.struck_at = -inf

    @property
    def front(self) -> float:
        return self.y - self.height / 2

    @property
    def in_sight(self) -> bool:
        return self.front < self.field.length - 1

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence["Enemy | Bullet"]:
        """Move on, given each ship's `x`. Returns whatever it fires or releases."""
        raise NotImplementedError

    def remains(self) -> Sequence["Enemy"]:
        """What is left when it is destroyed."""
        return ()

    def _enter(self, dt: float) -> bool:
        """Fly to a post just within the ships' range. Returns whether it is still on its way."""
        post = self.field.shot_range - 1 + self.height / 2
        self.y = max(self.y - ENTRY_SPEED_CELLS_S * self.field.pace * dt, min(post, self.y))
        return self.y > post

    def _slide(self, to: float, most: float) -> None:
        self.x += min(max(to - self.x, -most), most)


class Drone(Enemy):
    """Flies at the shield. Drones that share a lane and a `weave` follow one winding path."""

    width, height, points = 3, 2, 10

    def __init__(self, field: Field, x: float, y: float, weave: float = 0) -> None:
        super().__init__(field, x, y)
        self._weave = weave
        self._lane = field.inside(x, self.width / 2 + abs(weave))

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence[Enemy | Bullet]:
        speed = DRONE_SPEED_CELLS_S * self.field.pace
        self.y -= speed * dt
        self.x = self._lane + self._weave * sin(self.y / speed * WEAVE_RADIANS_S)
        return ()


class Rock(Enemy):
    """Is slow and hard, and breaks into two pebbles."""

    width, height, toughness, points = 3, 3, 3, 20

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence[Enemy | Bullet]:
        self.y -= ROCK_SPEED_CELLS_S * self.field.pace * dt
        return ()

    def remains(self) -> Sequence[Enemy]:
        return [Pebble(self.field, self.x + way, self.y + 1, way) for way in (-1, 1)]


class Pebble(Enemy):
    """Drifts sideways, and bounces off the sides of the field."""

    width, height, points = 2, 2, 10

    def __init__(self, field: Field, x: float, y: float, way: int) -> None:
        super().__init__(field, x, y)
        self._way = way

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence[Enemy | Bullet]:
        self.y -= PEBBLE_SPEED_CELLS_S * self.field.pace * dt
        x = self.x + self._way * PEBBLE_DRIFT_CELLS_S * dt
        self.x = self.field.inside(x, self.width / 2)
        if self.x != x:
            self._way = -self._way
        return ()


class Diver(Enemy):
    """Lines up with the nearest ship, shows the lane that it has chosen, and dives down it."""

    width, height, toughness, points = 1, 3, 4, 40
    harms_shield = False

    @property
    def warning(self) -> bool:
        return self.age_s >= DIVER_AIMS_S

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence[Enemy | Bullet]:
        if self._enter(dt):
            return ()
        self.age_s += dt
        if not self.warning:
            nearest = min(ships, key=lambda x: abs(x - self.x), default=self.x)
            self._slide(nearest, DIVER_SLIDE_CELLS_S * dt)
        elif self.age_s >= DIVER_AIMS_S + DIVER_WARNS_S:
            self.y -= DIVE_SPEED_CELLS_S * self.field.pace * dt
        return ()


class Gunner(Enemy):
    """Patrols from side to side and fires straight down. Left alive, it makes for the shield."""

    width, height, toughness, points = 3, 3, 5, 50

    def __init__(self, field: Field, x: float, y: float) -> None:
        super().__init__(field, x, y)
        self._way = 1 if x < field.width / 2 else -1
        self._fires_at = GUNNER_RELOAD_S / 2

    @property
    def warning(self) -> bool:
        return self._fires_at - GUNNER_WARNS_S <= self.age_s < GUNNER_STAYS_S

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence[Enemy | Bullet]:
        if self._enter(dt):
            return ()
        self.age_s += dt
        if self.age_s >= GUNNER_STAYS_S:
            self.y -= DRONE_SPEED_CELLS_S * self.field.pace * dt
        elif self.age_s >= self._fires_at:
            self._fires_at += GUNNER_RELOAD_S
            return [Bullet(self.x, self.front)]
        elif not self.warning:
            x = self.x + self._way * GUNNER_SLIDE_CELLS_S * dt
            self.x = self.field.inside(x, self.width / 2)
            if self.x != x:
                self._way = -self._way
        return ()
