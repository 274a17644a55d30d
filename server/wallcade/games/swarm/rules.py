"""Swarm's rules: the ships, their shots and bombs, the pick-ups, and the shield that all share."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import cycle, pairwise
from math import ceil, inf
from random import Random
from typing import NamedTuple

from wallcade.games.swarm.enemies import BULLET_SPEED_CELLS_S, Bullet, Enemy
from wallcade.games.swarm.field import SHIP_Y, Field
from wallcade.games.swarm.queen import BEAM_WIDTH, EYE_WIDTH, Move, Queen
from wallcade.games.swarm.waves import Attack

MAX_STEP_S = 1 / 30  # a longer tick is cut into steps, so that nothing passes through a ship

FULL_SHIELD = 8
REPAIR = 2

SHIP_CROSSING_S = 0.45  # from one side of the field to the other, at full speed
SHIP_REACH = 0.9  # how near its middle something must come to hit it: the wing tips are safe
SHIP_SPACING = 1.0  # ships make this much room for each other, so that none is ever hidden
SAFE_S = 2.0  # after a ship joins or is hit
ONE_BLOW_S = 1.0  # ships that are hit within this time cost the shield only one part between them

# All ships fire together, and no faster than this, or their lanes would count as flashing.
RELOAD_S = 0.58
SHOT_SPEED_CELLS_S = 26.0
SHOT_REACH = 0.4
GUNS = ((0,), (-0.5, 0.5), (-1, 0, 1))  # where the shots leave a ship, for each level of its gun
GUN_LASTS_S = 9.0  # after which it drops a level

MAX_BOMBS = 3
BOMB_DAMAGE = 5
BOMB_GAP_S = 1.5  # so that friends who panic together do not waste all their bombs
BLAST_SPEED_CELLS_S = 18.0

QUEEN_CREW_SHARE = 0.5  # each further player makes her this much tougher

KILLS_PER_PICKUP = 10
PICKUP_SPEED_CELLS_S = 4.0
PICKUP_REACH = 2.5
PICKUP_POINTS = 25


class Gift(Enum):
    GUN = auto()
    REPAIR = auto()
    BOMB = auto()


GIFTS = (Gift.GUN, Gift.REPAIR, Gift.GUN, Gift.BOMB)  # in the order in which they drop


@dataclass(eq=False)
class Ship:
    seat: int
    x: float
    safe_until: float
    dial: float = 0.5
    gun: int = 0  # an index of GUNS
    gun_drops_at: float = 0.0
    bombs: int = 1


@dataclass
class Shot:
    ship: Ship
    x: float
    y: float


@dataclass
class Blast:
    """A bomb's wave, which sweeps the whole width of the field."""

    ship: Ship
    y: float
    passed: list[Enemy] = field(default_factory=list)


@dataclass
class Pickup:
    gift: Gift
    x: float
    y: float


class EventKind(Enum):
    ENEMY_HIT = auto()
    ENEMY_DESTROYED = auto()
    SHIP_HIT = auto()
    SHIELD_HIT = auto()
    PICKED_UP = auto()
    BEAM_FIRED = auto()
    WAVE_CLEARED = auto()


class Event(NamedTuple):
    kind: EventKind
    x: float
    y: float
    ship: Ship | None = None
    enemy: Enemy | None = None
    points: int = 0  # for the ship


class Battle:
    def __init__(self, field: Field, random: Random) -> None:
        self.field = field
        self.attack = Attack(field, random)
        self.now = 0.0
        self.shield = FULL_SHIELD
        self.won = False
        self.ships: dict[int, Ship] = {}  # by seat
        self.enemies: list[Enemy] = []
        self.shots: list[Shot] = []
        self.bullets: list[Bullet] = []
        self.blasts: list[Blast] = []
        self.pickups: list[Pickup] = []
        self._events: list[Event] = []
        self._fires_at = RELOAD_S
        self._ship_hit_at = self._bombed_at = -inf
        self._kills = KILLS_PER_PICKUP // 2  # so that the first pick-up comes early
        self._gifts = cycle(GIFTS)

    @property
    def over(self) -> bool:
        return self.won or self.shield == 0

    @property
    def queen(self) -> Queen | None:
        return next((enemy for enemy in self.enemies if isinstance(enemy, Queen)), None)

    def join(self, seat: int) -> None:
        self.ships[seat] = Ship(seat, self.field.width / 2, self.now + SAFE_S)

    def leave(self, seat: int) -> None:
        del self.ships[seat]

    def x_for(self, dial: float) -> float:
        return 0.5 + dial * (self.field.width - 1)

    def drop_bomb(self, ship: Ship) -> bool:
        """Returns whether it went off. A ship keeps its bomb if another has only just gone off."""
        if not ship.bombs or self.now - self._bombed_at < BOMB_GAP_S:
            return False
        self._bombed_at = self.now
        ship.bombs -= 1
        self.blasts.append(Blast(ship, 0))
        return True

    def steer_ships(self, dt: float = inf) -> None:
        """Move each ship towards its dial, or with no `dt`, put it there."""
        ships = sorted(self.ships.values(), key=lambda ship: (ship.dial, ship.seat))
        goals = [self.x_for(ship.dial) for ship in ships]
        for _ in range(len(ships) ** 2):
            for left, right in pairwise(range(len(goals))):
                push = max(goals[left] + SHIP_SPACING - goals[right], 0) / 2
                goals[left] = self.field.inside(goals[left] - push, 0.5)
                goals[right] = self.field.inside(goals[right] + push, 0.5)
        most = self.field.width / SHIP_CROSSING_S * dt
        for ship, goal in zip(ships, goals, strict=True):
            ship.x += min(max(goal - ship.x, -most), most)

    def advance(self, dt: float) -> list[Event]:
        steps = ceil(dt / MAX_STEP_S)
        for _ in range(steps):
            if not self.over:
                self._step(dt / steps)
        events, self._events = self._events, []
        return events

    def _step(self, dt: float) -> None:
        self.now += dt
        self.steer_ships(dt)
        self._send_enemies(dt)
        self._fly_enemies(dt)
        self._fly_bullets(dt)
        self._fire()
        self._fly_shots(dt)
        self._spread_blasts(dt)
        self._drop_pickups(dt)

    def _send_enemies(self, dt: float) -> None:
        wave = self.attack.wave
        self.enemies += self.attack.advance(dt, len(self.ships), not self.enemies)
        if self.attack.wave != wave:
            self._events.append(Event(EventKind.WAVE_CLEARED, self.field.width / 2, 0))

    def _fly_enemies(self, dt: float) -> None:
        places, queen = [ship.x for ship in self.ships.values()], self.queen
        was_beaming = queen is not None and queen.move is Move.BEAM
        for enemy in self.enemies.copy():
            for released in enemy.fly(dt, places):
                if isinstance(released, Bullet):
                    self.bullets.append(released)
                else:
                    self.enemies.append(released)
            if enemy.front < SHIP_Y + 1:
                self._arrive(enemy)
        if queen and queen.move is Move.BEAM:
            if not was_beaming:
                self._events.append(Event(EventKind.BEAM_FIRED, queen.x, queen.front))
            for ship in self._ships_at(queen.x, BEAM_WIDTH):
                self._hit_ship(ship)

    def _arrive(self, enemy: Enemy) -> None:
        """An enemy is level with the ships, or behind them."""
        if isinstance(enemy, Queen):
            self._hit_shield(enemy.x, FULL_SHIELD)
        elif enemy.y > SHIP_Y - 1 and (rammed := self._ships_at(enemy.x, enemy.width)):
            self.enemies.remove(enemy)
            self._hit_ship(min(rammed, key=lambda ship: abs(ship.x - enemy.x)))
        elif enemy.front < 0.5:
            self.enemies.remove(enemy)
            if enemy.harms_shield:
                self._hit_shield(enemy.x, 1)

    def _fly_bullets(self, dt: float) -> None:
        for bullet in self.bullets:
            bullet.y -= BULLET_SPEED_CELLS_S * self.field.pace * dt
            if SHIP_Y - 1 < bullet.y < SHIP_Y + 0.5:
                for ship in self._ships_at(bullet.x, 0):
                    self._hit_ship(ship)
        self.bullets = [bullet for bullet in self.bullets if bullet.y > 1]

    def _ships_at(self, x: float, width: float) -> list[Ship]:
        """The ships that something of this width would hit, leaving out those that are safe."""
        reach = max(width / 2 + 0.2, SHIP_REACH)
        ships = self.ships.values()
        return [ship for ship in ships if abs(ship.x - x) < reach and ship.safe_until <= self.now]

    def _hit_ship(self, ship: Ship) -> None:
        ship.safe_until = self.now + SAFE_S
        ship.gun = 0
        if self.now - self._ship_hit_at >= ONE_BLOW_S:
            self._ship_hit_at = self.now
            self.shield = max(self.shield - 1, 0)
        self._events.append(Event(EventKind.SHIP_HIT, ship.x, SHIP_Y, ship))

    def _hit_shield(self, x: float, damage: int) -> None:
        self.shield = max(self.shield - damage, 0)
        self._events.append(Event(EventKind.SHIELD_HIT, x, 0.5))

    def _fire(self) -> None:
        if self.now >= self._fires_at:
            self._fires_at += RELOAD_S
            for ship in self.ships.values():
                if ship.gun and self.now >= ship.gun_drops_at:
                    ship.gun, ship.gun_drops_at = ship.gun - 1, self.now + GUN_LASTS_S
                self.shots += [Shot(ship, ship.x + side, SHIP_Y + 1) for side in GUNS[ship.gun]]

    def _fly_shots(self, dt: float) -> None:
        flying = []
        for shot in self.shots:
            start = shot.y
            shot.y += SHOT_SPEED_CELLS_S * self.field.pace * dt
            in_the_way = [
                enemy
                for enemy in self.enemies
                if abs(enemy.x - shot.x) < enemy.width / 2 + SHOT_REACH
                and start - enemy.height <= enemy.front <= shot.y
                and enemy.front < self.field.shot_range
            ]
            if in_the_way:
                enemy = min(in_the_way, key=lambda enemy: enemy.front)
                if not isinstance(enemy, Queen) or abs(enemy.x - shot.x) < EYE_WIDTH / 2:
                    self._damage(enemy, 1, shot.ship)
            elif shot.y < self.field.shot_range:
                flying.append(shot)
        self.shots = flying

    def _spread_blasts(self, dt: float) -> None:
        for blast in self.blasts:
            blast.y += BLAST_SPEED_CELLS_S * self.field.pace * dt
            self.bullets = [bullet for bullet in self.bullets if bullet.y > blast.y]
            for enemy in self.enemies.copy():
                if enemy.front < blast.y and enemy.in_sight and enemy not in blast.passed:
                    blast.passed.append(enemy)
                    self._damage(enemy, BOMB_DAMAGE, blast.ship)
        self.blasts = [blast for blast in self.blasts if blast.y < self.field.length + 1]

    def _damage(self, enemy: Enemy, damage: float, ship: Ship) -> None:
        # There is only one queen, so a larger crew makes her tougher and not more numerous.
        if isinstance(enemy, Queen):
            damage /= 1 + QUEEN_CREW_SHARE * max(len(self.ships) - 1, 0)
        enemy.health -= damage
        enemy.struck_at = self.now
        if enemy.health > 0:
            points = enemy.points // enemy.toughness if isinstance(enemy, Queen) else 0
            self._events.append(
                Event(EventKind.ENEMY_HIT, enemy.x, enemy.front, ship, enemy, points)
            )
            return
        self.enemies.remove(enemy)
        self.enemies += enemy.remains()
        self.won |= isinstance(enemy, Queen) and self.shield > 0
        kind = EventKind.ENEMY_DESTROYED
        self._events.append(Event(kind, enemy.x, enemy.y, ship, enemy, enemy.points))
        self._kills += 1
        if self._kills % KILLS_PER_PICKUP == 0:
            self.pickups.append(Pickup(next(self._gifts), self.field.inside(enemy.x, 1.5), enemy.y))

    def _drop_pickups(self, dt: float) -> None:
        for pickup in self.pickups.copy():
            pickup.y -= PICKUP_SPEED_CELLS_S * self.field.pace * dt
            if pickup.y > SHIP_Y + 2:
                continue
            near = [ship for ship in self.ships.values() if abs(ship.x - pickup.x) < PICKUP_REACH]
            if near:
                self._collect(pickup, min(near, key=lambda ship: abs(ship.x - pickup.x)))
            if near or pickup.y < 0:
                self.pickups.remove(pickup)

    def _collect(self, pickup: Pickup, ship: Ship) -> None:
        match pickup.gift:
            case Gift.GUN:
                ship.gun = min(ship.gun + 1, len(GUNS) - 1)
                ship.gun_drops_at = self.now + GUN_LASTS_S
            case Gift.REPAIR:
                self.shield = min(self.shield + REPAIR, FULL_SHIELD)
            case Gift.BOMB:
                ship.bombs = min(ship.bombs + 1, MAX_BOMBS)
        self._events.append(Event(EventKind.PICKED_UP, ship.x, SHIP_Y, ship, points=PICKUP_POINTS))
