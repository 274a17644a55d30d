"""Decides whether a game can be played on a wall, and on which part of it."""

from dataclasses import dataclass

import numpy as np

from wallcade.kit.game import Game, has_class_hook
from wallcade.kit.plain import plain
from wallcade.kit.shape import Cell, Shape
from wallcade.kit.shape_aware import is_shape_aware
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame


@dataclass(frozen=True)
class PlayArea:
    """The part of a wall that a game sees as its whole wall. Its top left corner is (x, y)."""

    wall: Wall
    shape: Shape
    x: int = 0
    y: int = 0

    def nearest(self, cell: Cell) -> Cell:
        """The cell of this area that is nearest to one of the game's, which may lie outside it."""
        x, y = cell
        width, height = self.shape.width, self.shape.height
        if 0 <= x < width and 0 <= y < height:
            return x, y
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)

    def from_wall(self, cell: Cell) -> Cell:
        return self.nearest((cell[0] - self.x, cell[1] - self.y))

    def to_wall(self, cell: Cell) -> Cell:
        x, y = self.nearest(cell)
        return x + self.x, y + self.y

    def on_wall(self, picture: Frame) -> Frame:
        """The wall's frame, which shows the game's picture here and is black elsewhere."""
        height, width, _ = picture.shape
        if (width, height) == (self.wall.width, self.wall.height):
            return picture
        frame = np.zeros((self.wall.height, self.wall.width, 3), np.uint8)
        frame[self.y : self.y + height, self.x : self.x + width] = picture
        return frame


def play_area(game: type[Game], wall: Wall) -> PlayArea:
    """Return the whole wall if the game handles shapes, or else the largest lit rectangle."""
    needs_rectangle = not wall.is_full and not is_shape_aware(game)
    if needs_rectangle and (rectangle := wall.shape.largest_rectangle(*game.min_size)):
        x, y, width, height = rectangle
        return PlayArea(wall, Shape(width, height), x, y)
    return PlayArea(wall, wall.shape)


def why_unplayable(game: type[Game], wall: Wall) -> str | None:
    """A sentence that says why the game is left out on this wall, or None if it can be played.

    This runs the game's `check_shape`, and passes on whatever that raises.
    """
    width, height = game.min_size
    if wall.width < width or wall.height < height:
        return (
            f"It needs a wall of at least {width}x{height}, "
            f"and this one is {wall.width}x{wall.height}."
        )
    if not (wall.is_full or is_shape_aware(game) or wall.shape.largest_rectangle(width, height)):
        return f"It needs a full rectangle of at least {width}x{height} LEDs, and there is none."
    reason = game.check_shape(wall.shape) if has_class_hook(game, "check_shape") else None
    if reason is not None and not isinstance(reason, str):
        raise TypeError(f"`check_shape` must return a sentence or None, not {reason!r:.80}.")
    return plain(reason) if reason else None
