"""The countdown before a round, drawn over the game as it stands still."""

import numpy as np

from wallcade.arcade.screens import layout, light_signs, overlays
from wallcade.kit import font
from wallcade.kit.colors import GOLD, WHITE, Color, dim
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.lettering import LARGE_HEIGHT
from wallcade.kit.shape import Rect
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame
from wallcade_shared.masks import Mask

COUNTDOWN_BRIGHTNESS = 0.7
MIN_CHROMA = 40  # of 255, between the strongest channel of a colour and its weakest
MIN_PLAYER_LEVEL = 160  # of 255: brighter than the rings and rails that lead the eye to a player
MAX_RED_TINGE = 80  # of green or blue, in the red that is left to food and balls
MIN_SCENERY_LEVEL = 80  # of 255: anything dimmer is the ground
START_LIGHTS = {3: (255, 0, 0), 2: (255, 140, 0), 1: (0, 220, 50)}


def draw(frame: Frame, wall: Wall, number: int, into_s: float = 1) -> Frame:
    """A digit over the scenery and behind the players, so that they can find themselves.

    A start light glows behind the digit, and fades as `into_s` goes from 0 to 1. Where no digit
    fits, the start light stands alone, and covers less of the LEDs with each number.
    """
    canvas = overlays.backdrop(frame, COUNTDOWN_BRIGHTNESS)
    red, green, blue = frame[..., 0], frame[..., 1], frame[..., 2]
    cool = np.maximum(green, blue)
    level = np.maximum(red, cool)
    # Players' pieces are coloured, so white and grey pixels are taken to be scenery.
    colored = level - np.minimum(red, np.minimum(green, blue)) >= MIN_CHROMA
    light = START_LIGHTS.get(number, GOLD)
    if layout.holds_text(wall):
        room = (not wall.is_full and layout.stage(wall)) or (0, 0, wall.width, wall.height)
        scenery = ~colored & (level >= MIN_SCENERY_LEVEL)
        _draw_digit(canvas, room, number, dim(light, 1 - into_s), scenery)
    else:
        light_signs.start_light(canvas, wall, light, number / len(START_LIGHTS))
    players = colored & (cool > MAX_RED_TINGE) & (level >= MIN_PLAYER_LEVEL)
    canvas.pixels[players] = frame[players]
    return canvas.pixels


def _draw_digit(canvas: Canvas, room: Rect, number: int, light: Color, scenery: Mask) -> None:
    left, top, width, height = room
    side = min(width, height)
    scale, large = max(1, side // 16), side >= 2 * LARGE_HEIGHT
    rows = (LARGE_HEIGHT if large else font.HEIGHT) * scale
    x, y = left + width / 2, top + (height - rows) // 2
    reach = canvas.text_width(8, scale=scale, large=large) / 2 + scale
    box = np.s_[max(y - scale, 0) : y + rows + scale, max(int(x - reach), 0) : int(x + reach)]
    canvas.pixels[box][scenery[box]] //= 4
    canvas.glow(x, y + rows / 2, rows * 1.1, light)
    canvas.text(number, x, y, WHITE, align="center", scale=scale, large=large)
