"""A wall as the arcade is told of it, in a form that can be sent and stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from wallcade.kit.shape import Cell, Rect, Shape, rectangles_of

__all__ = ["Cell", "Rect", "Side", "Wall"]

Side = Literal["bottom", "left", "top", "right"]  # clockwise


@dataclass(frozen=True)
class Wall:
    width: int
    height: int
    blocked: tuple[Rect, ...] = ()  # windows, doors, and places that have no LED
    sides: tuple[Side, ...] = ()  # where each seat stands, round a wall on the floor

    @classmethod
    def of_shape(cls, shape: Shape, sides: tuple[Side, ...] = ()) -> "Wall":
        return cls(shape.width, shape.height, rectangles_of(~shape.mask), sides)

    def side(self, seat: int) -> Side:
        return self.sides[seat % len(self.sides)] if self.sides else "bottom"

    @cached_property
    def shape(self) -> Shape:
        mask = np.ones((self.height, self.width), np.bool_)
        for x, y, width, height in self.blocked:
            mask[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = False
        return Shape.from_mask(mask)

    @property
    def blocked_cells(self) -> frozenset[Cell]:
        return self.shape.blocked
