"""Marks a replay with the word "Replay" at intervals, and with a sign in the corner throughout."""

from functools import lru_cache

from wallcade.arcade.screens import layout, light_signs, overlays, wall_text
from wallcade.kit.colors import GOLD
from wallcade.kit.shape import Rect
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.frames import Frame

WORD_S, WORD_EVERY_S = 3.0, 15.0
SIGN_ROWS = (1, 2, 3, 2, 1)  # the widths of the rows of a triangle that points right


def marked(frame: Frame, wall: Wall, words: Phrasebook, seconds: float) -> Frame:
    canvas, scale = overlays.backdrop(frame, 1), wall_text.text_scale(wall)
    if not layout.holds_text(wall):
        light_signs.ends(canvas, wall, seconds)
        return canvas.pixels
    if (into_s := seconds % WORD_EVERY_S) < WORD_S:
        overlays.caption(canvas, wall, wall_text.say(wall, words, "Replay"), into_s, GOLD, at=1)
    sign = layout.part_of(canvas.pixels, _corner(wall, scale))
    sign[:] = 0
    for row, width in enumerate(SIGN_ROWS, 1):
        sign[row * scale : (row + 1) * scale, scale : (width + 1) * scale] = GOLD
    return canvas.pixels


@lru_cache(maxsize=4)
def _corner(wall: Wall, scale: int) -> Rect:
    """The lit place for the sign that is nearest to the top left."""
    width, height = (max(SIGN_ROWS) + 2) * scale, (len(SIGN_ROWS) + 2) * scale
    x, y = wall.shape.place(width, height, 0, 0) or (0, 0)
    return x, y, width, height
