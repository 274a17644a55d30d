"""Which cells of a wall a display shows on its LEDs.

A node fits the wall to `canvas`, cuts out `region`, mirrors and turns it, and fits it to the
display. This follows the same steps backwards, so that the server can work out the wall's shape
at any size, and while the node is away.
"""

from contextlib import suppress
from typing import Literal

import numpy as np
from msgspec import Struct

from wallcade_shared import masks
from wallcade_shared.masks import Mask
from wallcade_shared.protocol import MAX_WALL_CELLS

Size = tuple[int, int]


class Coverage(Struct, frozen=True, omit_defaults=True):
    size: Size | None = None  # as it is wired; None if it follows the picture that it is given
    holes: bytes = b""  # the cells of `size` that have no LED, as `masks` encodes them
    region: tuple[int, int, int, int] | None = None  # None for the whole wall
    rotation: Literal[0, 90, 180, 270] = 0
    mirror: bool = False
    canvas: Size | None = None
    is_preview: bool = False  # a terminal that shows the whole wall, and so is no part of it

    def on_wall(self, width: int, height: int) -> Mask:
        """True for each cell of a wall of this size that reaches an LED."""
        across, down = self.canvas if self.canvas and _is_sane(self.canvas) else (width, height)
        covered = np.zeros((down, across), np.bool_)
        x, y, *size = self.region or (0, 0, across, down)
        if min(x, y) >= 0 and _is_sane((size[0], size[1])):
            part = covered[y : y + size[1], x : x + size[0]]
            part[:] = self._in_region(*size)[: part.shape[0], : part.shape[1]]
        return _before_fitting(covered, width, height)

    def _in_region(self, width: int, height: int) -> Mask:
        lit = np.ones((height, width), np.bool_)
        if self.holes and self.size and _is_sane(self.size):
            with suppress(ValueError):  # damaged holes leave a full display
                turned = (height, width) if self.rotation % 180 else (width, height)
                lit = _before_fitting(~masks.decode(self.holes, *self.size), *turned)
                lit = np.rot90(lit, self.rotation // 90)
        return lit[:, ::-1] if self.mirror else lit


def _is_sane(size: Size) -> bool:
    """A report comes over the network, so its sizes are checked before memory is spent on them."""
    return min(size) >= 1 and size[0] * size[1] <= MAX_WALL_CELLS


def _before_fitting(lit: Mask, width: int, height: int) -> Mask:
    """The cells of a picture of this size that land on a lit cell when it is fitted to `lit`."""
    down, across = lit.shape
    factor = min(across / width, down / height)
    if factor >= 1:
        times = int(factor)
        top, left = (down - height * times) // 2, (across - width * times) // 2
        shown = lit[top : top + height * times, left : left + width * times]
        return np.asarray(shown.reshape(height, times, width, times).any(axis=(1, 3)))
    for axis, old in enumerate((height, width)):
        new = max(1, round(old * factor))
        targets = np.searchsorted(np.arange(new) * old // new, np.arange(old), side="right") - 1
        lit = lit.take(targets + (lit.shape[axis] - new) // 2, axis=axis)
    return lit
