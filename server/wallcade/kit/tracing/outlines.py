"""Grows, shrinks and outlines the areas of a mask, and turns curves into cells."""

import numpy as np
from numpy.typing import NDArray

from wallcade_shared.masks import Mask

Points = NDArray[np.float64]  # rows of x and y, where a whole number is the middle of a cell
Cells = NDArray[np.intp]  # rows of x and y

HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # clockwise, as y runs down
# For an edge that leaves a corner in each heading, the cell on its right.
CELL_ON_RIGHT = ((0, 0), (-1, 0), (-1, -1), (0, -1))


def cells_of(mask: Mask) -> Cells:
    return np.argwhere(mask)[:, ::-1]


def shrink(mask: Mask, by: int) -> Mask:
    """The cells that have the mask all round them, for this many cells each way."""
    return _square_sums(mask, by) >= (2 * by + 1) ** 2


def grow(mask: Mask, by: int) -> Mask:
    return _square_sums(mask, by) > 0


def without_thin_parts(mask: Mask, by: int) -> Mask:
    return grow(shrink(mask, by), by)


def without_gaps(mask: Mask, by: int) -> Mask:
    """The mask with every gap of up to twice `by` cells filled in."""
    height, width = mask.shape
    return shrink(grow(np.pad(mask, by), by), by)[by : by + height, by : by + width]


def _square_sums(mask: Mask, reach: int) -> NDArray[np.int32]:
    side = 2 * reach + 1
    sums = np.pad(mask, (reach + 1, reach)).cumsum(0, dtype=np.int32)
    sums = (sums[side:] - sums[:-side]).cumsum(1, dtype=np.int32)
    return np.asarray(sums[:, side:] - sums[:, :-side])


def largest_area(mask: Mask) -> tuple[Mask, Cells]:
    """The largest area with its holes filled, and the cells along its edge, clockwise."""
    best: list[tuple[int, int, int]] = []
    most = 0
    for edges in _boundaries(mask):
        # Holes run anticlockwise, so their area is negative.
        if (area := sum(x * HEADINGS[heading][1] for x, _, heading in edges)) > most:
            best, most = edges, area
    x, y, heading = np.array(best, np.intp).reshape(-1, 3).T
    cells = np.stack([x, y], axis=1) + np.array(CELL_ON_RIGHT)[heading]
    crossings = np.zeros((mask.shape[0], mask.shape[1] + 1), np.bool_)
    upright = heading % 2 == 1
    crossings[cells[upright, 1], x[upright]] = True
    filled = np.logical_xor.accumulate(crossings, axis=1)[:, :-1]
    return filled, cells[(cells != np.roll(cells, 1, axis=0)).any(axis=1)]


def _boundaries(mask: Mask) -> list[list[tuple[int, int, int]]]:
    """Each closed boundary, as its edges: the corner that each leaves, and its heading."""
    padded = np.pad(mask, 1)
    outsides = padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]
    edges = [
        (x, y, heading)
        for heading, outside in enumerate(outsides)
        for x, y in (cells_of(mask & ~outside) - CELL_ON_RIGHT[heading]).tolist()
    ]
    unused, boundaries = set(edges), []
    for edge in edges:
        boundary = []
        while edge in unused:
            unused.remove(edge)
            boundary.append(edge)
            x, y, heading = edge
            x, y = x + HEADINGS[heading][0], y + HEADINGS[heading][1]
            # Turning right first keeps apart two areas that touch only at a corner.
            for turn in (1, 0, 3):
                edge = x, y, (heading + turn) % 4
                if edge in unused or edge == boundary[0]:
                    break
        if boundary:
            boundaries.append(boundary)
    return boundaries


def evenly(curve: Points, step: float, closed: bool) -> Points:
    """Points along a curve that are about `step` apart."""
    if closed:
        curve = np.vstack([curve, curve[:1]])
    along = np.hypot(*np.diff(curve, axis=0, prepend=curve[:1]).T).cumsum()
    wanted = np.linspace(0, along[-1], round(along[-1] / step) + 2, endpoint=not closed)
    return np.stack([np.interp(wanted, along, axis) for axis in curve.T], axis=1)


def smoothed(curve: Points, reach: int, closed: bool) -> Points:
    """Each point moved to a weighted mean of those up to `reach` before and after it."""
    weights = np.hanning(2 * reach + 3)[1:-1]
    ends = ((reach, reach), (0, 0))
    if closed:
        padded = np.pad(curve, ends, "wrap")
    else:
        padded = np.pad(curve, ends, "reflect", reflect_type="odd")
    return np.stack([np.convolve(axis, weights / weights.sum(), "valid") for axis in padded.T], 1)


def lit_cells_along(curve: Points, mask: Mask, closed: bool) -> Cells:
    """The lit cell that is nearest to each point of a curve, in order, and each only once."""
    points = evenly(curve, 0.5, closed)
    height, width = mask.shape
    cells = np.floor(points + 0.5).astype(np.intp).clip(0, (width - 1, height - 1))
    for number in np.flatnonzero(~mask[cells[:, 1], cells[:, 0]]):
        cells[number] = _nearest_lit(mask, cells[number], points[number])
    _, firsts = np.unique(cells @ (1, width), return_index=True)
    return cells[np.sort(firsts)]


def _nearest_lit(mask: Mask, cell: Cells, point: Points) -> Cells:
    reach = 2
    while True:
        corner = np.maximum(cell - reach, 0)
        window = mask[corner[1] : cell[1] + reach + 1, corner[0] : cell[0] + reach + 1]
        found = cells_of(window) + corner
        away = np.hypot(*(found - point).T)
        if len(found) and away.min() <= reach:
            return np.asarray(found[away.argmin()])
        reach *= 2
