"""The world: holds bodies, moves them, and answers questions about what lies where."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import hypot
from random import Random
from typing import TypeVar

from wallcade.kit.physics.bodies import Body, Hit, Ignore, Point, finite, length
from wallcade.kit.physics.motion import Motion
from wallcade.kit.physics.paths import Leg, first_hit, legs, within
from wallcade.kit.physics.sweep import SKIN

AnyBody = TypeVar("AnyBody", bound=Body)


class World:
    """An unbounded plane. Give it the game's `random`, which rough surfaces scatter by."""

    def __init__(self, random: Random | None = None) -> None:
        self._random = random or Random(0)
        self._motion = Motion(self._random)
        self._bodies: dict[Body, None] = {}

    def __iter__(self) -> Iterator[Body]:
        """The bodies in the order they came. The loop may add and remove some."""
        return iter(list(self._bodies))

    def __contains__(self, body: object) -> bool:
        return body in self._bodies

    def add(self, body: AnyBody) -> AnyBody:
        if body._mover:
            raise ValueError(f"{body} is already in a world. Remove it from that one first.")
        self._bodies[body] = None
        body._mover = self._motion
        self._motion.changed(body)
        return body

    def remove(self, body: Body) -> None:
        """Take a body out, if it is in."""
        if body in self._bodies:
            del self._bodies[body]
            self._motion.forget(body)

    def step(self, dt: float, on_hit: Callable[[Hit], object] | None = None) -> list[Hit]:
        """Move everything on by `dt` seconds, and return the bounces in order.

        `on_hit` is called at the moment of each, just after it, and may add, remove, move or steer
        any body: the rest of the step takes that into account.
        """
        return self._motion.step(length("dt", dt), on_hit)

    def cast(
        self, start: Point, end: Point, *, radius: float = 0.0, ignore: Ignore | None = None
    ) -> Hit | None:
        """The first thing in the way from `start` to `end`. None means a clear line of sight."""
        (x1, y1), (x2, y2) = finite("start", start), finite("end", end)
        radius = length("radius", radius)
        distance = hypot(x2 - x1, y2 - y1)
        if not distance:
            return None
        direction = (x2 - x1) / distance, (y2 - y1) / distance
        return first_hit(self._motion.hash, start, direction, distance, radius, ignore)[1]

    def trace(
        self,
        start: Point,
        direction: Point,
        distance: float,
        *,
        radius: float = 0.0,
        ignore: Ignore | None = None,
        max_legs: int = 64,
        scatter: bool = True,
    ) -> list[Leg]:
        """The path of a shot that bounces until its distance is spent. It moves nothing.

        With `scatter=False` it draws no random numbers, which suits a preview or a bot's plan.
        """
        dx, dy = finite("direction", direction)
        size = hypot(dx, dy)
        if not size:
            raise ValueError("A path needs a direction other than (0, 0).")
        path = legs(
            self._motion.hash,
            finite("start", start),
            (dx / size, dy / size),
            length("distance", distance),
            length("radius", radius),
            ignore,
            self._random if scatter else None,
        )
        return list(islice(path, max_legs))

    def touching(self, center: Point, radius: float = 0.0) -> list[Body]:
        """The bodies that a circle here would touch."""
        found = within(self._motion.hash, finite("center", center), length("radius", radius))
        return [body for body, _ in found]

    def blast(
        self, center: Point, radius: float, *, ignore: Ignore | None = None
    ) -> dict[Body, float]:
        """The bodies that a blast reaches, with its strength: 1 at the centre, 0 at `radius`.

        A body is reached at its nearest point, unless another covers that. One that is ignored is
        neither reached nor cover.
        """
        bodies = self._motion.hash
        reached = {}
        for body, (dx, dy) in within(bodies, finite("center", center), length("radius", radius)):
            distance = hypot(dx, dy)
            if distance >= radius or (ignore and ignore(body)):
                continue
            cover = None
            if (short := distance - 2 * SKIN) > 0:
                way = dx / distance, dy / distance
                cover = first_hit(bodies, center, way, short, 0.0, ignore)[1]
            if cover is None or cover.body is body:
                reached[body] = 1 - distance / radius
        return reached
