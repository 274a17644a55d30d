"""The large face, and the fitting of text to a box."""

from functools import lru_cache
from typing import Literal

import numpy as np

from wallcade.kit import font
from wallcade.kit.font import Letter, Mask

LARGE_HEIGHT = 7
ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}

Align = Literal["left", "center", "right"]

# Each sheet names its characters, then draws them with a space between.
SHEETS = {
    "ABCDEFGHIJKLM": """
        .###. ####. .#### ####. ##### ##### .#### ##.## #### ...## ##..## ##... ##...##
        ##.## ##.## ##... ##.## ##... ##... ##... ##.## .##. ...## ##.##. ##... ###.###
        ##.## ##.## ##... ##.## ##... ##... ##... ##.## .##. ...## ####.. ##... #######
        ##### ####. ##... ##.## ####. ####. ##.## ##### .##. ...## ###... ##... ##.#.##
        ##.## ##.## ##... ##.## ##... ##... ##.## ##.## .##. ##.## ####.. ##... ##...##
        ##.## ##.## ##... ##.## ##... ##... ##.## ##.## .##. ##.## ##.##. ##... ##...##
        ##.## ####. .#### ####. ##### ##... .#### ##.## #### .###. ##..## ##### ##...##
    """,
    "NOPQRSTUVWXYZ": """
        ##..## .###. ####. .###. ####. .#### ###### ##.## ##.## ##...## ##.## ##..## #####
        ##..## ##.## ##.## ##.## ##.## ##... ..##.. ##.## ##.## ##...## ##.## ##..## ...##
        ###.## ##.## ##.## ##.## ##.## ###.. ..##.. ##.## ##.## ##...## .###. ##..## ..###
        ###### ##.## ####. ##.## ####. .###. ..##.. ##.## ##.## ##.#.## ..#.. .####. .###.
        ##.### ##.## ##... ##.## ##.## ..### ..##.. ##.## ##.## ####### .###. ..##.. ###..
        ##..## ##.## ##... .###. ##.## ...## ..##.. ##.## .###. ###.### ##.## ..##.. ##...
        ##..## .###. ##... ...## ##.## ####. ..##.. .###. ..#.. ##...## ##.## ..##.. #####
    """,
    "0123456789 .!": """
        .###. .##. ####. ####. ##.## ##### .###. ##### .###. .###. .. .. ##
        ##.## ###. ...## ...## ##.## ##... ##... ...## ##.## ##.## .. .. ##
        ##.## .##. ...## ...## ##.## ####. ####. ...## ##.## ##.## .. .. ##
        ##.## .##. .###. .###. ##### ...## ##.## ..##. .###. .#### .. .. ##
        ##.## .##. ##... ...## ...## ...## ##.## .##.. ##.## ...## .. .. ..
        ##.## .##. ##... ...## ...## ...## ##.## .##.. ##.## ...## .. ## ##
        .###. #### ##### ####. ...## ####. .###. .##.. .###. .###. .. ## ##
    """,
}


LARGE_GLYPHS = font.cut_sheets(SHEETS)


def render(text: str, scale: int, large: bool) -> Mask:
    return _large(text, scale) if large else font.render(text, scale)


@lru_cache(maxsize=64)
def fitted(text: str, width: int, height: int, align: Align) -> Mask | None:
    """The text, broken at spaces, in the tallest letters that fit the box. None if none do."""
    faces = [
        (tall * scale, scale, large)
        for tall, large in ((font.HEIGHT, False), (LARGE_HEIGHT, True))
        for scale in range(1, min(height // tall, width) + 1)
    ]
    for tall, scale, large in sorted(faces, reverse=True):
        lines = _wrap(text, width // scale, large)
        widest = max(line.shape[1] for line in lines)
        if widest * scale <= width and len(lines) * (tall + scale) - scale <= height:
            pitch = tall // scale + 1
            block = np.zeros((len(lines) * pitch - 1, widest), np.bool_)
            for index, line in enumerate(lines):
                left = int((widest - line.shape[1]) * ALIGNMENTS[align])
                block[index * pitch : (index + 1) * pitch - 1, left : left + line.shape[1]] = line
            return block.repeat(scale, axis=0).repeat(scale, axis=1)
    return None


def _wrap(text: str, width: int, large: bool) -> list[Mask]:
    lines = []
    for paragraph in text.splitlines() or [""]:
        line = ""
        for word in paragraph.split():
            if line and render(f"{line} {word}", 1, large).shape[1] > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}".strip()
        lines.append(line)
    return [render(line, 1, large) for line in lines]


@lru_cache(maxsize=256)
def _large(text: str, scale: int) -> Mask:
    mask = font.join([_large_glyph(letter) for letter in font.letters_of(text)], LARGE_HEIGHT)
    return mask.repeat(scale, axis=0).repeat(scale, axis=1)


def _large_glyph(letter: Letter) -> Mask:
    """A character with no large shape of its own is the small one, stretched."""
    shape = LARGE_GLYPHS.get(letter.character)
    if shape is None:
        stretched = font.render(letter.character).repeat((1, 2, 1, 2, 1), axis=0).repeat(2, axis=1)
        shape = np.pad(stretched, ((0, 0), (0, 1)))
    if letter.above or letter.below:
        short = np.delete(shape, (1, 5) if letter.above else 1, axis=0)
        return font.add_flat_accents(short, letter, LARGE_HEIGHT, bold=True)
    return shape
