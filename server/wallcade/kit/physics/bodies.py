"""The things in a world.

Inside the library all are one shape: a rectangle, turned to some angle and grown by a radius. A
circle's rectangle is a point, a segment's has no height, and a box is not grown.
"""

from collections.abc import Callable
from math import hypot, inf, isfinite
from typing import Any, NamedTuple, Protocol

from wallcade.kit.physics.material import MIRROR, Material

Point = tuple[float, float]
Ignore = Callable[["Body"], bool]

STILL = (0.0, 0.0)


class Mover(Protocol):
    """What a body needs from its world: the time, and a way to report a change of course."""

    now: float  # within the step

    def changed(self, body: "Body") -> None: ...


class Body:
    """The base of all shapes. Only a `Ball` is pushed by collisions; others keep their course."""

    __slots__ = (
        *("_axis_x", "_axis_y", "_half_height", "_half_width", "_radius", "_reach_x", "_reach_y"),
        *("_inverse_mass", "_mover", "_plan", "_since", "_vx", "_vy", "_x", "_y"),
        *("data", "ignore", "material"),
    )

    def __init__(self, center: Point, velocity: Point, material: Material, data: Any) -> None:
        self.material = material
        self.data = data  # for the game's own use
        self.ignore: Ignore | None = None  # says which bodies this one passes through
        self._x, self._y = finite("center", center)
        self._vx, self._vy = finite("velocity", velocity)
        self._inverse_mass = 0.0  # 1 / mass
        self._mover: Mover | None = None  # set while the body is in a world
        self._since = 0.0  # the time in the step at which the body was at (_x, _y)
        self._plan = 0  # changes with its course, which cancels its predicted collisions

    def __repr__(self) -> str:
        x, y = self.center
        return f"<{type(self).__name__} at ({x:g}, {y:g})>"

    @property
    def center(self) -> Point:
        elapsed = self._mover.now - self._since if self._mover else 0.0
        return self._x + self._vx * elapsed, self._y + self._vy * elapsed

    @center.setter
    def center(self, center: Point) -> None:
        self._steer(finite("center", center), self.velocity)

    @property
    def velocity(self) -> Point:
        return self._vx, self._vy

    @velocity.setter
    def velocity(self, velocity: Point) -> None:
        self._steer(self.center, finite("velocity", velocity))

    def _steer(self, center: Point, velocity: Point) -> None:
        self._x, self._y = center
        self._vx, self._vy = velocity
        if self._mover:
            self._mover.changed(self)

    def _shape(self, width: float, height: float, radius: float, axis: Point = (1.0, 0.0)) -> None:
        self._half_width, self._half_height, self._radius = width / 2, height / 2, radius
        self._axis_x, self._axis_y = axis
        self._reach_x = (abs(axis[0]) * width + abs(axis[1]) * height) / 2 + radius
        self._reach_y = (abs(axis[1]) * width + abs(axis[0]) * height) / 2 + radius


class Circle(Body):
    """A round obstacle."""

    __slots__ = ()

    def __init__(
        self,
        center: Point,
        radius: float,
        *,
        velocity: Point = STILL,
        material: Material = MIRROR,
        data: Any = None,
    ) -> None:
        super().__init__(center, velocity, material, data)
        self._shape(0.0, 0.0, length("radius", radius))

    @property
    def radius(self) -> float:
        return self._radius


class Ball(Circle):
    """A circle that bounces off every other body, and pushes other balls by its mass."""

    __slots__ = ()

    def __init__(
        self,
        center: Point,
        radius: float,
        *,
        velocity: Point = STILL,
        mass: float = 1.0,
        material: Material = MIRROR,
        data: Any = None,
    ) -> None:
        super().__init__(center, radius, velocity=velocity, material=material, data=data)
        if not 0 < mass < inf:
            raise ValueError(
                f"`mass` must be a finite number above 0, not {mass}. "
                "For a body that cannot be pushed, use a Circle."
            )
        self._inverse_mass = 1 / mass

    @property
    def mass(self) -> float:
        return 1 / self._inverse_mass


class Box(Body):
    """An upright rectangle round its centre."""

    __slots__ = ()

    def __init__(
        self,
        center: Point,
        width: float,
        height: float,
        *,
        velocity: Point = STILL,
        material: Material = MIRROR,
        data: Any = None,
    ) -> None:
        super().__init__(center, velocity, material, data)
        self._shape(length("width", width), length("height", height), 0.0)

    @property
    def width(self) -> float:
        return self._half_width * 2

    @property
    def height(self) -> float:
        return self._half_height * 2


class Segment(Body):
    """A wall at any angle, solid from both sides. A thick one has round ends."""

    __slots__ = ()

    def __init__(
        self,
        start: Point,
        end: Point,
        thickness: float = 0.0,
        *,
        velocity: Point = STILL,
        material: Material = MIRROR,
        data: Any = None,
    ) -> None:
        (x1, y1), (x2, y2) = finite("start", start), finite("end", end)
        super().__init__(((x1 + x2) / 2, (y1 + y2) / 2), velocity, material, data)
        span = hypot(x2 - x1, y2 - y1)
        axis = ((x2 - x1) / span, (y2 - y1) / span) if span else (1.0, 0.0)
        self._shape(span, 0.0, length("thickness", thickness) / 2, axis)

    @property
    def start(self) -> Point:
        return self._along(-self._half_width)

    @property
    def end(self) -> Point:
        return self._along(self._half_width)

    @property
    def thickness(self) -> float:
        return self._radius * 2

    def _along(self, distance: float) -> Point:
        x, y = self.center
        return x + self._axis_x * distance, y + self._axis_y * distance


class Hit(NamedTuple):
    """A collision with `body`. The normal has length 1 and points away from the body."""

    body: Body
    point: Point  # on the body's surface
    normal: Point
    ball: Ball | None = None  # the ball that hit it, if this comes from `World.step`


def finite(name: str, point: Point) -> Point:
    x, y = point
    if not (isfinite(x) and isfinite(y)):
        raise ValueError(f"`{name}` must be two finite numbers, not {point}.")
    return float(x), float(y)


def length(name: str, value: float) -> float:
    if not 0 <= value < inf:
        raise ValueError(f"`{name}` must be a finite number, 0 or more, not {value}.")
    return float(value)
