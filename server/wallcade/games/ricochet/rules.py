"""The rules: tanks drive, shots bounce, and barrels blow up. Lengths are the arena's units."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, exp, inf, sqrt
from random import Random
from typing import NamedTuple

from wallcade.games.ricochet.arena import BARREL_RADIUS, TANK_RADIUS, Arena, Surface
from wallcade.kit.physics import Body, Box, Circle, Hit, Leg, Material, Segment, World

MATERIALS = {
    Surface.MIRROR: Material(),
    Surface.BOUNCY: Material(gain=1.5),
    Surface.KNOBBLY: Material(gain=0.8, scatter=0.7),
    Surface.SOFT: Material(gain=0),
}
ABSORBENT = MATERIALS[Surface.SOFT]

# Speeds and ranges are for an arena of the usual side, and follow its size part of the way.
USUAL_SIDE = 32
TANK_SPEED_UNITS_S = 7.0
SHOT_SPEED_UNITS_S = 19.0
BLAST_UNITS = 5.5

MAX_STEP_S = 1 / 30
GRIP_S = 0.07  # how long a tank takes to answer its controls
SLIDES = 3  # in one step, along walls that are in the way
SLIDE_GAP = 1e-4
RELOAD_S = 0.7
SHOT_LIFE_S = 1.8
SHOT_RADIUS = 0.25
MAX_BOUNCES = 3
WRECK_S = 1.3
SHIELD_S = 1.6
FUSE_S = 0.14
RESTOCK_S = 12.0
DEADLY_BLAST = 0.35  # a weaker one only shoves
SHOVE_UNITS_S = 70.0  # at full strength


@dataclass(eq=False)
class Tank:
    seat: int
    body: Circle = field(init=False)
    aim: complex = 1j  # of length 1
    drive: complex = 0j  # of length 1 at most
    velocity: complex = 0j
    alive: bool = False
    asleep: bool = False  # has not been driven yet, and stays shielded until it is
    back_at: float = 0.0
    shielded_until: float = 0.0
    loaded_at: float = 0.0

    def __post_init__(self) -> None:
        self.body = Circle((0, 0), TANK_RADIUS, material=ABSORBENT, data=self)

    @property
    def place(self) -> complex:
        return complex(*self.body.center)

    def owns(self, body: Body) -> bool:
        return body is self.body


@dataclass(eq=False)
class Shot:
    owner: Tank
    place: complex
    heading: complex
    speed: float
    spent_at: float
    bounces: int = 0


@dataclass(eq=False)
class Barrel:
    place: complex
    body: Circle = field(init=False)
    lit_by: Tank | None = None
    due_at: float = inf  # to blow up if it is lit, or else to come back

    def __post_init__(self) -> None:
        self.body = Circle(xy(self.place), BARREL_RADIUS, material=ABSORBENT, data=self)


class Bounce(NamedTuple):
    place: complex
    surface: Surface


class Blast(NamedTuple):
    place: complex


class Kill(NamedTuple):
    place: complex
    victim: Tank
    killer: Tank
    how: str  # "direct", "bank" or "blast"


Event = Bounce | Blast | Kill  # what has happened, to be scored, drawn and sounded


def xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def toward(way: complex) -> complex:
    """The direction of a line, with length 1. One of no length points down."""
    return way / abs(way) if way else 1j


class Duel:
    def __init__(self, arena: Arena, random: Random) -> None:
        self.arena = arena
        self.world = World(random)
        self.now = 0.0
        self.tanks: dict[int, Tank] = {}
        self.shots: list[Shot] = []
        self.barrels = [Barrel(place) for place in arena.barrels]
        pace = min(sqrt(sqrt(arena.width * arena.height) / USUAL_SIDE), 1.2)
        self.tank_speed = TANK_SPEED_UNITS_S * pace
        self.shot_speed = SHOT_SPEED_UNITS_S * pace
        self.blast_radius = BLAST_UNITS * min(pace, 1)
        self._random = random
        self._events: list[Event] = []
        for body in (*_scenery(arena), *(barrel.body for barrel in self.barrels)):
            self.world.add(body)

    def enter(self, seat: int, *, asleep: bool = False) -> Tank:
        tank = self.tanks[seat] = Tank(seat, asleep=asleep)
        dealt = self.arena.pads[seat : seat + 1]
        self._spawn(tank, dealt if dealt and not self.now else self.arena.pads)
        return tank

    def leave(self, seat: int) -> None:
        tank = self.tanks.pop(seat)
        self.world.remove(tank.body)
        self.shots = [shot for shot in self.shots if shot.owner is not tank]

    def shielded(self, tank: Tank) -> bool:
        return tank.asleep or self.now < tank.shielded_until

    def wake(self, tank: Tank) -> None:
        if tank.asleep:
            tank.asleep, tank.shielded_until = False, self.now + SHIELD_S

    def fire(self, tank: Tank) -> bool:
        """Shoot along the aim, if the tank is able to."""
        if not tank.alive or self.now < tank.loaded_at:
            return False
        tank.loaded_at = self.now + RELOAD_S
        # It starts from the middle of the tank, as a muzzle might be poking through a wall.
        self.shots.append(Shot(tank, tank.place, tank.aim, self.shot_speed, self.now + SHOT_LIFE_S))
        return True

    def preview(self, tank: Tank, aim: complex, legs: int = 1) -> list[Leg]:
        """The first legs of a shot, were nothing to move or scatter."""
        return self.world.trace(
            tank.body.center,
            xy(aim),
            self.shot_speed * SHOT_LIFE_S,
            radius=SHOT_RADIUS,
            ignore=tank.owns,
            max_legs=legs,
            scatter=False,
        )

    def obstacle(self, tank: Tank, way: complex, radius: float = TANK_RADIUS) -> Hit | None:
        """The first thing that a circle meets, going this way and this far from a tank."""
        end = xy(tank.place + way)
        return self.world.cast(tank.body.center, end, radius=radius, ignore=tank.owns)

    def advance(self, seconds: float) -> list[Event]:
        steps = ceil(seconds / MAX_STEP_S)
        for _ in range(steps):
            self._step(seconds / steps)
        events, self._events = self._events, []
        return events

    def _step(self, dt: float) -> None:
        self.now += dt
        # Whoever goes first gets a contested gap or pad, so it must not always be the same seat.
        for tank in self._random.sample(list(self.tanks.values()), len(self.tanks)):
            if tank.alive:
                self._drive(tank, dt)
            elif self.now >= tank.back_at:
                self._spawn(tank, self.arena.pads)
        self.shots = [shot for shot in self.shots if self._fly(shot, dt)]
        for barrel in self.barrels:
            if self.now < barrel.due_at:
                continue
            if barrel.lit_by:
                self._explode(barrel, barrel.lit_by)
            elif not self.world.touching(barrel.body.center, BARREL_RADIUS):
                barrel.due_at = inf
                self.world.add(barrel.body)

    def _spawn(self, tank: Tank, pads: list[complex]) -> None:
        """Start on the free pad that is farthest from danger. With none free, wait."""
        dangers = [rival.place for rival in self.tanks.values() if rival.alive]
        free = [pad for pad in pads if not self.world.touching(xy(pad), TANK_RADIUS)]
        if not free:
            return
        self._random.shuffle(free)
        pad = max(free, key=lambda pad: min((abs(pad - at) for at in dangers), default=0))
        tank.body.center = xy(pad)
        tank.aim, tank.velocity = toward(self.arena.centre - pad), 0j
        tank.alive, tank.shielded_until = True, self.now + SHIELD_S
        self.world.add(tank.body)

    def _drive(self, tank: Tank, dt: float) -> None:
        wanted = tank.drive * self.tank_speed
        tank.velocity = wanted + (tank.velocity - wanted) * exp(-dt / GRIP_S)
        way = tank.velocity * dt
        for _ in range(SLIDES):
            if abs(way) < SLIDE_GAP:
                return
            hit = self.obstacle(tank, way)
            if hit is None:
                tank.body.center = xy(tank.place + way)
                return
            normal = complex(*hit.normal)
            stop = complex(*hit.point) + normal * TANK_RADIUS
            rest = (way - (stop - tank.place)) / normal  # its real part is into the wall
            tank.body.center = xy(stop)
            way = complex(SLIDE_GAP / 2, rest.imag) * normal

    def _fly(self, shot: Shot, dt: float) -> bool:
        """Move a shot on, and say whether it is still flying."""
        path = self.world.trace(
            xy(shot.place),
            xy(shot.heading),
            shot.speed * dt,
            radius=SHOT_RADIUS,
            ignore=shot.owner.owns,
        )
        for leg in path:
            shot.place, shot.heading = complex(*leg.end), complex(*leg.direction)
            if leg.hit is None:
                break
            target = leg.hit.body.data
            if isinstance(target, Tank):
                self._hit(target, shot.owner, "bank" if shot.bounces else "direct")
            elif isinstance(target, Barrel):
                self._light(target, shot.owner, 0)
            else:
                self._events.append(Bounce(complex(*leg.hit.point), target))
            shot.bounces += 1
            if not leg.gain or shot.bounces > MAX_BOUNCES:
                return False
        shot.speed *= path[-1].gain
        return self.now < shot.spent_at

    def _hit(self, victim: Tank, killer: Tank, how: str) -> None:
        if not self.shielded(victim):
            victim.alive, victim.back_at = False, self.now + WRECK_S
            self.world.remove(victim.body)
            self._events.append(Kill(victim.place, victim, killer, how))

    def _light(self, barrel: Barrel, by: Tank, fuse_s: float) -> None:
        if not barrel.lit_by:
            barrel.lit_by, barrel.due_at = by, self.now + fuse_s

    def _explode(self, barrel: Barrel, by: Tank) -> None:
        barrel.lit_by, barrel.due_at = None, self.now + RESTOCK_S
        self.world.remove(barrel.body)
        self._events.append(Blast(barrel.place))
        for body, strength in self.world.blast(barrel.body.center, self.blast_radius).items():
            target = body.data
            if isinstance(target, Barrel):
                self._light(target, by, FUSE_S)
            elif isinstance(target, Tank):
                target.velocity += toward(target.place - barrel.place) * SHOVE_UNITS_S * strength
                if strength >= DEADLY_BLAST:
                    self._hit(target, by, "blast")


def _scenery(arena: Arena) -> Iterator[Body]:
    """What never changes. The edges and the blocked cells are mirrors."""
    corners = [(0, 0), (arena.width, 0), (arena.width, arena.height), (0, arena.height)]
    for side in range(4):
        yield Segment(corners[side - 1], corners[side], data=Surface.MIRROR)
    for low, high in arena.boxes:
        yield Box(xy((low + high) / 2), *xy(high - low), data=Surface.MIRROR)
    for surface, start, end, radius in arena.pieces:
        if surface is not Surface.BARRELS:
            yield Segment(xy(start), xy(end), 2 * radius, material=MATERIALS[surface], data=surface)
