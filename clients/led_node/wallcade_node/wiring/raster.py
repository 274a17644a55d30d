"""Gives a grid cell to each LED of a shape that has no grid, such as a ring or a star."""

from itertools import product

import numpy as np

from wallcade_node.wiring.layout import Cells, Floats, Layout, check_size
from wallcade_node.wiring.points import NOISE
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DARK
from wallcade_shared.protocol import MAX_WALL_CELLS, MAX_WALL_SIDE

CROWDED_SHARE = 0.2  # if more of the LEDs must move aside, a finer grid is tried
UNEVEN = 1.25  # a step that is this much longer than most is a jump, as to the next strand
FINER = (1, 1.25, 1.5, 2)
NEIGHBOURS = np.array(list(product((0, -1, 1), repeat=2)))


def spacing(points: Floats) -> float:
    """The usual distance from one LED to the next. It is infinite if they all lie in one place."""
    steps = np.linalg.norm(np.diff(points[~np.isnan(points[:, 0])], axis=0), axis=1)
    steps = steps[steps > steps.max(initial=0) * NOISE]
    if not len(steps):
        return np.inf
    # The longer of the ordinary steps, since a step of more than a cell would leave a gap.
    return float(np.quantile(steps[steps <= np.median(steps) * UNEVEN], 0.9))


def rasterize(points: Floats, pitch: float, size: tuple[int, int] | None) -> Layout:
    """Lay out x and y (down) on square cells about `pitch` apart, or stretch them over `size`.

    At a cell for each step along the wire, a line of LEDs has no gaps. NaN is a dark LED.
    """
    is_lit = ~np.isnan(points[:, 0])
    if not is_lit.any():
        raise Mistake("it places no LEDs.")
    plane = points[is_lit] - points[is_lit].min(axis=0)
    spans = plane.max(axis=0)
    cells = np.full(len(points), DARK, np.intp)
    if size is not None:
        check_size(*size)
        shares = plane / np.where(spans > spans.max() * NOISE, spans, np.inf)
        cells[is_lit], _ = _nearest_free(shares * np.subtract(size, 1), *size)
        return Layout(*size, cells)
    is_long = spans.min() * MAX_WALL_SIDE < spans.max() * (MAX_WALL_CELLS // MAX_WALL_SIDE - 1)
    longest = MAX_WALL_SIDE if is_long else int(MAX_WALL_CELLS**0.5)
    for finer in FINER:
        cell = max(pitch / finer, spans.max() / (longest - 1))
        width, height = (round(span / cell) + 1 for span in spans)
        centred = (plane - spans / 2) / cell + ((width - 1) / 2, (height - 1) / 2)
        cells[is_lit], is_roomy = _nearest_free(centred, width, height)
        if is_roomy:
            break
    return Layout(width, height, cells)


def _nearest_free(plane: Floats, width: int, height: int) -> tuple[Cells, bool]:
    """Each LED's cell, and whether the grid has room enough.

    An LED whose cell is taken moves to the nearest free one beside it, or else shares.
    """
    nearest = np.floor(plane + 0.5 + NOISE)  # unlike np.rint, this always rounds a half up
    around = np.clip(nearest[:, None] + NEIGHBOURS, 0, (width - 1, height - 1))
    misses = np.linalg.norm(around - plane[:, None], axis=2).round(4)
    nearest_first = misses.argsort(axis=1, kind="stable")
    choices = np.take_along_axis((around @ (1, width)).astype(np.intp), nearest_first, axis=1)
    cells: Cells = choices[:, 0].copy()
    is_taken = np.zeros(width * height, bool)
    waiting = misses.min(axis=1).argsort(kind="stable")  # the LED nearest to a cell keeps it
    for choice in choices.T:
        wanted, firsts = np.unique(choice[waiting], return_index=True)
        settled = firsts[~is_taken[wanted]]
        cells[waiting[settled]] = choice[waiting[settled]]
        is_taken[wanted] = True
        waiting = np.delete(waiting, settled)
    return cells, not len(waiting) and float(np.mean(cells != choices[:, 0])) <= CROWDED_SHARE
