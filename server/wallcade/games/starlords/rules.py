"""The battle between four castles. Knows nothing of players, colours or sounds.

It cannot stall. A ball that has touched no castle for a while is pulled to one; a caught ball must
be let go; a pinched ball slips out. It must end: in the siege the bricks crumble and then the
shields melt, after which every touch takes a core.
"""

from enum import Enum, auto
from itertools import pairwise
from math import ceil, cos, hypot, sin, tau
from random import Random
from typing import NamedTuple

from wallcade.games.starlords.castle import Castle
from wallcade.games.starlords.court import SEATS, Court, Point
from wallcade.games.starlords.flight import pulled, skewed
from wallcade.kit.physics import Ball, Body, Hit, Segment, World

LONGEST_STEP_S = 1 / 50  # a longer tick is cut up, so that the game is the same at any

BALL_SPEED_PX_S = 8.0  # at 18x18
TOP_SPEED_PX_S = 30.0
SPEED_UP = 1.07  # at each wall or shield
SERVE_S = 1.0

HOLD_S = 2.5  # then a caught ball fires itself
SETTLE_PER_S = 14.0  # how quickly a caught ball rolls round to the front of the shield
PINCH_HITS = 3  # of one shield, each within PINCH_S of the last
PINCH_S = 0.12

PULL_AFTER_S = 3.5
PULL_RAMP_S = 2.5  # so the longest lull is 3.5 + 2.5 + 1.25 s

SIEGE_AT_S = 100.0
CRUMBLE_S = 30.0  # from the start of the siege until the last brick has gone
MELT_S = 80.0  # and until the shields melt
HURRY = 25.0  # the siege goes this many times as fast once only bots are left


class EventKind(Enum):
    BOUNCE = auto()  # off the edge of the court
    SAVE = auto()
    CATCH = auto()
    FIRE = auto()
    BRICK = auto()
    CRUMBLE = auto()
    MELT = auto()
    CORE = auto()


class Event(NamedTuple):
    """Something that has happened, to be scored, drawn and sounded."""

    kind: EventKind
    at: Point
    castle: Castle | None = None  # whose shield, brick or core
    striker: Castle | None = None  # whose shield had last touched the ball


class Battle:
    def __init__(self, court: Court, random: Random) -> None:
        self.court = court
        self.world = World(random)
        self.castles = [Castle(seat, court.corner(seat), self.world) for seat in range(SEATS)]
        self.standing = list(self.castles)
        corners = [(castle.corner.x, castle.corner.y) for castle in self.castles]
        for start, end in pairwise([*corners, corners[0]]):
            self.world.add(Segment(start, end))
        self.ball = self.world.add(Ball(court.center, court.plan.shield_px / 2))
        self.time = 0.0
        self.holder: Castle | None = None
        self.striker: Castle | None = None
        self.hurried = False
        self.siege_s = -SIEGE_AT_S  # since the siege began, so it is below zero until then
        self.longest_lull_s = 0.0
        self._random = random
        self._events: list[Event] = []
        self._slowest = BALL_SPEED_PX_S * court.scale
        self._fastest = TOP_SPEED_PX_S * court.scale
        self._served = False
        self._touched_at = 0.0
        self._caught_at = 0.0
        self._pinches = 0
        self._slipping: Body | None = None  # a shield that the ball passes through until clear

    @property
    def winner(self) -> Castle | None:
        return self.standing[0] if len(self.standing) == 1 else None

    @property
    def melted(self) -> bool:
        return self.siege_s >= MELT_S

    @property
    def pull(self) -> float:
        """How strongly the castles attract the ball, from 0 to 1."""
        lull_s = self.time - self._touched_at - (0 if self.melted else PULL_AFTER_S)
        return min(max(lull_s / PULL_RAMP_S, 0), 1)

    @property
    def heat(self) -> float:
        """From 0 to 1, as the ball nears its top speed, its full pull or the end of a hold."""
        if self.holder:
            return (self.time - self._caught_at) / HOLD_S
        speed = hypot(*self.ball.velocity)
        return min(max(self.pull, (speed - self._slowest) / (self._fastest - self._slowest)), 1)

    def hurry(self) -> None:
        """Begin the siege now, and make it short."""
        self.hurried = True
        self.siege_s = max(self.siege_s, 0)

    def advance(self, seconds: float) -> list[Event]:
        """Play on, and return all that has happened since the last call."""
        steps = ceil(seconds / LONGEST_STEP_S)
        for _ in range(steps):
            if not self.winner:
                self._step(seconds / steps)
        events, self._events = self._events, []
        return events

    def fire(self) -> None:
        """Let a caught ball go: away from the corner, and with the shield's own velocity."""
        if castle := self.holder:
            self.holder = None
            self.world.add(self.ball)
            speed = hypot(*self.ball.velocity)
            (x, y), (vx, vy) = castle.outward, castle.shield.velocity
            self._slip(castle.shield, x * speed + vx, y * speed + vy)
            self._record(EventKind.FIRE, castle)

    def _step(self, dt: float) -> None:
        self.time += dt
        self.longest_lull_s = max(self.longest_lull_s, self.time - self._touched_at)
        self._besiege(dt)
        if not self._served and self.time >= SERVE_S:
            self._serve()
        if self.holder and not (self.holder.gripping and self.heat < 1):
            self.fire()
        for castle in self.standing:
            castle.slide(dt)
        if self._served and (pull := self.pull):
            cores = [castle.core.center for castle in self.standing]
            self.ball.velocity = pulled(
                self.ball.center, self.ball.velocity, cores, pull, self.court.diagonal_px, dt
            )
        self.world.step(dt, self._on_hit)
        if self.holder:
            self._carry(self.holder, dt)
        elif self._slipping and self._slipping not in self.world.touching(
            self.ball.center, self.ball.radius * 1.5
        ):
            self._slipping = self.ball.ignore = None

    def _serve(self) -> None:
        self._served = True
        angle = self._random.uniform(0, tau)
        self.ball.velocity = skewed(cos(angle), sin(angle), self._slowest)

    def _on_hit(self, hit: Hit) -> None:
        castle: Castle | None = hit.body.data
        if castle is None:
            self._record(EventKind.BOUNCE)
            self._launch(*self.ball.velocity, SPEED_UP)
            return
        if hit.body is castle.shield:
            self._meet_shield(castle)
        else:
            self._launch(*self.ball.velocity, 0)
            self._break(castle, hit.body)
        self._touched_at = self.time

    def _meet_shield(self, castle: Castle) -> None:
        again = self.striker is castle and self.time - self._touched_at < PINCH_S
        self._pinches = self._pinches + 1 if again else 1
        self._launch(*self.ball.velocity, SPEED_UP)
        if castle.gripping:
            self._record(EventKind.CATCH, castle)
            self.world.remove(self.ball)
            self.holder, self._caught_at = castle, self.time
        elif self._pinches >= PINCH_HITS:
            x, y = castle.outward
            speed = hypot(*self.ball.velocity)
            self._slip(castle.shield, x * speed, y * speed)
        elif not again:
            self._record(EventKind.SAVE, castle)
        self.striker = castle

    def _break(self, castle: Castle, body: Body) -> None:
        if body is not castle.core:
            castle.lose_brick(body)
            self._events.append(Event(EventKind.BRICK, body.center, castle, self.striker))
            return
        castle.fall()
        self.standing.remove(castle)
        self._events.append(Event(EventKind.CORE, body.center, castle, self.striker))
        if self.winner:
            self.world.remove(self.ball)

    def _launch(self, vx: float, vy: float, gain: float = 1.0) -> None:
        speed = min(max(hypot(vx, vy) * gain, self._slowest), self._fastest)
        self.ball.velocity = skewed(vx, vy, speed)

    def _slip(self, shield: Body, vx: float, vy: float) -> None:
        self._launch(vx, vy)
        self._slipping = shield
        self.ball.ignore = lambda body: body is shield

    def _carry(self, castle: Castle, dt: float) -> None:
        """Keep a caught ball on its shield, on the side that it will be fired from."""
        self._touched_at = self.time
        (x, y), (vx, vy) = castle.shield.center, castle.shield.velocity
        out_x, out_y = castle.outward
        reach = 2 * self.ball.radius / max(abs(out_x), abs(out_y))
        ball_x, ball_y = self.ball.center
        lag = max(1 - SETTLE_PER_S * dt, 0)
        x = (x + out_x * reach) * (1 - lag) + (ball_x + vx * dt) * lag
        y = (y + out_y * reach) * (1 - lag) + (ball_y + vy * dt) * lag
        x, y = castle.corner.from_wall(x, y)
        self.ball.center = castle.corner.to_wall(max(x, self.ball.radius), max(y, self.ball.radius))

    def _besiege(self, dt: float) -> None:
        self.siege_s += dt * (HURRY if self.hurried else 1)
        if self.siege_s <= 0:
            return
        # All castles are worn down to the same number of bricks, so a lead lasts the longest.
        full = 2 * self.court.plan.depth + 1
        allowed = max(ceil((full - 1) * (1 - self.siege_s / CRUMBLE_S)), 0)
        for castle in self.standing:
            while len(castle.bricks) > allowed:
                brick = self._random.choice(list(castle.bricks))
                castle.lose_brick(brick)
                self._events.append(Event(EventKind.CRUMBLE, brick.center, castle))
            if self.melted and castle.shielded:
                self.fire()
                castle.lose_shield()
                self._events.append(Event(EventKind.MELT, castle.shield.center, castle))

    def _record(self, kind: EventKind, castle: Castle | None = None) -> None:
        self._events.append(Event(kind, self.ball.center, castle, self.striker))
