"""The broad phase: a tiered spatial hash of bounding boxes, over an unbounded world.

Each tier's cells are twice as wide as the last's. An item lives in one cell, that of its top left
corner, in the finest tier whose cells are larger than it. So it can reach only into the next cell
right and down, and a search looks just one cell further left and up.
"""

from collections.abc import Hashable
from math import floor, frexp
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)
Bounds = tuple[float, float, float, float]  # left, top, right, bottom

FINEST_TIER = 3  # cells of 2 ** 3 px: finer ones cost more to visit than they save
COLUMN_STRIDE = 100_000_007  # packs a cell into one int; a clash only makes a search slower
FEW_ITEMS = 12  # a tier this small is quicker to scan than to look up by cell


class Tier(Generic[Item]):
    __slots__ = ("cells", "items", "scale")

    def __init__(self, level: int) -> None:
        self.scale = 0.5**level
        self.items: dict[Item, Bounds] = {}
        self.cells: dict[int, dict[Item, Bounds]] = {}


class SpatialHash(Generic[Item]):
    """Results come in an order that depends only on the calls made, so replays agree."""

    def __init__(self) -> None:
        self._tiers: dict[int, Tier[Item]] = {}
        self._homes: dict[Item, tuple[int, int]] = {}

    def put(self, item: Item, bounds: Bounds) -> None:
        """Add an item, or move it."""
        left, top, right, bottom = bounds
        width, height = right - left, bottom - top
        level = frexp(width if width > height else height)[1]
        if level < FINEST_TIER:
            level = FINEST_TIER
        scale = 0.5**level
        cell = floor(left * scale) * COLUMN_STRIDE + floor(top * scale)
        home = self._homes.get(item)
        if home != (level, cell):
            if home:
                self.remove(item)
            self._homes[item] = level, cell
            if level not in self._tiers:
                self._tiers[level] = Tier(level)
            self._tiers[level].cells.setdefault(cell, {})
        tier = self._tiers[level]
        tier.items[item] = tier.cells[cell][item] = bounds

    def remove(self, item: Item) -> None:
        level, cell = self._homes.pop(item)
        tier = self._tiers[level]
        del tier.items[item], tier.cells[cell][item]
        if not tier.items:
            del self._tiers[level]
        elif not tier.cells[cell]:
            del tier.cells[cell]

    def search(self, bounds: Bounds) -> list[Item]:
        """Exactly the items whose bounds touch these."""
        left, top, right, bottom = bounds
        buckets = []
        for tier in self._tiers.values():
            count = len(tier.items)
            if count > FEW_ITEMS:
                scale = tier.scale
                x1, x2 = floor(left * scale) - 1, floor(right * scale) + 1
                y1, y2 = floor(top * scale) - 1, floor(bottom * scale) + 1
                if (x2 - x1) * (y2 - y1) < count:
                    cells = tier.cells
                    for column in range(x1 * COLUMN_STRIDE, x2 * COLUMN_STRIDE, COLUMN_STRIDE):
                        for cell in range(column + y1, column + y2):
                            if cell in cells:
                                buckets.append(cells[cell])
                    continue
            buckets.append(tier.items)
        return [
            item
            for bucket in buckets
            for item, (x1, y1, x2, y2) in bucket.items()
            if x1 <= right and x2 >= left and y1 <= bottom and y2 >= top
        ]
