"""The pixel font: capitals five pixels high, most of them three wide."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade.kit import glyphs

HEIGHT = 5
ACCENT_ROWS = 3  # over a letter, or under it: an accent, and a gap
INVISIBLE_CATEGORIES = (
    "Mn",
    "Cf",
)  # Unicode's categories for accents, and for marks such as a soft hyphen

Mask = NDArray[np.bool_]


class Letter(NamedTuple):
    """A character in capitals, and the accents that go above and below it."""

    character: str
    above: str = ""
    below: str = ""


def cut_sheets(sheets: dict[str, str]) -> dict[str, Mask]:
    """Each character's pixels, with the gap that follows it."""
    masks = {}
    for characters, sheet in sheets.items():
        rows = [row.split() for row in sheet.strip().splitlines()]
        for character, *art in zip(characters, *rows, strict=True):
            masks[character] = np.array([[dot == "#" for dot in row + "."] for row in art])
    return masks


GLYPHS = cut_sheets(glyphs.SHEETS)
_SHORT = cut_sheets(glyphs.SHORT)
_ACCENTS = cut_sheets(glyphs.ACCENTS)
_FLAT_ACCENTS = cut_sheets(glyphs.FLAT_ACCENTS)
_LOOKALIKES = str.maketrans("".join(glyphs.LOOKALIKES), "".join(glyphs.LOOKALIKES.values()))


def letters_of(text: str) -> list[Letter]:
    """The letters that a text is written with. Every kind of space becomes the plain one."""
    capitals = unicodedata.normalize("NFKD", text).upper()
    capitals = re.sub(r"\s", " ", capitals.replace("Æ", "AE").replace("Œ", "OE").replace("ẞ", "SS"))
    capitals = re.sub("(?<=[\u0391-\u03a9])\u0301", "", capitals)  # Greek capitals take no acute
    capitals = capitals.replace("T\u0327", "T\u0326")  # a cedilla would only lengthen its stem
    letters: list[Letter] = []
    for character in capitals:
        if unicodedata.category(character) not in INVISIBLE_CATEGORIES:
            letters.append(Letter(character))
        elif letters and character in glyphs.ACCENTS_ABOVE:
            letters[-1] = letters[-1]._replace(above=letters[-1].above + character)
        elif letters and character in glyphs.ACCENTS_BELOW:
            letters[-1] = letters[-1]._replace(below=letters[-1].below + character)
    return letters


def can_write(text: str) -> bool:
    return all(letter.character.translate(_LOOKALIKES) in GLYPHS for letter in letters_of(text))


@lru_cache(maxsize=256)
def render(text: str, scale: int = 1) -> Mask:
    """The lit pixels of `text`, in five rows. A letter is shortened to make room for its accents.

    A character that the font lacks is a question mark.
    """
    mask = join([_glyph(letter) for letter in letters_of(text)], HEIGHT)
    return mask.repeat(scale, axis=0).repeat(scale, axis=1)


def render_tall(text: str, flat: bool = False) -> Mask:
    """As `render`, but letters keep their height, and rows are added for their accents.

    With `flat`, the accents above take one row, and those below stay within the letter's five.
    """
    shapes = []
    for character, above, below in letters_of(text):
        shape = _glyph(Letter(character, below=below if flat else ""))
        shape = np.pad(shape, ((ACCENT_ROWS, ACCENT_ROWS), (0, 0)))
        for accent in above:
            art, top = (_FLAT_ACCENTS[accent], 1) if flat else (_ACCENTS[accent], 0)
            shape = _with_accent(shape, art, top)
        for accent in "" if flat else below:
            shape = _with_accent(shape, _ACCENTS[accent], ACCENT_ROWS + HEIGHT)
        shapes.append(shape)
    mask = join(shapes, HEIGHT + 2 * ACCENT_ROWS)
    rows = [ACCENT_ROWS, ACCENT_ROWS + HEIGHT - 1, *np.flatnonzero(mask.any(axis=1))]
    return mask[min(rows) : max(rows) + 1]


def join(shapes: list[Mask], height: int) -> Mask:
    """Letters side by side, without the gap that follows the last."""
    return np.hstack(shapes)[:, :-1] if shapes else np.zeros((height, 0), np.bool_)


def add_flat_accents(short: Mask, letter: Letter, height: int, bold: bool = False) -> Mask:
    """A shortened letter, with its accents in the first and last of `height` rows."""
    under = 1 if letter.below else 0
    shape = np.pad(short, ((height - len(short) - under, under), (0, 0)))
    for accents, top in ((letter.above, 0), (letter.below, height - 1)):
        for accent in accents:
            art = _FLAT_ACCENTS[accent]
            if bold:  # five pixels wide and a gap, like a bold letter
                art = art.repeat((2, 1, 2, 1), axis=1)
            shape = _with_accent(shape, art, top)
    return shape


def _glyph(letter: Letter) -> Mask:
    character = letter.character.translate(_LOOKALIKES)
    shape = GLYPHS.get(character, GLYPHS["?"])
    if letter.above:
        return add_flat_accents(_SHORT.get(character, shape[::2]), letter, HEIGHT)
    if letter.below:
        return add_flat_accents(np.delete(shape, 3, axis=0), letter, HEIGHT)
    return shape


def _with_accent(shape: Mask, accent: Mask, top: int) -> Mask:
    shape = np.pad(shape, ((0, 0), (0, max(accent.shape[1] - shape.shape[1], 0))))
    left = (shape.shape[1] - accent.shape[1]) // 2
    shape[top : top + len(accent), left : left + accent.shape[1]] |= accent
    return shape
