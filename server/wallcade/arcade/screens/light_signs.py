"""Light patterns that replace text on a strip or a ring, where no text fits.

Each sign draws along the wall's LEDs, taken as one line.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wallcade.kit.colors import GOLD, SEAT_COLORS, WHITE, Color, dim
from wallcade.kit.drawing.along import lit_line
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.easing import ease, pulse
from wallcade.kit.wall import Wall
from wallcade_shared.frames import Frame

COMETS = 4
COMET_LAP_S = 3.0  # equal to the time of an idle card, so that the comets do not jump between cards
COMET_TAIL = 2.5  # the power by which a comet's light falls off behind it
START_LIGHT_BRIGHTNESS = 0.45  # which leaves the players the brightest things on the wall
SWEEP_S = 1.2  # for a winner's colour to fill the wall
RIPPLES, RIPPLE_HZ, RIPPLE_DEPTH = 6, 0.8, 0.35
EBB_S = 3.0  # for the white of a round that nobody has won to drain away
EBB_COLOR = dim(WHITE, 0.4)
STRETCH_SHARE = 0.9  # of a game's stretch in the vote, at the most
BREATH_S = 2.0
END_SHARE = 0.04  # of the line, at each end
HAND_SHARE = {"hour": 1 / 24, "minute": 1 / 80}  # how far a clock's hand reaches to either side
HOUR_MARK = dim(WHITE, 0.2)

Levels = NDArray[np.floating]


def comets(wall: Wall, seconds: float, color: Color | None = None) -> Frame:
    """Lights that chase each other: in this colour, or in those of the first seats."""
    comet, tail = np.divmod((lit_line(wall.shape).shares - seconds / COMET_LAP_S) % 1 * COMETS, 1)
    colors = np.array([color] * COMETS if color else SEAT_COLORS[:COMETS])
    return _frame(wall, colors[comet.astype(np.intp) % COMETS] * tail[:, None] ** COMET_TAIL)


def start_light(canvas: Canvas, wall: Wall, color: Color, share: float) -> None:
    """Wash this share of the line with colour, beneath whatever is brighter."""
    line = lit_line(wall.shape)
    is_washed = (line.shares < share) & (canvas.pixels[line.cells].max(axis=1) < max(color) // 2)
    rows, columns = line.cells
    canvas.pixels[rows[is_washed], columns[is_washed]] = dim(color, START_LIGHT_BRIGHTNESS)


def victory(canvas: Canvas, wall: Wall, colors: Sequence[Color], seconds: float) -> None:
    """The winners' colours sweep along the line, and ripple. With no winner, a dim white ebbs."""
    line = lit_line(wall.shape)
    if colors:
        stripes = np.array(colors)[(line.shares * len(colors)).astype(np.intp)]
        ripple = np.cos(2 * np.pi * (line.shares * RIPPLES - seconds * RIPPLE_HZ)) / 2 + 0.5
        light = stripes * (1 - RIPPLE_DEPTH * ripple)[:, None]
        is_lit = line.shares < ease(seconds / SWEEP_S)
    else:
        light, is_lit = np.array(EBB_COLOR), line.shares < 1 - seconds / EBB_S
    canvas.pixels[line.cells] = np.where(is_lit[:, None], light, canvas.pixels[line.cells])


def votes(wall: Wall, counts: Sequence[int], leader: int) -> Frame:
    """A stretch for each game, which fills with its votes. The leading game's is white."""
    games, within = np.divmod(lit_line(wall.shape).shares * len(counts), 1)
    index = games.astype(np.intp)
    colors = np.array([SEAT_COLORS[game % len(SEAT_COLORS)] for game in range(len(counts))])
    colors[leader] = WHITE
    filled = (np.array(counts) + 0.5) / (max(sum(counts), 2) + 0.5) * STRETCH_SHARE
    levels = np.where(within < filled[index], 1, 0.2 * (within < STRETCH_SHARE))
    return _frame(wall, colors[index] * levels[:, None])


def ends(canvas: Canvas, wall: Wall, seconds: float, color: Color = GOLD) -> None:
    """Pulse both ends of the line, to show that the picture is not live play."""
    rows, columns = lit_line(wall.shape).cells
    count = max(int(len(rows) * END_SHARE), 1)
    for end in slice(count), slice(-count, None):
        canvas.pixels[rows[end], columns[end]] = dim(color, 0.5 + 0.5 * pulse(seconds, BREATH_S))


def clock(wall: Wall, time: tuple[int, int] | None, color: Color) -> Frame:
    """A dial with twelve marks, a broad hour hand in `color`, and a white minute hand."""
    shares = lit_line(wall.shape).shares
    light = np.zeros((len(shares), 3))
    if len(shares):
        light[np.arange(12) * len(shares) // 12] = HOUR_MARK
    if time:
        hour, minute = time
        hands = {"hour": ((hour % 12 + minute / 60) / 12, color), "minute": (minute / 60, WHITE)}
        for hand, (at, ink) in hands.items():
            reach = max(HAND_SHARE[hand], 0.51 / max(len(shares), 1))
            light[np.abs((shares - at + 0.5) % 1 - 0.5) <= reach] = ink
    return _frame(wall, light)


def _frame(wall: Wall, light: Levels) -> Frame:
    canvas = Canvas(wall.width, wall.height)
    canvas.pixels[lit_line(wall.shape).cells] = light
    return canvas.pixels
