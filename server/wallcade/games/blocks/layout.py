"""Fits wells to a wall. Each stands in a booth, with as much of this as there is room for:

  1240         the score, which otherwise shows inside the well
|      | next
|      |
|______| hold
LV     3       captions
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wallcade import Shape
from wallcade.games.blocks.pieces import COLUMNS
from wallcade.kit.font import HEIGHT as FONT_HEIGHT
from wallcade.kit.shape import Rect

BOOTH_CELLS = 16  # across: the well, its two sides, and a piece lying flat
FULL_ROWS = 20
GOOD_ROWS = 15  # rows beyond these are given up for larger cells, or for the score
MIN_ROWS = 11
MAX_WELLS = 4
MAX_CAPTIONS = 2
MIN_SIZE = (BOOTH_CELLS, MIN_ROWS + 1)

# The costs of a booth's position. Each pixel away from its place on a clear wall costs 1.
MIRROR_COST = 10
HIDDEN_PIXEL_COST = 20
HIDDEN_WELL_COST = 1e7


@dataclass(frozen=True)
class Booth:
    cell: int  # pixels
    rows: int
    header: bool = False
    captions: int = 0
    x: int = 0
    y: int = 0
    mirrored: bool = False  # the previews are on the left

    @property
    def edge(self) -> int:
        return (self.cell + 1) // 2

    @property
    def text_scale(self) -> int:
        return max(1, self.cell // 2)

    @property
    def line_px(self) -> int:
        return (FONT_HEIGHT + 2) * self.text_scale

    @property
    def width(self) -> int:
        return BOOTH_CELLS * self.cell

    @property
    def height(self) -> int:
        return self.rows * self.cell + self.edge + (self.header + self.captions) * self.line_px

    @property
    def well(self) -> Rect:
        width = COLUMNS * self.cell
        left = self.width - self.edge - width if self.mirrored else self.edge
        return self.x + left, self.y + self.header * self.line_px, width, self.rows * self.cell

    @property
    def panel_x(self) -> int:
        """The middle of the strip for previews."""
        half = (self.width - COLUMNS * self.cell) // 2 - self.edge
        return self.x + (half if self.mirrored else self.width - half)

    @property
    def extras(self) -> list[Rect]:
        """Where the previews and the lines of text go."""
        _, top, _, height = self.well
        bottom = top + height + self.edge
        return [
            (self.panel_x - 2 * self.cell, top, 4 * self.cell, height),
            (self.x, self.y, self.width, top - self.y),
            (self.x, bottom, self.width, self.y + self.height - bottom),
        ]


def cell_and_wells(width: int, height: int) -> tuple[int, int]:
    """Return the size of a cell in pixels, and the number of wells that fit.

    The cell is the largest that lets two play. If that is one pixel and the wall is not wider than
    it is high, a single well with larger cells is preferred.
    """
    tall = (cell for cell in range(height, 1, -1) if Booth(cell, GOOD_ROWS).height <= height)
    alone = max(1, min(next(tall, 1), width // BOOTH_CELLS))
    versus = min(alone, width // (2 * BOOTH_CELLS))
    cell = versus if versus > 1 or (versus and width > height) else alone
    return cell, min(max(1, width // (cell * BOOTH_CELLS)), MAX_WELLS)


@lru_cache(maxsize=4)
def booths(wall: Shape) -> tuple[Booth, ...]:
    """As many booths as can stand with their whole wells on LEDs, which may be none.

    They are made smaller if that lets more play, or shows more of the previews and the scores.
    """
    largest, most = cell_and_wells(wall.width, wall.height)
    sums = np.pad((~wall.mask).cumsum(0).cumsum(1), ((1, 0), (1, 0)))

    def hidden_extras(placed: list[Booth]) -> int:
        return sum(not wall.is_lit(*extra) for booth in placed for extra in booth.extras)

    for count in range(most, 0, -1):
        playable = []
        for design in _designs(largest, wall.height):
            placed = _place(design, count, sums)
            if all(wall.is_lit(*booth.well) for booth in placed):
                playable.append(placed)
                if not hidden_extras(placed):
                    break
        if playable:
            return tuple(min(playable, key=hidden_extras))
    return ()


def _designs(largest: int, height: int) -> list[Booth]:
    """The booths that a wall is tall enough for, best first."""
    designs = [
        Booth(cell, rows, header, captions)
        for cell in range(largest, 0, -1)
        for header, fewest in ((True, GOOD_ROWS), (False, MIN_ROWS))
        for rows in range(FULL_ROWS, fewest - 1, -1)
        for captions in range(MAX_CAPTIONS * (cell > 1 and header and rows == FULL_ROWS), -1, -1)
    ]
    return [design for design in designs if design.height <= height]


def _place(design: Booth, count: int, sums: NDArray[np.int64]) -> list[Booth]:
    """The cheapest way to stand booths side by side. `sums` is the blocked pixels' summed area."""
    height, width = sums.shape[0] - 1, sums.shape[1] - 1
    ys, xs = np.ogrid[: height - design.height + 1, : width - design.width + 1]

    def hidden(x: int, y: int, across: int, down: int) -> NDArray[np.int64]:
        boxes = sums[down:, across:] - sums[down:, :-across]
        boxes -= sums[:-down, across:] - sums[:-down, :-across]
        return boxes[y : y + ys.size, x : x + xs.size]

    whole = hidden(0, 0, design.width, design.height)
    wells = np.array([hidden(*replace(design, mirrored=flip).well) for flip in (False, True)])
    costs = HIDDEN_WELL_COST * (wells > 0) + HIDDEN_PIXEL_COST * (whole + wells)
    costs += abs(ys - (ys.size - 1) // 2)
    costs[1] += MIRROR_COST

    # Left to right, totals[n][x] is the least cost of the booths up to n, with that one at x.
    totals = []
    before = np.zeros(xs.size)
    for n in range(count):
        home = (width * (2 * n + 1) // count - design.width) // 2
        totals.append(before + costs.min(axis=(0, 1)) + abs(xs[0] - home))
        before = np.append(np.full(design.width, np.inf), np.minimum.accumulate(totals[-1]))
        before = before[: xs.size]

    placed: list[Booth] = []
    for total in reversed(totals):
        x = int(total[: placed[0].x - design.width + 1 if placed else None].argmin())
        flip, y = divmod(int(costs[:, :, x].argmin()), ys.size)
        placed.insert(0, replace(design, x=x, y=y, mirrored=bool(flip)))
    return placed
