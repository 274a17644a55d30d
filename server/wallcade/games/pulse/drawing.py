"""Draws Pulse: rings spread from the middle to the mark, and presses gather round it as a corona.

On a wall that is not square, the middle is a line along the longer side, so the mark has the shape
of a running track and fills the wall.

Each seat has its own place on the mark. A press shows there, as far out as the ring was when it
was made: blue and inside if it was early, amber and outside if it was late, and white on the beat.
"""

from collections.abc import Sequence
from math import cos, sin, sqrt, tau

import numpy as np
from numpy.typing import NDArray

from wallcade import Canvas, Effects, Player, dim, ease, mix
from wallcade.games.pulse.rules import LIVES, REACH_S, REST_S, VERSES, Judge, Result, Verdict

DEEP, HAZE, MARK = (14, 0, 40), (48, 4, 72), (128, 116, 176)
RINGS = (  # by verse
    *((0, 255, 160), (0, 220, 255), (120, 255, 60), (190, 110, 255)),
    *((255, 60, 255), (0, 255, 160), (255, 110, 230)),
)
EARLY, ON_TIME, LATE, FALLEN = (0, 90, 255), (215, 215, 215), (200, 120, 0), (210, 30, 30)
TINT_STEP_S, TINT_STEPS = 0.025, 4  # either side of the beat
TINTS = {
    step: mix(ON_TIME, LATE if step > 0 else EARLY, abs(step) / TINT_STEPS)
    for step in range(-TINT_STEPS, TINT_STEPS + 1)
}
MARK_RADIUS = 0.35  # of the wall's shorter side
SCATTER = 0.5  # of the mark's radius: how far from it a press at the limit of reach shows
MAX_BEADS, BEAD_ROOM_PX = 12, 6  # a few players each have a bead, if the mark has room
GOLDEN_SHARE = (3 - sqrt(5)) / 2  # of a lap, from seat to seat: it keeps any number well apart
CORONA_S = 0.7
TERRACES, SHADES = 5, 8  # of the ground and of a ring: flat steps compress far better than a glow
FADE = 0.2  # of the way to the mark, over which a ring comes and goes


class Painter:
    def __init__(self, judge: Judge, width: int, height: int) -> None:
        self._judge = judge
        side = min(width, height)
        self._x, self._y, self._radius = width / 2, height / 2, side * MARK_RADIUS
        self._is_tall = height > width
        self._straight = abs(width - height)  # the length of the line in the middle
        self._lap = tau * self._radius + 2 * self._straight
        self._unit = max(1.0, side / 32)
        self._beads = min(MAX_BEADS, self._lap // BEAD_ROOM_PX)
        self._speck = max(1, round(side / 42))
        self._effects = Effects(width, height, trail_s=CORONA_S)
        # Rings are shaded by each pixel's distance, so that any number cost one pass over the wall.
        ys, xs = np.ogrid[:height, :width]
        across = np.maximum(np.abs(xs + 0.5 - self._x) - (width - side) / 2, 0)
        down = np.maximum(np.abs(ys + 0.5 - self._y) - (height - side) / 2, 0)
        away = np.hypot(across, down)
        self._band = np.rint(away * 4).astype(np.intp)
        self._radii = np.arange(self._band.max() + 1) / 4
        self._ground = self._ground_colors().take(self._band, 0)

    def place(self, seat: int, error_s: float = 0) -> tuple[float, float]:
        """Where a seat's press shows. Seats go clockwise, from the middle of a longer side."""
        radius = self._radius * (1 + SCATTER * min(max(error_s / REACH_S * 1.6, -1), 0.8))
        # The second half of a lap is the first, turned round: a straight, and then a bend.
        half, gone = divmod((seat * GOLDEN_SHARE * self._lap + self._straight / 2), self._lap / 2)
        bend = max(gone - self._straight, 0) / self._radius
        along = min(gone, self._straight) - self._straight / 2 + radius * sin(bend)
        way = -1 if half % 2 else 1
        x, y = way * along, -way * radius * cos(bend)
        return (self._x - y, self._y + x) if self._is_tall else (self._x + x, self._y + y)

    @property
    def shows_each_player(self) -> bool:
        return len(self._judge.contestants) <= self._beads

    def show(self, verdict: Verdict, player: Player) -> None:
        if verdict.result is Result.MISSED:
            return
        x, y = self.place(verdict.seat, verdict.error_s)
        effects, reach, speck = self._effects, self._radius, self._speck
        tint = TINTS[min(max(round(verdict.error_s / TINT_STEP_S), -TINT_STEPS), TINT_STEPS)]
        if not self.shows_each_player:
            left, top = max(int(x) - speck // 2, 0), max(int(y) - speck // 2, 0)
            effects.trail.pixels[top : top + speck, left : left + speck] = tint
            return
        effects.trail.disc(x, y, self._unit, tint)
        if verdict.points:
            effects.sparks(x, y, reach * 0.55, player.color, count=round(reach * 0.6))
        elif verdict.result is Result.REVIVED:
            effects.ripple(x, y, reach * 0.7, player.color)

    def fall(self, player: Player) -> None:
        x, y = self.place(player.seat)
        reach = self._radius
        self._effects.sparks(x, y, reach * 0.5, FALLEN, seconds=0.9, fall=reach)

    def draw(self, canvas: Canvas, beaded: Sequence[Player], now: float) -> None:
        canvas.pixels = self._ground
        self._draw_count(canvas, now)
        self._draw_rings(canvas, now)
        self._effects.draw(canvas, now)
        for player in beaded:
            lives = self._judge.contestants[player.seat].lives
            size = self._unit * (0.6 + 0.6 * lives / LIVES)
            canvas.disc(*self.place(player.seat), size, dim(player.color, 1 if lives else 0.4))

    def _ground_colors(self) -> NDArray[np.uint8]:
        """The ground's colour at each distance from the middle: the mark, in a haze that fades."""
        colors = np.full((len(self._radii), 3), DEEP)
        for step in range(TERRACES):
            reach = self._radius * (1 + (TERRACES - step) ** 1.4 * 0.18)
            terrace = (self._radius < self._radii) & (self._radii <= reach)
            colors[terrace] = mix(DEEP, HAZE, (step + 1) / TERRACES)
        on_mark = (self._unit * 0.3 + 0.5 - np.abs(self._radii - self._radius)).clip(0, 1)
        return np.asarray(np.maximum(colors, np.sqrt(on_mark)[:, None] * MARK), np.uint8)

    def _draw_rings(self, canvas: Canvas, now: float) -> None:
        judge, light = self._judge, np.zeros((len(self._radii), 3))
        for beat in judge.beats[judge.upcoming(now - 0.5) : judge.upcoming(now + 2)]:
            verse = VERSES[beat.verse]
            gone = 1 + (now - beat.at) / verse.travel_s  # 1 at the mark
            strength = min(gone / FADE, 1, 1 + (verse.seen - gone) / FADE)
            if strength > 0:
                behind = (gone * self._radius - self._radii) / self._unit
                edge = np.sqrt(np.maximum(1 - np.abs(behind), 0))
                wake = np.where(behind > 0, 0.34 - behind * 0.07, 0)
                shade = np.maximum(edge, wake) * strength * (0.55 + 0.45 * min(gone, 1))
                shade = np.rint(shade * SHADES) / SHADES
                np.maximum(light, shade[:, None] * RINGS[beat.verse], out=light)
        rings = light.astype(np.uint8).take(self._band, 0)
        np.maximum(canvas.pixels, rings, out=canvas.pixels)

    def _draw_count(self, canvas: Canvas, now: float) -> None:
        """Between verses, how many are still in."""
        judge = self._judge
        number = judge.upcoming(now)
        if number == 0 or number == len(judge.beats):
            return
        last, beat = judge.beats[number - 1 : number + 1]
        if last.verse != beat.verse:
            shown = min(
                now - last.at - 0.3, REST_S - VERSES[beat.verse].travel_s + 0.3 - (now - last.at)
            )
            if shown > 0:
                color = mix(DEEP, RINGS[beat.verse], ease(shown / 0.3))
                width, height = max(self._radius * 1.5, 15), max(self._radius * 0.9, 5)
                left, top = self._x - width / 2, self._y - height / 2
                canvas.paragraph(len(judge.standing), left + 0.5, top + 0.5, width, height, color)
