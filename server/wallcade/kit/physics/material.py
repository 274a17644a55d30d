"""What a surface does to whatever bounces off it."""

from dataclasses import dataclass
from math import atan2, cos, hypot, inf, pi, sin
from random import Random

# The least share of the speed that points away from the surface, so that rounding cannot cause a
# second collision.
LEAST_PARTING = 1e-9


@dataclass(frozen=True, kw_only=True, slots=True)
class Material:
    """By default a mirror. `gain=0` absorbs, `gain=1.25` adds energy, and `scatter` roughens."""

    gain: float = 1.0  # multiplies the speed
    restitution: float = 1.0  # the share that is kept of the speed into the surface
    friction: float = 0.0  # the share that is lost of the speed along it
    scatter: float = 0.0  # the most that a rebound is turned either way, in radians

    def __post_init__(self) -> None:
        if not 0 <= self.gain < inf:
            raise ValueError(f"A material's gain must be 0 or more, not {self.gain}.")
        for name, most in ("restitution", 1), ("friction", 1), ("scatter", pi):
            if not 0 <= (value := getattr(self, name)) <= most:
                raise ValueError(f"A material's {name} must be from 0 to {most:.3g}, not {value}.")


MIRROR = Material()


def rebound(
    vx: float, vy: float, nx: float, ny: float, a: Material, b: Material, random: Random | None
) -> tuple[float, float]:
    """The velocity, relative to a surface with the normal (nx, ny), after `a` has met `b`."""
    out = abs(vx * nx + vy * ny) * a.restitution * b.restitution
    along = (vy * nx - vx * ny) * (1 - a.friction) * (1 - b.friction)
    if random and (scatter := a.scatter + b.scatter):
        angle, speed = atan2(along, out), hypot(along, out)
        angle = random.uniform(max(angle - scatter, -pi / 2), min(angle + scatter, pi / 2))
        out, along = speed * cos(angle), speed * sin(angle)
    out = max(out, abs(along) * LEAST_PARTING)
    gain = a.gain * b.gain
    return (out * nx - along * ny) * gain, (out * ny + along * nx) * gain
