"""The picture of a win: a cup drops into a glow of the winners' colours, under confetti."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from wallcade.kit.colors import GOLD, Color, dim
from wallcade.kit.drawing.canvas import Canvas
from wallcade.kit.drawing.easing import ease
from wallcade.kit.drawing.sprite import Sprite
from wallcade.kit.shape import Rect

CUP = Sprite(
    """
    ..wggggd..
    ggwggggddd
    g.wggggd.d
    .gwggggdd.
    ...wggd...
    ....gd....
    ....gd....
    ..wggggd..
    """,
    {"g": GOLD, "w": (255, 240, 160), "d": (200, 110, 0)},
)
CUP_SHARE = 0.75  # the largest share of its room that the cup fills
DROP_S = 1.2
GLOW_BRIGHTNESS = 0.55
MAX_GLOWS = 2  # side by side; any more would add up to white
CONFETTI_PER_PX = 0.03
CONFETTI_FALL_S = (1.4, 3.0)  # to cross the wall
CONFETTI_WALL_PX = 48  # a piece is 1 pixel wide for every this many of the wall's shorter side


def celebrate(canvas: Canvas, colors: Sequence[Color], seconds: float, room: Rect) -> bool:
    """Draw confetti everywhere and the cup in its `room`. Returns whether the cup fitted."""
    left, top, across, down = room
    times = min(across / CUP.width, down / CUP.height)
    scale = max(int(times * CUP_SHARE), 1) if times >= 1 else 0
    if scale:
        glows, width = colors[:MAX_GLOWS], CUP.width * scale
        for index, color in enumerate(glows):
            x = left + across / 2 + (index - (len(glows) - 1) / 2) * width * 1.2
            light = dim(color, GLOW_BRIGHTNESS * ease(seconds / DROP_S))
            canvas.glow(x, top + down / 2, width * 1.2 / len(glows) ** 0.5, light)
    shades = colors if len(colors) > 1 else [GOLD, *(dim(colors[0], b) for b in (1, 0.8, 0.6))]
    px = max(1, min(canvas.width, canvas.height) // CONFETTI_WALL_PX)
    for index, (x, start, fall_s) in enumerate(_confetti(canvas.width, canvas.height)):
        y = (seconds - start) / fall_s
        if y > 0:
            shade = shades[index % len(shades)]
            canvas.rect(x, y % 1 * (canvas.height + px) - px, px, px, shade)
    if scale:
        bottom = (top + (down + CUP.height * scale) // 2) * ease(seconds / DROP_S, "bounce")
        left += (across - CUP.width * scale) // 2
        canvas.sprite(CUP, left, round(bottom) - CUP.height * scale, scale=scale)
    return bool(scale)


@cache
def _confetti(width: int, height: int) -> list[tuple[int, float, float]]:
    random = np.random.default_rng(0)
    count = min(int(width * height * CONFETTI_PER_PX) + 4, 90)
    return [
        (int(random.integers(width)), random.uniform(0, 1.2), random.uniform(*CONFETTI_FALL_S))
        for _ in range(count)
    ]
