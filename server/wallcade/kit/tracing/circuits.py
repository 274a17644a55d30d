"""Lays a closed road in an area: a drawn circuit in a rectangle, or one round any other outline."""

from typing import NamedTuple

import numpy as np

from wallcade.kit.tracing.outlines import (
    Points,
    cells_of,
    evenly,
    grow,
    largest_area,
    shrink,
    smoothed,
    without_thin_parts,
)
from wallcade_shared.masks import Mask

# A road is 3 cells wide on 16x16, 5 on 32x32 and 13 on 128x128, so larger walls get more turns.
WIDTH_POWER, WIDTH_DIVISOR = 0.8, 7.5
GOOD_SHARE = 0.8  # of an area that lies within its circuit; with less, a narrower road is tried
NOTABLE_SHARE = 0.05  # how much more of the area a narrower road must enclose to be preferred

# The corners of the circuits for rectangles, along the longer side and across it.
Corners = tuple[tuple[float, float], ...]
OVAL: Corners = ((0, 1), (0, 0), (1, 0), (1, 1))
DOGLEG: Corners = ((0, 1), (0, 0), (0.42, 0), (0.62, 0.45), (1, 0.45), (1, 1))
HORSESHOE: Corners = (
    *((0, 1), (0, 0), (1 / 3, 0), (1 / 3, 0.62)),
    *((2 / 3, 0.62), (2 / 3, 0), (1, 0), (1, 1)),
)
GRAND_PRIX: Corners = (
    *((0, 1), (0, 0.26), (0.24, 0), (1, 0), (1, 0.32)),
    *((0.34, 0.32), (0.34, 0.66), (1, 0.66), (1, 1)),
)
LAKESIDE: Corners = (
    *((0, 1), (0, 0), (0.22, 0), (0.22, 0.56), (0.46, 0.56)),
    *((0.66, 0), (1, 0), (1, 0.45), (0.84, 1)),
)
MOUNTAIN: Corners = (
    *((0, 1), (0, 0), (0.24, 0), (0.24, 0.68), (0.5, 0.68), (0.5, 0.22)),
    *((0.7, 0), (1, 0), (1, 0.36), (0.75, 0.42), (0.75, 0.64), (1, 0.72), (1, 1)),
)
# Each layout has the number of road widths, with their verges, that it needs along and across. The
# first that fits is used.
LAYOUTS = (
    (MOUNTAIN, 5, 4),
    (LAKESIDE, 5, 2),
    (GRAND_PRIX, 3, 3.2),
    (HORSESHOE, 3, 2.7),
    (DOGLEG, 2.4, 2),
)


class Circuit(NamedTuple):
    middle: Points  # the line along the middle of the road
    width: int
    within: Mask  # the road, and all that it goes round

    def share_of(self, mask: Mask) -> float:
        return float((self.within & mask).sum() / mask.sum())


def lay_circuit(area: Mask, widest: int | None = None) -> Circuit | None:
    """The circuit with the widest road that goes round most of an area, if one has room."""
    cells = cells_of(area)
    if not len(cells):
        return None
    corner, size = cells.min(axis=0), np.ptp(cells, axis=0) + 1
    width, height = size.tolist()
    short = min(width, height)
    half = 0 if short < 8 or size.max() < 16 else max(1, round(short**WIDTH_POWER / WIDTH_DIVISOR))
    if widest is not None:
        half = min(half, widest // 2)
    if len(cells) == size.prod() and short >= 3:
        return Circuit(corner + _in_rectangle(width, height, half), 2 * half + 1, area)
    best = None
    while True:
        circuit = _round_outline(area, half)
        if circuit and (
            best is None or circuit.share_of(area) > best.share_of(area) + NOTABLE_SHARE
        ):
            best = circuit
        if half == 0 or (best and best.share_of(area) >= GOOD_SHARE):
            return best
        half = half * 2 // 3


def _pitch(half: int) -> int:
    """The least distance between the middles of two stretches of road, which leaves a verge."""
    return 3 * half + 2


def _in_rectangle(width: int, height: int, half: int) -> Points:
    inset = half + (half // 2 if min(width, height) >= 32 else 0)
    along, across = (side - 1 - 2 * inset for side in sorted((width, height), reverse=True))
    pitch = _pitch(half)
    fitting = (
        corners
        for corners, long, short in LAYOUTS
        if along >= long * pitch and across >= short * pitch and half
    )
    corners = np.rint(np.array(next(fitting, OVAL)) * (along, across)) + inset
    if height > width:
        corners = corners[:, ::-1]
    return _rounded(corners, pitch * 0.7 if half else 0)


def _rounded(corners: Points, radius: float) -> Points:
    """A polygon with a curve in place of each corner."""
    t = np.linspace(0, 1, 16)[:, None]
    curves = []
    for before, corner, after in zip(
        np.roll(corners, 1, axis=0), corners, np.roll(corners, -1, axis=0), strict=True
    ):
        back, on = before - corner, after - corner
        reach = min(radius, np.hypot(*back) / 2, np.hypot(*on) / 2)
        back, on = back * reach / np.hypot(*back), on * reach / np.hypot(*on)
        # A rational Bézier curve with this weight is an arc of a circle.
        weight = 2 * np.hypot(*(on - back)) / (2 * reach or 1) * t * (1 - t)
        curves.append(corner + ((1 - t) ** 2 * back + t**2 * on) / ((1 - t) ** 2 + weight + t**2))
    return np.concatenate(curves)


def _round_outline(area: Mask, half: int) -> Circuit | None:
    """Lay a road along the edge of the area, leaving out parts too narrow to turn in."""
    room = shrink(area, half)
    inside, edge = largest_area(room)
    while inside.any():
        # Cutting off a narrow part can lay a window open, which may leave another narrow part.
        wide_enough, edge = largest_area(without_thin_parts(inside, _pitch(half) // 2) & room)
        if np.array_equal(wide_enough, inside):
            middle = smoothed(evenly(edge.astype(float), 1, True), 2 * half, True)
            return Circuit(middle, 2 * half + 1, grow(inside, half))
        inside = wide_enough
    return None
