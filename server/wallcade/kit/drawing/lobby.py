"""The lobby of a game that draws none of its own."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wallcade.kit import font
from wallcade.kit.colors import WHITE, Color, dim
from wallcade.kit.drawing import along
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.easing import pulse
from wallcade.kit.player import Player
from wallcade.kit.shape import Rect, Shape

WAITING_BRIGHTNESS = 0.4  # of a player who is not ready yet
FREE_SEAT_BRIGHTNESS = (0.12, 0.22)  # a free seat breathes between these
BREATH_S = 2.0
MOST_STRETCHES = 16
STRETCH_SHARE = 0.85  # the rest is dark, to part it from the next


def draw_lobby(
    canvas: Canvas, shape: Shape, title: str, players: Sequence[Player], seats: int, seconds: float
) -> None:
    """The title, over a bar for each player that brightens when they are ready."""
    if not along.holds_text(shape):
        _draw_stretches(canvas, shape, players, min(seats, MOST_STRETCHES), seconds)
        return
    x, y, width, height = _room(shape)
    room = Canvas(width, height)
    room.scroll(title, seconds, max(0, height // 2 - 4), WHITE)
    pitch = max(1, width // seats)
    for player in players:
        room.rect(player.seat * pitch, height - 2, max(1, pitch - 1), 2, _color(player))
    np.copyto(canvas.pixels[y : y + height, x : x + width], room.pixels, where=room.pixels > 0)


@lru_cache(maxsize=8)
def _room(shape: Shape) -> Rect:
    for width, height in (16, font.HEIGHT + 3), (along.LETTER_WIDTH, font.HEIGHT):
        if room := shape.largest_rectangle(width, height):
            return room
    return 0, 0, shape.width, shape.height


def _draw_stretches(
    canvas: Canvas, shape: Shape, players: Sequence[Player], count: int, seconds: float
) -> None:
    """Give each seat a stretch of the LEDs, on a wall where no text fits."""
    low, high = FREE_SEAT_BRIGHTNESS
    colors = np.full(
        (count, 3), dim(WHITE, low + (high - low) * pulse(seconds, BREATH_S)), np.uint8
    )
    for player in players[:count]:
        colors[player.seat % count] = _color(player)
    line = along.lit_line(shape)
    seat, within = np.divmod(line.shares * count, 1)
    canvas.pixels[line.cells] = colors[seat.astype(np.intp)] * (within < STRETCH_SHARE)[:, None]


def _color(player: Player) -> Color:
    return player.color if player.ready else dim(player.color, WAITING_BRIGHTNESS)
