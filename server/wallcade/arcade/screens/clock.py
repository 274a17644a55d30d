"""The time of day, as large as the wall allows, with the date and the seconds where they fit."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wallcade.arcade.screens import layout, light_signs, overlays, wall_text
from wallcade.kit import font
from wallcade.kit.colors import WHITE, Color, dim
from wallcade.kit.drawing import lettering
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.font import Mask
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Phrasebook
from wallcade_shared.frames import Frame

# The placeholder is for the day of the month.
DATES = ("Mon {}", "Tue {}", "Wed {}", "Thu {}", "Fri {}", "Sat {}", "Sun {}")
COLON = np.array([[row in (1, 2, 4, 5)] * 2 for row in range(lettering.LARGE_HEIGHT)])
DATE_COLOR = dim(WHITE, 0.65)
TRACK_BRIGHTNESS = 0.25  # of the part of the minute that is still to come
TOP_WHITENESS = 0.45  # the digits shade from this much white down to their own colour


class LocalTime(NamedTuple):
    day: int  # of the month
    weekday: int  # from 0 for Monday
    hour: int
    minute: int
    second: int


def draw(
    wall: Wall,
    now: LocalTime | None,
    words: Phrasebook,
    color: Color,
    twelve_hour: bool,
    seconds: float,
) -> Frame:
    """With no time, as on a Pi whose clock has not been set, it shows dashes."""
    if not layout.holds_text(wall):
        return light_signs.clock(wall, now and (now.hour, now.minute), color)
    return layout.on_stage(wall, lambda room: _draw(room, now, words, color, twelve_hour, seconds))


def _draw(
    wall: Wall,
    now: LocalTime | None,
    words: Phrasebook,
    color: Color,
    twelve_hour: bool,
    seconds: float,
) -> Frame:
    hours, minutes, date = "--", "--", ""
    if now:
        hours = f"{(now.hour - 1) % 12 + 1}" if twelve_hour else f"{now.hour:02}"
        minutes = f"{now.minute:02}"
        date = wall_text.say(wall, words, DATES[now.weekday], now.day)
    face = _face(wall, hours, minutes, now.second if now else 0, date, color)
    if face is not None:
        return face
    canvas = Canvas(wall.width, wall.height)
    overlays.caption(canvas, wall, f"{hours}:{minutes}", seconds, color)
    return canvas.pixels


@lru_cache(maxsize=2)
def _face(
    wall: Wall, hours: str, minutes: str, second: int, date: str, color: Color
) -> Frame | None:
    """Draw the clock's face, or return None if the time does not fit without scrolling."""
    canvas, gap = Canvas(wall.width, wall.height), wall_text.text_scale(wall)
    day = wall_text.line(wall, date)
    under_rows = len(day) + 3 * gap
    digits = _digits(hours, minutes, wall.width, wall.height - under_rows, large=True)
    if digits is None or day.shape[1] > wall.width or not date:
        under_rows = 0
        digits = _digits(hours, minutes, wall.width, wall.height, large=True)
    elif wall.height - len(digits) - under_rows >= 6 * gap:
        under_rows += 2 * gap
    if digits is None:
        digits = _digits(hours, minutes, wall.width, wall.height, large=False)
    if digits is None:
        return None

    rows, columns = digits.shape
    height = rows + under_rows
    top = (wall.height - height) // 2
    left = (wall.width - columns) // 2
    whiteness = np.linspace(TOP_WHITENESS, 0, rows)[:, None, None]
    shades = np.multiply(color, 1 - whiteness) + np.multiply(WHITE, whiteness)
    canvas.pixels[top : top + rows, left : left + columns] = shades * digits[..., None]
    if under_rows:
        bar_top = top + rows + (under_rows - len(day) - gap) // 2
        bar = canvas.pixels[bar_top : bar_top + gap, left : left + columns]
        bar[:] = dim(color, TRACK_BRIGHTNESS)
        bar[:, : round(columns * (second + 1) / 60)] = color
        wall_text.scroll(canvas, wall, date, 0, top + height - len(day), DATE_COLOR)
    return canvas.pixels


def _digits(hours: str, minutes: str, width: int, height: int, large: bool) -> Mask | None:
    """The time on one line or, if that makes it wider, on two. None if neither fits.

    The size is chosen for two digits of hours, so that it stays the same all day.
    """
    first, second, widest = (_number(text, large) for text in (hours, minutes, "00"))
    colon = COLON if large else font.render(":")
    rows, columns = widest.shape
    line_scale = min(width // (2 * columns + colon.shape[1] + 2), height // rows)
    stack_scale = min(width // columns, height // (2 * rows + 1))
    if line_scale > 0 and line_scale >= stack_scale - 1:
        parts = [np.pad(part, ((0, 0), (0, 1))) for part in (first, colon, second)]
        is_tall = height >= 2.4 * rows * line_scale
        line = font.join(parts, rows)
        return line.repeat(line_scale * (1 + is_tall), axis=0).repeat(line_scale, axis=1)
    if stack_scale > 0:
        gap = 1 + (height >= (2 * rows + 2) * stack_scale)
        above = np.pad(first, ((0, gap), (columns - first.shape[1], 0)))
        return np.vstack([above, second]).repeat(stack_scale, axis=0).repeat(stack_scale, axis=1)
    return None


def _number(text: str, large: bool) -> Mask:
    """Each digit is as wide as a zero, so that none moves when another changes."""
    rows, width = lettering.render("0", 1, large).shape
    shapes = (lettering.render(digit, 1, large)[:, :width] for digit in text)
    return font.join([np.pad(s, ((0, 0), (width - s.shape[1], 1))) for s in shapes], rows)
