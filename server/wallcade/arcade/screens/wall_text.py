"""Writes the wall's own lines of text: in the owner's language, and in a font that has them."""

import unicodedata
from functools import lru_cache
from math import floor

import numpy as np

from wallcade.arcade.flashes import TEXT_SHARE
from wallcade.arcade.screens.layout import text_room
from wallcade.kit import font
from wallcade.kit.colors import Color
from wallcade.kit.drawing.canvas import SCROLL_SPEED_PX_S, Canvas
from wallcade.kit.font import Mask
from wallcade.kit.large_fonts import FONTS, LargeFont
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook, fill

LARGE_SPEED_PX_S = 9  # any faster, and the flash limiter takes tall strokes for flashes


def text_scale(wall: Wall) -> int:
    return text_room(wall).scale


def say(wall: Wall, words: Phrasebook, english: str, *values: object) -> str:
    """Translate a phrase, or leave it in English if the wall is too low for the script."""
    if unwritable(wall, words.say(english)):
        return fill(english, *values)
    return words.say(english, *values)


def unwritable(wall: Wall, text: str) -> str:
    """The characters that would be question marks on this wall, each once."""
    return _font_for(text_room(wall).height, text.replace("{}", ""))[1]


@lru_cache(maxsize=256)
def line(wall: Wall, text: str) -> Mask:
    """The lit pixels of a line of text, at the size that suits the wall."""
    scale = text_scale(wall)
    large, missing = _font_for(text_room(wall).height, text)
    if large:
        mask = large.render(_tidy(text).translate(dict.fromkeys(map(ord, missing), "?")))
        scale = max(scale * (font.HEIGHT + 2) // large.height, 1)
    else:
        masks = [font.render_tall(text), font.render_tall(text, flat=True)]
        mask = next((mask for mask in masks if _suits(wall, mask, scale)), font.render(text))
    return mask.repeat(scale, axis=0).repeat(scale, axis=1)


def speed_px_s(wall: Wall, text: str) -> float:
    large, _ = _font_for(text_room(wall).height, text)
    return (LARGE_SPEED_PX_S if large else SCROLL_SPEED_PX_S) * text_scale(wall)


def scroll(
    canvas: Canvas,
    wall: Wall,
    text: str,
    seconds: float,
    top: int,
    color: Color,
    span: tuple[int, int] | None = None,
) -> None:
    """Text as it is `seconds` into scrolling round and round. Text that fits stands centred.

    It runs across the whole wall, or within a `span` of a left edge and a width.
    """
    left, across = span or (0, wall.width)
    mask = line(wall, text)
    width = mask.shape[1]
    if width <= across:
        columns = np.arange(across) - (across - width) // 2
    else:
        lap = width + across // 2
        columns = np.arange(across) - across // 2 + floor(seconds * speed_px_s(wall, text)) % lap
        columns[columns >= lap] -= lap
        if _reads_leftwards(text):
            columns = width - 1 - columns[::-1]
    band = canvas.pixels[top : top + len(mask), left:]
    (inside,) = np.nonzero((columns >= 0) & (columns < width))
    rows, lit = np.nonzero(mask[: len(band), columns[inside]])
    band[rows, inside[lit]] = color


def _suits(wall: Wall, mask: Mask, scale: int) -> bool:
    """Whether it fits, and if it has to scroll, is low enough for the flash limiter to pass."""
    room = text_room(wall)
    scrolls = mask.shape[1] * scale > room.width
    lit_rows = np.count_nonzero(mask.any(axis=1)) * scale
    return len(mask) * scale <= room.height and not (
        scrolls and lit_rows > wall.height * TEXT_SHARE
    )


@lru_cache(maxsize=1024)
def _font_for(height: int, text: str) -> tuple[LargeFont | None, str]:
    """Return the smallest font that lacks the fewest of these characters, and those it lacks.

    The font is None for the built-in pixel font.
    """
    characters = dict.fromkeys(_tidy(text))
    choices: list[tuple[LargeFont | None, str]] = [
        (None, "".join(c for c in characters if not font.can_write(c)))
    ]
    for large in FONTS:
        if choices[-1][1] and large.height <= height:
            choices.append((large, "".join(c for c in characters if not large.has(c))))
    return min(choices, key=lambda choice: len(choice[1]))


def _tidy(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in spaced if unicodedata.category(c) != "Cf")


@lru_cache(maxsize=256)
def _reads_leftwards(text: str) -> bool:
    directions = (d for d in map(unicodedata.bidirectional, text) if d in ("L", "R", "AL"))
    return next(directions, "L") != "L"
