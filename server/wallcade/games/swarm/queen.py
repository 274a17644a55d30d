"""The boss. She repeats three attacks in one order, so that players can learn what comes next."""

from collections.abc import Sequence
from enum import Enum, auto
from math import floor, sin

from wallcade.games.swarm.enemies import Bullet, Drone, Enemy
from wallcade.games.swarm.field import Field


class Move(Enum):
    HUNT = auto()  # she slides to where a ship is
    CHARGE = auto()  # she stops, and the lane under her glows
    BEAM = auto()  # the lane burns
    CURTAIN = auto()  # a row of bullets, with one gap
    BROOD = auto()  # a drone from each wing


PATTERN = (  # each move, and its seconds
    (Move.HUNT, 1.6),
    (Move.CHARGE, 1.3),
    (Move.BEAM, 0.9),
    (Move.CURTAIN, 2.8),
    (Move.BROOD, 3.0),
)
EYE_WIDTH = 3  # shots that meet her wings do no harm
BEAM_WIDTH = 3
GAP_WIDTH = 4  # in a curtain
HUNT_CELLS_S, SWAY_CELLS_S = 6.0, 3.0
SWAY_RADIANS_S = 0.7
ANGRY_HEALTH = 0.5  # with less than this share of her health, she does everything sooner
ANGRY_HASTE = 1.25
PATIENCE_S = 60.0  # after which she comes down on the shield, so that every round ends
DESCENT_CELLS_S = 1.0


class Queen(Enemy):
    width, height, toughness, points = 7, 4, 40, 400

    def __init__(self, field: Field) -> None:
        super().__init__(field, field.width / 2, field.length + self.height / 2)
        self._step = 0
        self._step_s = 0.0
        self._cycles = 0
        self._aim = self.x

    @property
    def move(self) -> Move:
        return PATTERN[self._step][0]

    @property
    def progress(self) -> float:
        """How much of the present move is done, from 0 to 1."""
        return self._step_s / PATTERN[self._step][1]

    @property
    def angry(self) -> bool:
        return self.health < self.toughness * ANGRY_HEALTH

    def fly(self, dt: float, ships: Sequence[float]) -> Sequence[Enemy | Bullet]:
        if self._enter(dt):
            return ()
        self.age_s += dt
        if self.age_s > PATIENCE_S:
            self.y -= DESCENT_CELLS_S * self.field.pace * dt
        self._steer(dt, ships)
        self._step_s += dt * (ANGRY_HASTE if self.angry else 1)
        if self.progress < 1:
            return ()
        self._step, self._step_s = (self._step + 1) % len(PATTERN), 0.0
        self._cycles += self._step == 0
        if self.move is Move.CURTAIN:
            return self._curtain()
        if self.move is Move.BROOD:
            return [Drone(self.field, self.x + way * self.width / 2, self.y) for way in (-1, 1)]
        return ()

    def _steer(self, dt: float, ships: Sequence[float]) -> None:
        field, margin = self.field, EYE_WIDTH / 2
        if self.move is Move.HUNT and ships:
            # She aims once, at each ship in turn. Following its every twitch would flicker.
            if self._step_s == 0:
                self._aim = field.inside(ships[self._cycles % len(ships)], margin)
            self._slide(self._aim, HUNT_CELLS_S * dt)
        elif self.move in (Move.CURTAIN, Move.BROOD):
            sway = sin(self.age_s * SWAY_RADIANS_S) * (field.width - self.width) / 2
            self._slide(field.width / 2 + sway, SWAY_CELLS_S * dt)

    def _curtain(self) -> list[Bullet]:
        """The gap is a quarter of the way in, from the left and from the right in turn."""
        gap = self.field.width * (0.75 if self._cycles % 2 else 0.25)
        columns = (column + 0.5 for column in range(floor(self.field.width)))
        return [Bullet(x, self.front) for x in columns if abs(x - gap) > GAP_WIDTH / 2]
