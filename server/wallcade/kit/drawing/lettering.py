"""The large font, and the fitting of text into a box."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate
from math import ceil
from typing import Literal

import numpy as np

from wallcade.kit import font
from wallcade.kit.font import Letter, Mask

LARGE_HEIGHT = 7
ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
# A page stays for a glance, and then for as long as it takes to read.
GLANCE_S, READ_CHARS_PER_S = 1.5, 12
MIN_PAGE_WIDTH = 28  # in a narrower box, words would be broken so often that scrolling reads better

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
        lines = [render(line, 1, large) for line in _wrap(text, width // scale, large)]
        widest = max(line.shape[1] for line in lines)
        if widest * scale <= width and len(lines) * (tall + scale) - scale <= height:
            return _stacked(lines, align).repeat(scale, axis=0).repeat(scale, axis=1)
    return None


def page_at(text: str, width: int, height: int, align: Align, seconds: float) -> Mask | None:
    """Return the current page of a text too long for its box, or None if no page fits."""
    if not (pages := _pages(text, width, height, align)):
        return None
    ends = [end for _, end in pages]
    return pages[bisect_left(ends, seconds % ends[-1])][0]


@lru_cache(maxsize=16)
def _pages(text: str, width: int, height: int, align: Align) -> list[tuple[Mask, float]]:
    """Split a text into pages of about equal length, each with the time at which it ends."""
    most = (height + 1) // (font.HEIGHT + 1)
    has_long_word = any(_width(word) > width for word in text.split())
    if most < 2 or (has_long_word and (width < MIN_PAGE_WIDTH or len(text.split()) == 1)):
        return []
    broken = re.sub(r"\S+", lambda word: _hyphenated(word[0], width), text)
    lines = _wrap(broken, width, large=False)
    each = ceil(len(lines) / ceil(len(lines) / most))
    pages = [lines[first : first + each] for first in range(0, len(lines), each)]
    masks = (_stacked([font.render(line) for line in page], align) for page in pages)
    ends = accumulate(GLANCE_S + sum(map(len, page)) / READ_CHARS_PER_S for page in pages)
    return list(zip(masks, ends, strict=True))


def _hyphenated(word: str, width: int) -> str:
    """Break a word that is wider than a line into hyphenated pieces that fit."""
    if _width(word) <= width:
        return word
    pieces = [""]
    for letter in word:
        if pieces[-1] and _width(f"{pieces[-1]}{letter}-") > width:
            pieces.append("")
        pieces[-1] += letter
    return "- ".join(pieces)


def _width(text: str) -> int:
    return int(font.render(text).shape[1])


def _stacked(lines: list[Mask], align: Align) -> Mask:
    pitch, widest = len(lines[0]) + 1, max(line.shape[1] for line in lines)
    block = np.zeros((len(lines) * pitch - 1, widest), np.bool_)
    for index, line in enumerate(lines):
        left = int((widest - line.shape[1]) * ALIGNMENTS[align])
        block[index * pitch : (index + 1) * pitch - 1, left : left + line.shape[1]] = line
    return block


def _wrap(text: str, width: int, large: bool) -> list[str]:
    lines = []
    for paragraph in text.splitlines() or [""]:
        line = ""
        for word in paragraph.split():
            if line and render(f"{line} {word}", 1, large).shape[1] > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}".strip()
        lines.append(line)
    return lines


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
