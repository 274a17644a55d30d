"""Lists of coordinates, from Fadecandy, Open Pixel Control and Pixelblaze, put on a grid."""

import math
import reprlib
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wallcade_node.wiring.layout import Cells, Floats, Hints, Layout, check_count, check_size
from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DARK, MAX_CELLS
from wallcade_shared.protocol import MAX_WALL_CELLS, MAX_WALL_SIDE

NOISE = 1e-6  # of the layout's extent: a smaller difference is floating-point rounding
FARTHEST = 1e15
# Any set of points fits a fine enough grid. So a grid is accepted only if the points lie exactly on
# its lines and use a fair share of them, or lie near its lines and use almost all.
EXACT_CELLS, EXACT_LINES_PER_USED = 0.03, 8
NEAR_CELLS, NEAR_SHARE_USED = 0.24, 0.9
TRIAL_VALUES, TRIAL_CELLS = 64, 0.4  # a loose look at a sample rules out most grids cheaply


def read_points(items: list[Any], hints: Hints) -> Layout:
    check_count(len(items))
    leds = [led for led, item in enumerate(items) if item is not None]
    if not leds:
        raise Mistake("it places no LEDs.")
    points = np.array([_point(items[led], led) for led in leds], np.float64)
    is_seen = ~_unseen(points)
    leds, points = np.array(leds)[is_seen].tolist(), points[is_seen]
    spans = np.ptp(points, axis=0)
    is_flat = spans <= spans.max() * NOISE
    axes = [0, 1] if is_flat[2] else sorted(np.argsort(-spans, kind="stable")[:2].tolist())
    if isinstance(items[leds[0]], dict) and (axes[1] == 2 or is_flat[1]):
        points = -points  # Fadecandy's layouts stand in x and z, with the top left at the largest
    plane = (points - points.min(axis=0))[:, axes] / np.where(is_flat, np.inf, spans)[axes]
    size = _find_grid(plane) if is_flat.any() else None
    if hints.width and hints.height:
        size = hints.width, hints.height
    if size is None:
        raise _no_grid(len(leds), spans[axes], is_flat.any())
    check_size(*size)
    cells = np.full(len(items), DARK, np.intp)
    cells[leds] = _cells(plane, *size)
    return Layout(*size, cells)


def _point(item: Any, led: int) -> list[float]:
    point = item.get("point") if isinstance(item, dict) else item
    try:
        if isinstance(point, list) and 1 <= len(point) <= 3:
            x, y, z = [*map(float, point), 0, 0][:3]
            if abs(x) + abs(y) + abs(z) < FARTHEST:
                return [x, y, z]
    except (TypeError, ValueError, OverflowError):
        pass
    raise Mistake(
        f'LED {led} should be [x, y], [x, y, z] or {{"point": [x, y, z]}}, in finite numbers, '
        f"not {reprlib.repr(item)}."
    )


def _unseen(points: Floats) -> NDArray[np.bool_]:
    """Which LEDs a camera mapper missed. It parks them all above the corner of a flat map.

    Their z is 1, until a Pixelblaze scales it.
    """
    is_raised: NDArray[np.bool_] = points[:, 2] > 0
    seen, parked = points[~is_raised], points[is_raised]
    if len(seen) and len(parked) and not seen[:, 2].any() and not np.ptp(parked, axis=0).any():
        flat = seen[:, :2]
        # The mapper passes over a coordinate of 0 when it looks for the corner.
        corners = flat.min(axis=0), flat.min(axis=0, where=flat > 0, initial=np.inf)
        if np.ptp(flat, axis=0).all() and (parked[0, :2] == corners).all(axis=1).any():
            return is_raised
    return np.zeros_like(is_raised)


def _cells(plane: Floats, width: int, height: int) -> Cells:
    x, y = np.rint(plane * (width - 1, height - 1)).astype(np.intp).T
    cells: Cells = y * width + x
    return cells


def _find_grid(plane: Floats) -> tuple[int, int] | None:
    """The likeliest grid on which no two places share a cell."""
    distinct = len(np.unique(np.rint(plane / NOISE) @ (1, 1j)))
    for width, height in product(_line_counts(plane[:, 0]), _line_counts(plane[:, 1])):
        has_room = distinct <= width * height <= MAX_CELLS
        if has_room and len(np.unique(_cells(plane, width, height))) == distinct:
            return width, height
    return None


def _line_counts(values: Floats) -> Iterator[int]:
    """The numbers of evenly spaced lines that these values may lie on, the likeliest first."""
    values = np.unique(values)
    values = values[np.diff(values, prepend=-1) > NOISE]
    count = len(values)
    if count <= 2:
        yield count
        return
    trial = values[:: count // TRIAL_VALUES + 1]
    full = range(count, min(math.ceil(count / NEAR_SHARE_USED), MAX_WALL_SIDE) + 1)
    sparse = range(full.stop, min(count * EXACT_LINES_PER_USED, MAX_WALL_SIDE) + 1)

    def exact(candidates: range) -> Iterator[int]:
        for lines in candidates:
            if all(_miss(some, lines) <= EXACT_CELLS for some in (trial, values)):
                yield lines
                return

    yield from exact(full)
    for lines in range(2, full.stop):  # rounded or measured
        if _scatter(trial, lines) <= TRIAL_CELLS and _scatter(values, lines) <= NEAR_CELLS:
            used = len(np.unique(np.rint(values * (lines - 1))))
            if used >= lines * NEAR_SHARE_USED:
                yield lines
    yield from exact(sparse)


def _miss(values: Floats, lines: int) -> float:
    """How far, in cells, the worst value is from its line, of those that run from 0 to 1."""
    scaled = values * (lines - 1)
    return float(np.abs(scaled - np.rint(scaled)).max())


def _scatter(values: Floats, lines: int) -> float:
    """Like `_miss`, but after fitting the lines to the values, as the ends may be off too."""
    nearest = np.rint(values * (lines - 1))
    slope, _ = np.polyfit(values, nearest, 1)
    return float(np.ptp(nearest - slope * values) / 2)


def _no_grid(count: int, spans: Floats, is_flat: bool) -> Mistake:
    longest = min(math.isqrt(MAX_WALL_CELLS), math.ceil(3 * math.sqrt(count)))
    width, height = (max(1, round(longest * span / spans.max())) for span in spans)
    cause = "lie on no grid" if is_flat else "are in 3D, and would be seen from their widest side"
    return Mistake(
        f"its {count} points {cause}. Give a grid to put them on, such as "
        f"--width {width} --height {height} (in a config, `width` and `height`).",
        on_page=f"its {count} points {cause}, so give a width and a height, "
        f"such as {width} by {height}.",
    )
