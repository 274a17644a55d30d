"""Treats a shape as one line of LEDs, for the screens of a strip or ring where no text fits."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade.kit import font
from wallcade.kit.shape import Shape
from wallcade_shared.masks import Mask

LEAST_TEXT_WIDTH = 8  # two letters, unless the whole wall is narrower
LETTER_WIDTH = 4
STRIP_RATIO = 3  # a shape that is this many times longer than it is wide is taken from end to end


class Line(NamedTuple):
    """Cells in order. `canvas.pixels[line.cells]` has a colour for each."""

    cells: tuple[NDArray[np.intp], NDArray[np.intp]]  # their rows, and their columns
    shares: NDArray[np.float32]  # how far along each is, between 0 and 1


@lru_cache(maxsize=8)
def holds_text(shape: Shape) -> bool:
    width = max(min(shape.width, LEAST_TEXT_WIDTH), LETTER_WIDTH)
    return shape.largest_rectangle(width, font.HEIGHT) is not None


@lru_cache(maxsize=8)
def lit_line(shape: Shape) -> Line:
    return line_of(shape.mask)


def line_of(mask: Mask, is_round: bool = False) -> Line:
    """Put the cells of a mask in order.

    A wide strip runs from the left, an upright one from the bottom, and any other shape clockwise
    from the top.

    With `is_round`, it is clockwise however long the shape is.
    """
    ys, xs = np.nonzero(mask)
    if len(xs):
        width, height = np.ptp(xs) + 1, np.ptp(ys) + 1
        if width >= STRIP_RATIO * height and not is_round:
            order = np.argsort(xs, kind="stable")
        elif height >= STRIP_RATIO * width and not is_round:
            order = np.argsort(-ys, kind="stable")
        else:
            order = np.argsort(np.arctan2(xs - xs.mean(), ys.mean() - ys) % (2 * np.pi))
        ys, xs = ys[order], xs[order]
    return Line((ys, xs), (np.arange(len(xs), dtype=np.float32) + 0.5) / max(len(xs), 1))
