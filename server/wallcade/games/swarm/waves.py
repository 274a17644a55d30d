"""What attacks when: five waves of squads, each bringing something new, and then the queen."""

from collections.abc import Callable
from math import sqrt
from random import Random

from wallcade.games.swarm.enemies import Diver, Drone, Enemy, Gunner, Rock
from wallcade.games.swarm.field import USUAL_CELLS, Field
from wallcade.games.swarm.queen import Queen

Squad = Callable[[Field, float], list[Enemy]]  # makes enemies just out of sight, round an `x`

WAVE_S = 12.0  # for which a wave sends squads. It ends when the last of them is gone.
REST_S = 2.0  # before each wave, while the wall shows its number
EMPTY_FIELD_HASTE = 4  # the next squad comes this much sooner if there is nothing left to shoot
CREW_SHARE = 0.8  # each further player adds this share of the swarm's strength against one
CROWDED_CELLS = 19  # a field this wide has room for twice the usual number of enemies


def column(field: Field, x: float) -> list[Enemy]:
    return [Drone(field, x, field.length + 1 + 3 * place) for place in range(3)]


def chain(field: Field, x: float) -> list[Enemy]:
    weave = min(field.width / 2 - Drone.width / 2, 3)
    return [Drone(field, x, field.length + 1 + 3 * n, weave) for n in range(5)]


def wedge(field: Field, x: float) -> list[Enemy]:
    spread = min(field.width / 2 - Drone.width / 2, 4)
    x = field.inside(x, spread + Drone.width / 2)
    return [Drone(field, x + way * spread, field.length + 1 + 3 * abs(way)) for way in (0, -1, 1)]


def rank(field: Field, x: float) -> list[Enemy]:
    """Four drones from one side of the field to the other, with those on the side of `x` first."""
    shares = (0, 1 / 3, 2 / 3, 1) if x < field.width / 2 else (1, 2 / 3, 1 / 3, 0)
    room = field.width - Drone.width
    return [
        Drone(field, Drone.width / 2 + share * room, field.length + 1 + 2 * place)
        for place, share in enumerate(shares)
    ]


def rock(field: Field, x: float) -> list[Enemy]:
    return [Rock(field, x, field.length + 2)]


def diver(field: Field, x: float) -> list[Enemy]:
    return [Diver(field, x, field.length + 2)]


def gunner(field: Field, x: float) -> list[Enemy]:
    return [Gunner(field, x, field.length + 2)]


# For each wave, the seconds between squads for one player, and the squads, which repeat in order.
WAVES: tuple[tuple[float, tuple[Squad, ...]], ...] = (
    (3.6, (column, wedge, chain, rank)),
    (3.1, (rock, chain, rock, rank)),
    (2.0, (diver, column, wedge, diver, chain, rank)),
    (2.2, (gunner, wedge, rock, rank, diver, column)),
    (1.8, (chain, gunner, rank, diver, rock, wedge)),
)


def strength(field: Field, crew: int) -> float:
    """How many times stronger the swarm is than for one player on a field of the usual width.

    It is stronger on a narrow field, where more of the shots find a target.
    """
    return (1 + CREW_SHARE * max(crew - 1, 0)) * sqrt(USUAL_CELLS / field.width)


def most_numerous(field: Field) -> float:
    """The most times as many enemies as there is room for. A stronger swarm is tougher instead."""
    return 1 + field.width / CROWDED_CELLS


class Attack:
    """Sends the waves. It asks the size of the crew at every step, so players may come and go."""

    def __init__(self, field: Field, random: Random) -> None:
        self.wave = 0  # an index of WAVES, or their number once the queen is due
        self.wave_s = -REST_S  # below zero during the rest before it
        self._field, self._random = field, random
        self._squads_sent = 0
        self._wait_s = 0.0
        self._side = random.choice((-1, 1))

    @property
    def queen_is_due(self) -> bool:
        return self.wave == len(WAVES)

    def advance(self, dt: float, crew: int, field_is_empty: bool) -> list[Enemy]:
        """Returns the enemies that set off in this step."""
        self.wave_s += dt
        if self.wave_s < 0:
            return []
        if self.queen_is_due:
            self._squads_sent += 1
            return [Queen(self._field)] if self._squads_sent == 1 else []
        if self.wave_s < WAVE_S:
            haste = EMPTY_FIELD_HASTE if field_is_empty else 1
            wanted = strength(self._field, crew)
            numbers = min(wanted, most_numerous(self._field))
            self._wait_s -= dt * numbers * haste
            return self._next_squad(wanted / numbers) if self._wait_s <= 0 else []
        if field_is_empty:
            self.wave, self.wave_s = self.wave + 1, -REST_S
            self._squads_sent, self._wait_s = 0, 0.0
        return []

    def _next_squad(self, toughness: float) -> list[Enemy]:
        """Squads come on the left and on the right in turn, so no ship can stay where it is."""
        self._wait_s, squads = WAVES[self.wave]
        squad = squads[self._squads_sent % len(squads)]
        self._squads_sent += 1
        self._side = -self._side
        share = 0.5 + self._side * self._random.uniform(0.1, 0.45)
        enemies = squad(self._field, self._field.width * share)
        for enemy in enemies:
            enemy.health = round(enemy.health * toughness)
        return enemies
