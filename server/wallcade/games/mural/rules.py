"""Mural's rules: the picture, how it is kept, and how long a painter waits."""

from enum import IntEnum
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Ink(IntEnum):
    """What is saved holds these numbers, so they never change."""

    RED = 0
    ORANGE = 1
    YELLOW = 2
    LIME = 3
    GREEN = 4
    TEAL = 5
    SKY = 6
    BLUE = 7
    VIOLET = 8
    MAGENTA = 9
    PINK = 10
    PEACH = 11
    BROWN = 12
    WHITE = 13
    GREY = 14
    BLACK = 15


BARE = len(Ink)
SIGNS = np.frombuffer(b"0123456789abcdef.", np.uint8)  # for each ink, and for a bare pixel
MAX_WAIT_S = 15.0  # well short of the time after which a player counts as idle
BASE_WAIT_S = 0.2  # for one painter. It grows with the square root of their number.
COVER_S = 30.0  # no crowd covers the wall sooner, unless that takes more than the longest wait

Inks = NDArray[np.uint8]  # [y, x]


class Stroke(NamedTuple):
    x: int
    y: int
    ink: int


def wait_s(painters: int, pixels: int) -> float:
    return min(BASE_WAIT_S * sqrt(painters) + COVER_S * painters / pixels, MAX_WAIT_S)


class Picture:
    """Owns the sheet, of which the wall shows the middle.

    The sheet grows to suit a larger wall and never shrinks, so a change of size loses nothing.
    `rows` is the sheet as text, a character for each pixel, and is always up to date.
    """

    def __init__(self, rows: list[str], width: int, height: int) -> None:
        old_width = len(rows[0]) if rows else 0
        sheet = np.full((max(len(rows), height), max(old_width, width)), BARE, np.uint8)
        signs = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), old_width)
        inks = np.full(256, BARE, np.uint8)
        inks[SIGNS] = range(len(SIGNS))
        sheet[_middle(sheet, old_width, len(rows))] = inks[signs]
        self._sheet, self._view = sheet, _middle(sheet, width, height)
        self.rows = [_text(row) for row in sheet]
        self.inks: Inks = sheet[self._view]
        self.at_first: Inks = self.inks.copy()
        self.strokes: list[Stroke] = []  # since then

    def paint(self, stroke: Stroke) -> bool:
        """Whether the stroke changed anything."""
        x, y, ink = stroke
        if self.inks[y, x] == ink:
            return False
        self.inks[y, x] = ink
        row = self._view[0].start + y
        self.rows[row] = _text(self._sheet[row])
        self.strokes.append(stroke)
        return True


class TimeLapse:
    """Paints a round's strokes again, over the picture as the round found it."""

    def __init__(self, picture: Picture) -> None:
        self.inks = picture.at_first.copy()
        self._strokes, self._done = picture.strokes, 0

    def advance(self, share: float) -> None:
        due = max(round(share * len(self._strokes)), self._done)
        for x, y, ink in self._strokes[self._done : due]:
            self.inks[y, x] = ink
        self._done = due


def _middle(sheet: Inks, width: int, height: int) -> tuple[slice, slice]:
    """Each size is halved by itself, so that one pixel stays the middle as the sheet grows."""
    top, left = sheet.shape[0] // 2 - height // 2, sheet.shape[1] // 2 - width // 2
    return slice(top, top + height), slice(left, left + width)


def _text(row: Inks) -> str:
    return SIGNS.take(row).tobytes().decode()
