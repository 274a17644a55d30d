"""Colours: the seats' palette, and ways to make shades."""

from wallcade_shared.protocol import Color

__all__ = ["BLACK", "GOLD", "SEAT_COLORS", "WHITE", "Color", "dim", "mix"]

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
GOLD = (255, 190, 0)

# The first seats are the most used, so they differ the most, also to colour-blind eyes. Pure red,
# white and grey are left to the games, for food, balls and scenery.
SEAT_COLORS: tuple[Color, ...] = (
    (0, 200, 255),
    (255, 140, 0),
    (110, 80, 255),
    (0, 255, 160),
    (255, 60, 180),
    (255, 255, 20),
    (60, 255, 240),
    (110, 140, 255),
    (190, 255, 120),
    (190, 20, 200),
    (255, 140, 180),
    (0, 170, 120),
    (255, 210, 70),
    (170, 90, 80),
    (200, 170, 90),
    (170, 100, 20),
)


def mix(start: Color, end: Color, amount: float) -> Color:
    """The colour that lies `amount` (0 to 1) of the way from `start` to `end`."""
    amount = min(max(amount, 0.0), 1.0)
    rest = 1.0 - amount  # a weighted sum, since subtracting a canvas's bytes would wrap round
    return (
        round(start[0] * rest + end[0] * amount),
        round(start[1] * rest + end[1] * amount),
        round(start[2] * rest + end[2] * amount),
    )


def dim(color: Color, brightness: float) -> Color:
    """`color` at a `brightness` from 0 to 1. Below about 0.25, LEDs show next to nothing."""
    return mix(BLACK, color, brightness)
