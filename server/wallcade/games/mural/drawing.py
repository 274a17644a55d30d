"""Draws Mural: bright paint over a faint outline, a glint for each stroke, and the time-lapse."""

import numpy as np

from wallcade import Canvas, Effects, Shape, ease, mix
from wallcade.games.mural.outlines import BACKGROUND
from wallcade.games.mural.rules import BARE, Ink, Inks, Stroke
from wallcade.games.overlays import bar_area

PALETTE = {
    Ink.RED: (255, 20, 20),
    Ink.ORANGE: (255, 130, 0),
    Ink.YELLOW: (255, 230, 0),
    Ink.LIME: (140, 255, 20),
    Ink.GREEN: (0, 170, 50),
    Ink.TEAL: (0, 210, 180),
    Ink.SKY: (70, 190, 255),
    Ink.BLUE: (10, 50, 200),
    Ink.VIOLET: (130, 50, 255),
    Ink.MAGENTA: (240, 20, 190),
    Ink.PINK: (255, 130, 180),
    Ink.PEACH: (255, 190, 130),
    Ink.BROWN: (150, 80, 30),
    Ink.WHITE: (255, 255, 255),
    Ink.GREY: (125, 125, 140),
    Ink.BLACK: (0, 0, 0),
}
COLORS = np.array([*PALETTE.values(), (0, 0, 0)], np.uint8)  # by ink, and for a bare pixel
WHITE = PALETTE[Ink.WHITE]
WASH, LINE = 0.17, 0.34  # the brightness of an outline's areas, and of their edges
GLINT_S = 0.25
RIPPLE_GAP_S = 0.2  # in a crowd, most strokes only glint


class Painter:
    def __init__(self, plan: Inks, shape: Shape) -> None:
        height, width = plan.shape
        self._bar_area = bar_area(shape, max(1, height // 48), at_bottom=True)
        self._effects = Effects(width, height, trail_s=GLINT_S)
        self._reach = max(2.5, min(width, height) / 10)
        self._rippled_at = -RIPPLE_GAP_S
        around = np.pad(plan, 1, mode="edge")
        beside = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
        edge = (np.array(beside) != plan).any(axis=0) & (plan != BACKGROUND)
        self._outline = (COLORS[plan] * np.where(edge, LINE, WASH)[..., None]).astype(np.uint8)

    def show(self, stroke: Stroke, now: float) -> bool:
        """Whether the stroke got a ripple, as well as its glint."""
        self._effects.trail.pixel(stroke.x, stroke.y, WHITE)
        if now - self._rippled_at < RIPPLE_GAP_S:
            return False
        self._rippled_at = now
        color = mix(PALETTE[Ink(stroke.ink)], WHITE, 0.3)
        self._effects.ripple(stroke.x + 0.5, stroke.y + 0.5, self._reach, color, seconds=0.45)
        return True

    def draw(self, canvas: Canvas, inks: Inks, now: float) -> None:
        canvas.pixels = self._picture(inks)
        self._effects.draw(canvas, now)

    def draw_rewind(self, canvas: Canvas, last: Inks, first: Inks, share: float) -> None:
        """The round's work fades away, to be painted again."""
        amount = ease(share, "smooth")
        blend = self._picture(last) * (1 - amount) + self._picture(first) * amount
        canvas.pixels = blend.astype(np.uint8)

    def draw_time_lapse(self, canvas: Canvas, inks: Inks, share: float) -> None:
        canvas.pixels = self._picture(inks)
        if share < 1:
            x, y, width, height = self._bar_area
            canvas.rect(x, y, width * share, height, WHITE)

    def _picture(self, inks: Inks) -> Inks:
        return np.where((inks == BARE)[..., None], self._outline, COLORS.take(inks, 0))
