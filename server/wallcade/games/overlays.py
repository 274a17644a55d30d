"""Where the games that fill a wall of any shape put their score bars, titles and countdowns."""

from functools import lru_cache

import numpy as np

from wallcade import Shape
from wallcade.kit.font import HEIGHT as FONT_HEIGHT
from wallcade.kit.shape import Rect

DIGIT_WIDTH = 3


@lru_cache(maxsize=8)
def bar_area(shape: Shape, thickness: int, *, at_bottom: bool = False) -> Rect:
    """A lit strip for a bar, as near as it can be to the top edge or else to the bottom one.

    It is at least half as long as the longest strip on the wall, so on a tree it is at the foot.
    """
    tops = range(shape.height - thickness + 1)
    runs = {top: _longest_run(shape, top, thickness) for top in tops}
    longest = max(length for _, length in runs.values())
    top = min(
        (top for top in tops if 2 * runs[top][1] >= longest),
        key=lambda top: (min(top, tops[-1] - top), -top if at_bottom else top),
    )
    left, length = runs[top]
    return left, top, length, thickness


@lru_cache(maxsize=8)
def text_area(shape: Shape, height: int, near: int, leeway: int) -> Rect:
    """The longest lit band with its top within `leeway` rows of `near`. Its width may be 0."""
    tops = range(near - leeway, near + leeway + 1)
    runs = {top: _longest_run(shape, top, height) for top in tops}
    top = max(tops, key=lambda top: (runs[top][1], -abs(top - near)))
    left, length = runs[top]
    return left, top, length, height


@lru_cache(maxsize=8)
def countdown_area(shape: Shape) -> Rect:
    """The lit box, near the middle of the wall, for the digit that counts the last seconds."""
    for height in range(max(shape.height // 2, FONT_HEIGHT), FONT_HEIGHT - 1, -1):
        width = min(max(height * 3 // 4, DIGIT_WIDTH), shape.width)
        middle = (shape.width - width) / 2, (shape.height - height) / 2
        if corner := shape.place(width, height, *middle):
            return *corner, width, height
    return 0, 0, shape.width, shape.height


def _longest_run(shape: Shape, top: int, thickness: int) -> tuple[int, int]:
    """The left end and the length of the longest stretch that is lit in all of these rows."""
    lit = np.pad(shape.mask[top : top + thickness].all(axis=0), 1)
    starts, ends = np.flatnonzero(lit[1:] != lit[:-1]).reshape(-1, 2).T
    runs = zip(starts.tolist(), (ends - starts).tolist(), strict=True)
    return max(runs, key=lambda run: run[1], default=(0, 0))
