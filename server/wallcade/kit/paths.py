"""The long path or loop through any set of lit cells, which `Shape.route` gives to games.

LEDs lie in one of three ways, and each is tried in turn:

1. They fill an area, as on a matrix or a front with windows. The route is a circuit in it.
2. They lie along a line, as on a strip, a ring or a row of arches. The route follows the line.
3. They are scattered over an area, as on a tree that was mapped by camera. The route goes round
   the edge of that area, from each LED to the next.
"""

from dataclasses import dataclass

import numpy as np

from wallcade.kit.tracing.circuits import GOOD_SHARE, Circuit, lay_circuit
from wallcade.kit.tracing.lines import find_line, is_single_file, with_detours
from wallcade.kit.tracing.outlines import (
    Cells,
    cells_of,
    lit_cells_along,
    without_gaps,
    without_thin_parts,
)
from wallcade_shared.masks import Mask

SOLID_SHARE = 0.5  # LEDs fill an area if this share of them lie in blocks of 3x3 or more
CIRCUIT_SHARE = 0.6  # the share of the LEDs that must lie on or within a circuit
LINE_SHARE = 0.45  # if a smaller share of the LEDs lie on a line, they count as scattered
SEAMS = (1, 2, 4)  # half the widths of gaps that a road may cross, such as seams between panels
MAX_BAND_WIDTH = 3  # a band of LEDs that is wider than this does not count as a line
MAX_LINE_POINTS = 2500  # a larger set of points is thinned out first


@dataclass(frozen=True)
class Route:
    """A way through a shape. Its cells are lit and in order, and none comes twice.

    Each cell touches the next where the LEDs do, and is a near one where they lie apart.
    """

    cells: tuple[tuple[int, int], ...]
    closed: bool  # whether the last cell leads back to the first; if so, it runs clockwise
    width: int = 1  # of the road that has room along it, in cells


def find_route(mask: Mask) -> Route:
    count = int(mask.sum())
    if without_thin_parts(mask, 1).sum() >= SOLID_SHARE * count > 0:
        circuit = _across_seams(mask)
        if circuit and circuit.share_of(mask) >= CIRCUIT_SHARE:
            return _route(lit_cells_along(circuit.middle, mask, True), True, circuit.width)
    line, share, step = _along_line(mask)
    if share >= LINE_SHARE:
        return line
    around = _round_scatter(mask, step)
    return around if around and 2 * len(around.cells) > len(line.cells) else line


def _across_seams(mask: Mask) -> Circuit | None:
    circuits = []
    for seam in SEAMS:
        if circuit := lay_circuit(without_gaps(mask, seam)):
            circuits.append(circuit)
            if circuit.share_of(mask) >= GOOD_SHARE:
                break
    return max(circuits, key=lambda each: each.share_of(mask), default=None)


def _along_line(mask: Mask) -> tuple[Route, float, float]:
    """The route, the share of the LEDs that it explains, and the usual step between LEDs."""
    cells = every_cell = cells_of(mask)
    if not len(cells):
        return Route((), False), 1.0, 1.0
    square = max(1, int((len(cells) / MAX_LINE_POINTS) ** 0.5))
    while len(cells) > MAX_LINE_POINTS:
        square += 1
        _, firsts = np.unique(every_cell // square @ (1, mask.shape[1]), return_index=True)
        cells = every_cell[firsts]
    points = cells.astype(float)
    line = find_line(points)
    share = len(line.order) / len(cells)
    if cells is not every_cell:
        found = lit_cells_along(points[line.order], mask, line.closed)
    else:
        found = cells[line.order]
    if _is_band(mask):
        width = round(len(every_cell) / len(found))
        if width <= MAX_BAND_WIDTH:
            return _route(found, line.closed, max(width, 2)), 1.0, line.step
    elif cells is every_cell and share >= LINE_SHARE and is_single_file(points, line.step):
        found = cells[with_detours(points, line)]
    return _route(found, line.closed), share, line.step


def _is_band(mask: Mask) -> bool:
    """Whether the LEDs lie two or more abreast, so that a route need not visit them all."""
    blocks = mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1]
    return bool(blocks.sum() > 0.3 * mask.sum())


def _round_scatter(mask: Mask, step: float) -> Route | None:
    """Fill in ever wider gaps between the LEDs, until they make one area."""
    reach = round(1.5 * step)
    while reach <= 2 * max(mask.shape):
        area = without_gaps(mask, reach)
        circuit = lay_circuit(area, widest=1)
        if circuit and circuit.share_of(mask) >= GOOD_SHARE:
            return _route(lit_cells_along(circuit.middle, mask, True), True)
        reach *= 2
    return None


def _route(cells: Cells, closed: bool, width: int = 1) -> Route:
    """A loop is turned to run clockwise from its lowest cell, and a line to run right or up."""
    x, y = cells.T
    closed = closed and len(cells) > 2
    if closed:
        if (x * np.roll(y, -1) - np.roll(x, -1) * y).sum() < 0:
            cells = cells[::-1]
        lowest = np.lexsort((np.abs(cells[:, 0] - x.mean()), -cells[:, 1]))[0]
        cells = np.roll(cells, -lowest, axis=0)
    elif (x[0], -y[0]) > (x[-1], -y[-1]):
        cells = cells[::-1]
    return Route(tuple((x, y) for x, y in cells.tolist()), closed, width)
