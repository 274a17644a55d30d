"""Moves bodies through a step, from one collision to the next, in order of time.

Each moving body is entered in the spatial hash with the bounds of its path for the rest of the
step, and its predicted collisions go on a heap. A bounce changes two courses, so only those two are
planned again. A body's position is brought up to date only when its course changes.

A squeezed ball would bounce without end. After `MAX_BOUNCES` in a step it is jammed: it stands for
the rest of the step, and so does any wall that runs into it. Thus nothing is ever pushed through.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import hypot
from random import Random
from typing import cast

from wallcade.kit.physics.bodies import STILL, Ball, Body, Hit, Point
from wallcade.kit.physics.grid import Bounds, SpatialHash
from wallcade.kit.physics.material import rebound
from wallcade.kit.physics.sweep import SKIN, sweep

MAX_BOUNCES = 64  # of one ball in one step
TOP_SPEED_PX_S = 1e6  # no surface adds energy past this, where time's rounding would begin to show
STRIP_PX = 64  # bodies are planned strip by strip, to find their neighbours in the CPU's cache
LEAST_CLOSING = 1e-12  # of two bodies' speeds: closing more slowly than this is only rounding

# When, a tie-break, the ball and its plan, the other body and its plan, and the normal.
Collision = tuple[float, int, Body, int, Body, int, float, float]


class Motion:
    """The `Mover` of one world's bodies. Owns their spatial hash and the clock of a step."""

    def __init__(self, random: Random) -> None:
        self.hash: SpatialHash[Body] = SpatialHash()
        self.now = 0.0  # in the step, and 0 between steps
        self._random = random
        self._end = 0.0
        self._stepping = False
        self._serial = count(1)
        self._moving: dict[Body, None] = {}  # dicts, because a set's order differs by process
        self._unplanned: dict[Body, None] = {}
        self._collisions: list[Collision] = []
        self._bounces: dict[Body, tuple[int, float]] = {}  # the count, and the first speed
        self._jammed: dict[Body, Point] = {}  # the velocity to resume with

    def changed(self, body: Body) -> None:
        """Take note of a new body, or of a new course from where a body is now."""
        body._since = self.now
        body._plan = next(self._serial)
        if body in self._jammed:
            if body._vx or body._vy:
                self._jammed[body] = body.velocity
            body._vx = body._vy = 0.0
        if body._vx or body._vy:
            self._moving[body] = None
        else:
            self._moving.pop(body, None)
        self.hash.put(body, self._swept_bounds(body))
        if self._stepping:
            self._unplanned[body] = None

    def forget(self, body: Body) -> None:
        body._x, body._y = body.center
        body._vx, body._vy = self._jammed.pop(body, body.velocity)
        body._mover = None
        body._plan = 0
        self.hash.remove(body)
        self._moving.pop(body, None)
        self._unplanned.pop(body, None)

    def step(self, dt: float, on_hit: Callable[[Hit], object] | None) -> list[Hit]:
        if self._stepping:
            raise RuntimeError("A world cannot step from inside its own `on_hit`.")
        self._stepping, self._end = True, dt
        hits = []
        try:
            self._plan_all()
            while self._collisions:
                when, _, ball, plan, body, body_plan, nx, ny = heappop(self._collisions)
                if ball._plan == plan and body._plan == body_plan:
                    self.now = when
                    if hit := self._collide(ball, body, nx, ny):
                        hits.append(hit)
                        if on_hit:
                            on_hit(hit)
                    self._plan_changed()
            self.now = dt
        finally:
            self._settle()
        return hits

    def _swept_bounds(self, body: Body) -> Bounds:
        """Return the bounding box of the body's path from now to the end of the step."""
        left = right = body._x
        top = bottom = body._y
        rest = self._end - self.now
        dx, dy = body._vx * rest, body._vy * rest
        if dx < 0:
            left += dx
        else:
            right += dx
        if dy < 0:
            top += dy
        else:
            bottom += dy
        reach_x, reach_y = body._reach_x + SKIN, body._reach_y + SKIN
        return left - reach_x, top - reach_y, right + reach_x, bottom + reach_y

    def _plan_all(self) -> None:
        """Check each moving body against still ones and those already planned: each pair once."""
        waiting = set(self._moving)
        for body in sorted(self._moving, key=lambda body: (body._x // STRIP_PX, body._y)):
            ground = self._swept_bounds(body)
            self.hash.put(body, ground)
            for other in self.hash.search(ground):
                if other not in waiting:
                    self._predict_collision(body, other)
            waiting.remove(body)

    def _plan_changed(self) -> None:
        while self._unplanned:
            body, _ = self._unplanned.popitem()
            moving = body in self._moving
            for other in self.hash.search(self._swept_bounds(body)):
                if other is not body and (moving or other in self._moving):
                    self._predict_collision(body, other)

    def _predict_collision(self, ball: Body, body: Body) -> None:
        if not ball._inverse_mass:
            if not body._inverse_mass:
                return
            ball, body = body, ball
        now = self.now
        vx, vy = ball._vx - body._vx, ball._vy - body._vy
        ours, theirs = now - ball._since, now - body._since
        x = (ball._x + ball._vx * ours) - (body._x + body._vx * theirs)
        y = (ball._y + ball._vy * ours) - (body._y + body._vy * theirs)
        touch = sweep(body, x, y, vx, vy, ball._radius, self._end - now)
        if touch is None or (ball.ignore and ball.ignore(body)):
            return
        if body.ignore and body.ignore(ball):
            return
        wait, nx, ny = touch
        if -(vx * nx + vy * ny) > LEAST_CLOSING * hypot(body._vx, body._vy):
            when = min(now + wait, self._end)
            collision = when, next(self._serial), ball, ball._plan, body, body._plan, nx, ny
            heappush(self._collisions, collision)

    def _collide(self, ball: Body, body: Body, nx: float, ny: float) -> Hit | None:
        spent = [each for each in (ball, body) if self._spend_bounce(each)]
        ours = 0.0 if ball in self._jammed else ball._inverse_mass
        theirs = 0.0 if body in self._jammed else body._inverse_mass
        if spent or not (ours or theirs):
            for each in spent or (ball, body):
                self._jam(each)
            return None

        # The centre of mass keeps its velocity, and the two share the rebound about it.
        share = ours / (ours + theirs)
        vx, vy = ball._vx - body._vx, ball._vy - body._vy
        mid_x = body._vx * share + ball._vx * (1 - share)
        mid_y = body._vy * share + ball._vy * (1 - share)
        most = max(hypot(vx, vy), TOP_SPEED_PX_S)
        vx, vy = rebound(vx, vy, nx, ny, ball.material, body.material, self._random)
        if (speed := hypot(vx, vy)) > most:
            vx, vy = vx * most / speed, vy * most / speed
        x, y = ball.center
        if ours:
            ball._steer((x, y), (mid_x + vx * share, mid_y + vy * share))
        if theirs:
            body._steer(body.center, (mid_x - vx * (1 - share), mid_y - vy * (1 - share)))
        point = x - nx * ball._radius, y - ny * ball._radius
        return Hit(body, point, (nx, ny), cast(Ball, ball))

    def _spend_bounce(self, body: Body) -> bool:
        """Count a bounce, and say whether it is one too many."""
        if not body._inverse_mass or body in self._jammed:
            return False
        bounces, speed = self._bounces.get(body) or (0, hypot(body._vx, body._vy))
        self._bounces[body] = bounces + 1, speed
        return bounces >= MAX_BOUNCES

    def _jam(self, body: Body) -> None:
        if body in self._jammed:
            return
        vx, vy = body.velocity
        if body in self._bounces:
            # A ball that rattles between a wall and a moving body must not gain speed at every
            # step.
            before, speed = self._bounces[body][1], hypot(vx, vy)
            if speed > before:
                vx, vy = vx * before / speed, vy * before / speed
        self._jammed[body] = vx, vy
        body._steer(body.center, STILL)

    def _settle(self) -> None:
        """Bring every body up to now, and set the clock back to 0."""
        now = self.now
        for body in self._moving:
            body._x += body._vx * (now - body._since)
            body._y += body._vy * (now - body._since)
            body._since = 0.0
        self.now = self._end = 0.0
        self._stepping = False
        jammed, self._jammed = self._jammed, {}
        for body, velocity in jammed.items():
            body._steer(body.center, velocity)
        self._collisions.clear()
        self._unplanned.clear()
        self._bounces.clear()
