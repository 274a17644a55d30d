"""Finds the places on a wall where its own text and pictures fall wholly on LEDs."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wallcade.kit import font
from wallcade.kit.drawing import along
from wallcade.kit.shape import Rect, Shape
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame

PX_FOR_EACH_SCALE = (32, 24)  # text grows one step for each this much width and height
LINE_PX = (16, font.HEIGHT + 2)  # the least room for a line of text, times its scale
STAGE_RATIO = 1.5  # the shape that suits most of our pictures: width over height


class TextRoom(NamedTuple):
    width: int  # of the widest line
    height: int  # of the tallest line that is not much narrower
    scale: int


def holds_text(wall: Wall) -> bool:
    return along.holds_text(wall.shape)


@lru_cache(maxsize=64)
def text_room(wall: Wall) -> TextRoom:
    scale = max(1, min(wall.width // PX_FOR_EACH_SCALE[0], wall.height // PX_FOR_EACH_SCALE[1]))
    if wall.is_full or not holds_text(wall):
        return TextRoom(wall.width, wall.height, scale)
    fits = wall.shape.largest_rectangle
    scale = max(_most(scale, lambda times: fits(LINE_PX[0] * times, LINE_PX[1] * times)), 1)
    _, _, width, _ = band(wall, LINE_PX[1] * scale, 0)
    height = _most(wall.height, lambda rows: fits(width * 2 // 3, rows))
    return TextRoom(width, height, scale)


@lru_cache(maxsize=256)
def band(wall: Wall, height: int, near: int) -> Rect:
    """The widest lit rectangle of this height, with its top as `near` to that row as can be.

    If no rectangle is that high, the tallest one that can hold text is returned.
    """
    if wall.is_full or not holds_text(wall):
        return 0, min(max(near, 0), max(wall.height - height, 0)), wall.width, height
    fits = wall.shape.largest_rectangle
    least_width = min(along.LEAST_TEXT_WIDTH, wall.width)
    height = _most(height, lambda rows: fits(least_width, rows))
    width = _most(wall.width, lambda columns: fits(columns, height))
    x, y = wall.shape.place(width, height, (wall.width - width) // 2, near) or (0, 0)
    return x, y, width, height


@lru_cache(maxsize=64)
def stage(wall: Wall, avoid: Rect | None = None) -> Rect | None:
    """Return the stage: the largest lit rectangle for a picture, outside the rows of `avoid`."""
    shape = wall.shape
    if avoid:
        lit = shape.mask.copy()
        lit[avoid[1] : avoid[1] + avoid[3]] = False
        shape = Shape.from_mask(lit)

    def fits(rows: int) -> Rect | None:
        return shape.largest_rectangle(int(rows * STAGE_RATIO), rows)

    return fits(_most(wall.height, fits))


def on_stage(wall: Wall, draw: Callable[[Wall], Frame]) -> Frame:
    """The wall with a picture on its stage. `draw` is given that stage as a wall of its own."""
    if wall.is_full:
        return draw(wall)
    frame = np.zeros((wall.height, wall.width, 3), np.uint8)
    if rectangle := stage(wall):
        part_of(frame, rectangle)[:] = draw(stage_as_wall(wall))
    return frame


def stage_as_wall(wall: Wall) -> Wall:
    rectangle = None if wall.is_full else stage(wall)
    return _full_wall(*rectangle[2:]) if rectangle else wall


def part_of(frame: Frame, rectangle: Rect) -> Frame:
    """Return a writable view of a rectangle of the frame."""
    x, y, width, height = rectangle
    return frame[y : y + height, x : x + width]


@lru_cache(maxsize=8)
def _full_wall(width: int, height: int) -> Wall:
    """Return a cached wall of this size, so that its shape is worked out only once."""
    return Wall(width, height)


def _most(limit: int, fits: Callable[[int], object]) -> int:
    """The largest number from 1 to `limit` that fits, or else 0."""
    return bisect_left(range(1, limit + 1), True, key=lambda number: not fits(number))
