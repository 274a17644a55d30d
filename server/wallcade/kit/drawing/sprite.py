"""Small pictures, from ASCII art, an array or a file."""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import dedent

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from wallcade.kit.assets import asset
from wallcade.kit.colors import WHITE

CLEAR = ". "


class Sprite:
    """Rows of characters, in which `.` and space are clear and `colors` gives the rest (white).

    HEART = Sprite('''
        .r.r.
        rrrrr
        .rrr.
        ..r..
    ''', {"r": (255, 0, 0)})
    """

    def __init__(self, art: str, colors: Mapping[str, Sequence[float]] | None = None) -> None:
        rows = rows_of(art)
        rgba = np.zeros((len(rows), max(map(len, rows), default=0), 4), np.uint8)
        for y, row in enumerate(rows):
            for x, character in enumerate(row):
                if character not in CLEAR:
                    rgba[y, x] = rgba_of((colors or {}).get(character, WHITE), y, character)
        self._show(rgba)

    @staticmethod
    def load(path: str | Path) -> "Sprite":
        """Read a PNG, with its transparency. The path is relative to the file that calls this."""
        caller = inspect.stack(0)[1].filename
        with Image.open(asset(caller, path)) as image:
            return Sprite.from_array(np.array(image.convert("RGBA")))

    @staticmethod
    def from_array(pixels: ArrayLike) -> "Sprite":
        """Copy `[y, x, channel]`, from 0 to 255. With no fourth channel for alpha, black is clear.

        An array `[y, x]` is white wherever it is true.
        """
        array = np.asarray(pixels)
        if array.ndim == 2:
            array = (array != 0)[..., None] * WHITE
        if array.ndim != 3 or array.shape[2] not in (3, 4):
            raise ValueError(
                f"A sprite's array must have the shape (height, width), (height, width, 3) or "
                f"(height, width, 4), not {array.shape}."
            )
        rgba = np.empty((*array.shape[:2], 4), np.uint8)
        rgba[..., : array.shape[2]] = array if array.dtype == np.uint8 else array.clip(0, 255)
        if array.shape[2] == 3:
            rgba[..., 3] = ((rgba[..., 0] | rgba[..., 1] | rgba[..., 2]) > 0) * 255
        sprite = Sprite("")
        sprite._show(rgba)
        return sprite

    @property
    def width(self) -> int:
        return int(self._rgba.shape[1])

    @property
    def height(self) -> int:
        return int(self._rgba.shape[0])

    def split(self, width: int, height: int) -> list["Sprite"]:
        """Cut a sheet into sprites of this size, in reading order."""
        if min(width, height) < 1 or self.width % width or self.height % height:
            raise ValueError(
                f"A sheet of {self.width}x{self.height} does not split into {width}x{height}. "
                "Fill out its rows with `.`, or change the size."
            )
        return [
            Sprite.from_array(self._rgba[y : y + height, x : x + width])
            for y in range(0, self.height, height)
            for x in range(0, self.width, width)
        ]

    def _show(self, rgba: NDArray[np.uint8]) -> None:
        self._rgba = rgba
        # The canvas keeps tinted and turned copies here.
        self._poses: dict[object, tuple[NDArray[np.generic], NDArray[np.generic]]] = {}


def rows_of(art: str) -> list[str]:
    if not isinstance(art, str):
        raise TypeError(
            f"Art must be one string with a line for each row, not a {type(art).__name__}. "
            "Join rows with '\\n', or give an array to Sprite.from_array."
        )
    return [row.rstrip() for row in dedent(art).strip("\n").splitlines()]


def rgba_of(color: Sequence[float], row: int, character: str) -> NDArray[np.uint8]:
    """The colour of a character in some art, with its alpha."""
    try:
        red, green, blue, alpha = (*color, 255) if len(color) == 3 else color
        return np.clip((red, green, blue, alpha), 0, 255).astype(np.uint8)
    except (TypeError, ValueError):
        raise ValueError(
            f"Row {row + 1} has {character!r}, whose colour is {color!r}. "
            "Make that (r, g, b) or (r, g, b, alpha), each from 0 to 255."
        ) from None
