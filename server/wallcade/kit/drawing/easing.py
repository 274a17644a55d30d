"""Easing curves for motions and fades."""

from collections.abc import Callable
from math import cos, pi, tau
from typing import Literal

from wallcade_shared.mistakes import suggest

CURVES: dict[str, Callable[[float], float]] = {
    "in": lambda t: t * t,
    "out": lambda t: 1 - (1 - t) ** 2,
    "smooth": lambda t: t * t * (3 - 2 * t),
    "bounce": lambda t: 1 - abs(cos(1.5 * pi * t**1.5)) * (1 - t) ** 2,
}


def ease(amount: float, curve: Literal["in", "out", "smooth", "bounce"] = "out") -> float:
    """Apply a curve to `amount`, which is first clamped to 0 to 1. Every curve runs from 0 to 1."""
    if curve not in CURVES:
        raise ValueError(f"There is no curve `{curve}`. {suggest(str(curve), CURVES)}")
    return CURVES[curve](min(max(amount, 0.0), 1.0))


def pulse(seconds: float, period: float = 1.4) -> float:
    """Rise from 0 to 1 and back in each period. A period under 0.4 s counts as flashing."""
    return 0.5 - 0.5 * cos(seconds * tau / period)
