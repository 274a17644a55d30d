"""The two rules that keep the ball out of ruts: it avoids multiples of 45°, and castles pull it."""

from collections.abc import Iterable
from math import atan2, copysign, cos, hypot, pi, radians, remainder, sin, tau

from wallcade.games.starlords.court import Point

RUT_RAD = radians(2.25)  # either side of each multiple of 45°
PULL_TURN_RAD_S = 9.0  # just short of full strength, where the ball flies straight at a core
PULL_DIAGONALS_S = 0.8  # the ball's least speed at full strength


def skewed(vx: float, vy: float, speed: float) -> Point:
    """A velocity of this speed, as nearly the same way as can be without lying in a rut."""
    angle = atan2(vy, vx)
    off = remainder(angle, pi / 4)
    if abs(off) < RUT_RAD:
        angle += copysign(RUT_RAD, off) - off
    return speed * cos(angle), speed * sin(angle)


def pulled(
    at: Point, velocity: Point, cores: Iterable[Point], pull: float, diagonal_px: float, dt: float
) -> Point:
    """The velocity after `dt` of a pull, from 0 to 1, to the core that is most nearly ahead.

    The court is convex and holds only castles, so at full strength the ball must touch one within
    1 / PULL_DIAGONALS_S seconds.
    """
    heading = atan2(velocity[1], velocity[0])
    turn = min((remainder(atan2(y - at[1], x - at[0]) - heading, tau) for x, y in cores), key=abs)
    if pull < 1:
        most = PULL_TURN_RAD_S * pull * pull * dt
        turn = min(max(turn, -most), most)
    speed = max(hypot(*velocity), PULL_DIAGONALS_S * diagonal_px * pull * pull)
    return speed * cos(heading + turn), speed * sin(heading + turn)
