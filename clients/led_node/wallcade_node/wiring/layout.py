"""A layout: the cell of a grid that each LED along the wire shows."""

import reprlib
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wallcade_shared.mistakes import Mistake
from wallcade_shared.outputs import DARK, MAX_CELLS

Cells = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Layout:
    """The size of a display, and the place in it of each LED on its wire."""

    width: int
    height: int
    cells: Cells  # for each LED, `y * width + x` from the top left, or DARK

    def __post_init__(self) -> None:
        check_count(len(self.cells))
        if not (self.cells != DARK).any():
            raise Mistake("it places no LEDs.")

    def holes(self) -> NDArray[np.bool_]:
        """True at `[y, x]` for each cell that no LED shows."""
        holes = np.ones(self.width * self.height, np.bool_)
        holes[self.cells[self.cells != DARK]] = False
        return holes.reshape(self.height, self.width)

    def places(self) -> list[tuple[int, int] | None]:
        cells: list[int] = self.cells.tolist()
        return [None if cell == DARK else (cell % self.width, cell // self.width) for cell in cells]


@dataclass(frozen=True)
class Hints:
    """The size and the models that the user has given, for a file that does not settle them."""

    width: int | None = None
    height: int | None = None
    model: str | None = None  # of an xLights show: models or groups, with commas between them


def from_numbers(width: int, height: int, leds: list[int], cells: list[int]) -> Layout:
    """Put each LED in its cell.

    An LED that is listed twice keeps its first cell, and one that is not listed is dark.
    """
    check_size(width, height)
    check_count(count := max(leds, default=-1) + 1)
    numbers, firsts = np.unique(np.array(leds, np.intp), return_index=True)
    placed = np.full(count, DARK, np.intp)
    placed[numbers] = np.array(cells, np.intp)[firsts]
    return Layout(width, height, placed)


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise Mistake(f"a size of {width}x{height} holds no LEDs.")
    if width * height > MAX_CELLS:
        raise Mistake(f"{width}x{height} is over the limit of {MAX_CELLS:,} cells.")


def check_count(count: int, things: str = "LEDs") -> None:
    if count > MAX_CELLS:
        raise Mistake(f"{count:,} {things} are over the limit of {MAX_CELLS:,}.")


def whole_number(value: object, what: str) -> int:
    """A whole number, also if it was saved as 16.0 or "16"."""
    if type(value) in (int, float, str):
        with suppress(ValueError, OverflowError):
            if (number := float(value)).is_integer():  # type: ignore[arg-type]
                return int(max(-1e15, min(number, 1e15)))
    raise Mistake(f"{what} should be a whole number, not {reprlib.repr(value)}.")
