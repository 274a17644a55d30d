"""A wall as the arcade is told of it, in a form that can be sent and stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from wallcade.kit.shape import Cell, Rect, Shape
from wallcade_shared import masks

__all__ = ["Cell", "Rect", "Side", "Wall"]

Side = Literal["bottom", "left", "top", "right"]  # clockwise


@dataclass(frozen=True)
class Wall:
    """Games see the owner's `blocked` rectangles and the `missing` LEDs alike, in `shape`."""

    width: int
    height: int
    blocked: tuple[Rect, ...] = ()  # windows, doors and the like
    sides: tuple[Side, ...] = ()  # where each seat stands, round a wall on the floor
    missing: bytes = b""  # the cells that have no LED, as `masks` encodes them

    @classmethod
    def of_shape(cls, shape: Shape) -> "Wall":
        return cls(shape.width, shape.height, missing=masks.encode(~shape.mask))

    def side(self, seat: int) -> Side:
        return self.sides[seat % len(self.sides)] if self.sides else "bottom"

    @property
    def is_full(self) -> bool:
        """Whether every cell is lit."""
        return not (self.blocked or self.missing)

    @cached_property
    def shape(self) -> Shape:
        lit = ~masks.decode(self.missing, self.width, self.height)
        for x, y, width, height in self.blocked:
            lit[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = False
        return Shape.from_mask(lit)
