"""The space that Swarm is played in, and how it is laid on a wall.

Lengths are in cells. `x` runs across the field, the way that a dial moves a ship. `y` is the
distance from the shield, so enemies come in at `y = length` and fly towards 0.
"""

from typing import NamedTuple

from wallcade import Shape
from wallcade.kit.shape import Rect

MIN_WIDTH_PX, MIN_LENGTH_PX = 8, 16
USUAL_CELLS = 16  # along the wall's shorter side: on a larger wall, the cells grow
WIDE = 1.25  # on a wall that is over this many times as wide as it is high, ships fly to the right
SHIP_Y = 2.0


class Field(NamedTuple):
    width: float
    length: float
    cell_px: int
    sideways: bool  # the shield is at the wall's left edge, and not at its bottom

    @property
    def pace(self) -> float:
        """What speeds are multiplied by, so that a long field takes little longer to cross."""
        return float((self.length / USUAL_CELLS) ** 0.8)

    @property
    def shot_range(self) -> float:
        """How far shots fly. It falls short of the far end, so that enemies are seen coming."""
        return self.length * 0.75

    def inside(self, x: float, margin: float) -> float:
        """The nearest `x` that is at least `margin` from both sides."""
        return min(max(x, margin), self.width - margin)


def area_on(shape: Shape) -> Rect | None:
    """The largest lit rectangle that holds a field, lying or standing."""
    sizes = (MIN_LENGTH_PX, MIN_WIDTH_PX), (MIN_WIDTH_PX, MIN_LENGTH_PX)
    found = filter(None, (shape.largest_rectangle(*size) for size in sizes))
    return max(found, key=lambda area: area[2] * area[3], default=None)


def field_for(width: int, height: int) -> Field:
    cell_px = max(1, min(width, height) // USUAL_CELLS)
    if cell_px > 3:
        cell_px -= cell_px % 3  # the finest sprites have three pixels to a cell
    sideways = width > height * WIDE or height < MIN_LENGTH_PX
    across, along = (height, width) if sideways else (width, height)
    return Field(across / cell_px, along / cell_px, cell_px, sideways)
