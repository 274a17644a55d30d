"""The outlines that Mural offers to colour in. They are made of shapes, so they suit any wall.

In each, x and y run from -1 to 1 over the wall's shorter side, with y down.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from wallcade import Shape
from wallcade.games.mural.rules import Ink, Inks

Axis = NDArray[np.float64]
Mask = NDArray[np.bool_]
Layers = list[tuple[Ink, Mask]]  # later ones cover earlier ones


def _oval(x: Axis, y: Axis, across: float, down: float | None = None) -> Mask:
    return np.asarray((x / across) ** 2 + (y / (down or across)) ** 2 <= 1)


def _flower(x: Axis, y: Axis) -> Layers:
    bearing, away = np.arctan2(x, y + 0.25), np.hypot(x, y + 0.25)
    return [
        (Ink.GREEN, y > 0.8 - 0.07 * np.cos(x * 3)),
        (Ink.LIME, (abs(x) < 0.07) & (y > 0)),
        (Ink.LIME, _oval(abs(x) - 0.3, y - 0.72 + abs(x) * 0.5, 0.27, 0.11)),
        (Ink.MAGENTA, away < 0.36 + 0.3 * abs(np.sin(bearing * 2.5))),
        (Ink.YELLOW, away < 0.23),
    ]


def _fish(x: Axis, y: Axis) -> Layers:
    body = _oval(x + 0.15, y, 0.65, 0.44)
    return [
        (Ink.GREEN, y > 0.72 + 0.14 * np.sin(x * 8)),
        (Ink.RED, (abs(y) < x - 0.35) & (x < 0.85)),
        (Ink.RED, _oval(x + 0.05, y + 0.42, 0.3, 0.2)),
        (Ink.ORANGE, body),
        (Ink.WHITE, body & (abs(x - 0.02 + y * y * 0.6) < 0.11)),
        (Ink.WHITE, _oval(x + 0.5, y + 0.1, 0.1)),
        (Ink.SKY, _oval(x + 0.72, y + 0.68, 0.14)),
    ]


def _butterfly(x: Axis, y: Axis) -> Layers:
    x = abs(x)
    return [
        (Ink.MAGENTA, _oval(x - 0.36, y - 0.42, 0.32, 0.36)),
        (Ink.ORANGE, _oval(x - 0.47, y + 0.18 + x * 0.3, 0.42, 0.42)),
        (Ink.YELLOW, _oval(x - 0.53, y + 0.36, 0.18)),
        (Ink.SKY, _oval(x - 0.38, y - 0.47, 0.14)),
        (Ink.WHITE, _oval(x, y - 0.05, 0.11, 0.62)),
    ]


def _boat(x: Axis, y: Axis) -> Layers:
    return [
        (Ink.YELLOW, _oval(x - 0.62, y + 0.62, 0.26)),
        (Ink.WHITE, (x < -0.05) & (y < 0.22) & (y > -0.9 - x * 1.5)),
        (Ink.PINK, (x > 0.05) & (y < 0.22) & (y > -0.6 + x * 1.4)),
        (Ink.RED, (y > 0.34) & (y < 0.8) & (abs(x) < 1.1 - y)),
        (Ink.TEAL, y > 0.68 + 0.06 * np.sin(x * 9)),
    ]


OUTLINES: dict[str, Callable[[Axis, Axis], Layers]] = {
    "flower": _flower,
    "fish": _fish,
    "butterfly": _butterfly,
    "boat": _boat,
}
BACKGROUND = Ink.BLUE
LEAST_SEEN = 0.7  # of the square in the middle of the wall, or the outline goes elsewhere


def outline_square(shape: Shape) -> tuple[float, float, int]:
    """The left, the top and the side of the square that an outline's figure fills.

    It is as large as the wall allows, or if too much of that is hidden, the largest lit square.
    """
    side = min(shape.width, shape.height)
    left, top = (shape.width - side) / 2, (shape.height - side) / 2
    if shape.mask[int(top) :, int(left) :][:side, :side].mean() < LEAST_SEEN:
        places = ((px, shape.place(px, px, left, top)) for px in range(side, 0, -1))
        return next(((*at, px) for px, at in places if at), (left, top, side))
    return left, top, side


def plan(name: str, shape: Shape) -> Inks:
    """The ink that an outline suggests for each pixel."""
    left, top, side = outline_square(shape)
    rows, columns = np.indices(shape.mask.shape) + 0.5
    inks = np.full(shape.mask.shape, BACKGROUND, np.uint8)
    x, y = 2 * (columns - left) / side - 1, 2 * (rows - top) / side - 1
    for ink, mask in OUTLINES[name](x, y):
        inks[mask] = ink
    return inks
