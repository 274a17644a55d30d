"""Where a wall has LEDs, and the questions that a game asks about that."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from wallcade.kit.paths import Route, find_route
from wallcade_shared.masks import Mask

Cell = tuple[int, int]
Rect = tuple[int, int, int, int]  # x, y, width, height


@dataclass(frozen=True, init=False)
class Shape:
    """A grid of cells, each of which is either lit (it has an LED that can be seen) or blocked.

    Shapes are compared and hashed by value, so one can be the argument of a cached function.
    """

    width: int
    height: int
    _cells: bytes = field(repr=False)  # row by row: 1 for a lit cell, and 0 for a blocked one

    def __init__(self, width: int, height: int, blocked: Iterable[Cell] = ()) -> None:
        mask = np.ones((height, width), np.bool_)
        for x, y in blocked:
            if 0 <= x < width and 0 <= y < height:
                mask[y, x] = False
        vars(self).update(width=width, height=height, _cells=mask.tobytes())

    @classmethod
    def from_mask(cls, mask: Mask) -> "Shape":
        """The shape that is lit wherever `mask[y, x]` is true."""
        shape = cls(mask.shape[1], mask.shape[0])
        vars(shape)["_cells"] = mask.astype(np.bool_).tobytes()
        return shape

    @cached_property
    def mask(self) -> Mask:
        """A read-only array that is true at `[y, x]` for each lit cell."""
        return np.frombuffer(self._cells, np.bool_).reshape(self.height, self.width)

    @cached_property
    def blocked(self) -> frozenset[Cell]:
        """The cells that have no LED, or that cannot be seen."""
        return _cells_of(~self.mask)

    @cached_property
    def lit(self) -> frozenset[Cell]:
        """The cells that have an LED that can be seen."""
        return _cells_of(self.mask)

    def is_lit(self, x: float, y: float, width: int = 1, height: int = 1) -> bool:
        """Whether this cell is on the wall and lit, or with a size, this whole rectangle."""
        if x < 0 or y < 0:
            return False
        left, top = int(x), int(y)
        if left + width > self.width or top + height > self.height:
            return False
        if width == height == 1:
            return self._cells[top * self.width + left] == 1
        return bool(self.mask[top : top + height, left : left + width].all())

    def largest_rectangle(self, min_width: int = 1, min_height: int = 1) -> Rect | None:
        """The lit rectangle with the most cells that is at least this wide and high, if any.

        Of several that are equally large, it is the one nearest to the middle of the wall, and
        then the widest, since most games and all text are laid out across.
        """
        found = self._widest_rectangles
        found = found[(found[:, 2] >= min_width) & (found[:, 3] >= min_height)]
        if not len(found):
            return None
        areas = found[:, 2] * found[:, 3]
        found = found[areas == areas.max()]
        off_centre = 2 * found[:, :2] + found[:, 2:] - (self.width, self.height)
        best = np.lexsort((-found[:, 2], np.square(off_centre).sum(axis=1)))[0]
        x, y, width, height = found[best].tolist()
        return x, y, width, height

    def place(self, width: int, height: int, x: float, y: float) -> Cell | None:
        """The top left corner of the lit rectangle of this size that is nearest to `(x, y)`.

        It is None if a rectangle of this size fits nowhere.
        """
        if self.is_lit(x, y, width, height):
            return int(x), int(y)
        found = self._widest_rectangles
        found = found[(found[:, 2] >= width) & (found[:, 3] >= height)]
        if not len(found):
            return None
        wanted = int(x), int(y)
        corners = np.clip(wanted, found[:, :2], found[:, :2] + found[:, 2:] - (width, height))
        left, top = corners[np.square(corners - wanted).sum(axis=1).argmin()].tolist()
        return left, top

    def route(self) -> Route:
        """The long path or loop through the lit cells: along a line, or round an area."""
        return _route_of(self)

    @cached_property
    def _widest_rectangles(self) -> NDArray[np.intp]:
        """Rows of x, y, width and height, among which is every lit rectangle that cannot grow.

        Going down the wall, each lit cell stands under a column of lit cells. That column is
        widened to the left and to the right for as far as all of its rows allow.
        """
        columns = np.arange(self.width)
        heights, lefts = np.zeros_like(columns), np.zeros_like(columns)
        rights = np.full_like(columns, self.width)
        found = [np.empty((0, 4), np.intp)]
        for y, row in enumerate(self.mask):
            starts = np.maximum.accumulate(np.where(row, 0, columns + 1))
            ends = np.minimum.accumulate(np.where(row, self.width, columns)[::-1])[::-1]
            heights = np.where(row, heights + 1, 0)
            lefts = np.where(row, np.maximum(lefts, starts), 0)
            rights = np.where(row, np.minimum(rights, ends), self.width)
            rectangles = np.stack([lefts, y + 1 - heights, rights - lefts, heights], axis=1)[row]
            is_new = np.diff(rectangles, axis=0, prepend=-1).any(axis=1)
            found.append(rectangles[is_new])
        return np.concatenate(found)


@lru_cache(maxsize=8)
def _route_of(shape: Shape) -> Route:
    return find_route(shape.mask)


def _cells_of(mask: Mask) -> frozenset[Cell]:
    numbers = list(range(max(mask.shape)))  # all cells share these, which halves their memory
    rows, columns = (map(numbers.__getitem__, axis.tolist()) for axis in np.nonzero(mask))
    return frozenset(zip(columns, rows, strict=True))
