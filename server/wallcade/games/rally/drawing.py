"""Draws Rally: the Moon's night at one end, the Sun's dawn at the other.

Bats lie along the top and the bottom, so that they go the way a dial does. On a wide wall the
picture is drawn in the same way, and then laid on its side.
"""

from random import Random

import numpy as np

from wallcade import Canvas, Color, Effects, Sprite, dim, mix, pulse
from wallcade.games.rally.rules import BAT, Arrival, Court

TEAM_COLORS = (0, 200, 255), (255, 140, 0)  # the Moon's and the Sun's
NIGHT, DUSK, DAWN = (0, 14, 66), (34, 0, 46), (70, 14, 10)
STAR, NET, CRESCENT, SUNRISE = (44, 52, 104), (72, 30, 92), (24, 52, 112), (116, 48, 0)
WHITE = (255, 255, 255)
BATS = [mix(color, WHITE, 0.3) for color in TEAM_COLORS]  # paler than the dials behind them
WIDE = 1.4  # a wall that is this many times as wide as it is high has its bats at the ends
PIXELS_PER_STAR = 110
STRUCK_S = 0.35
FLAME_ROWS = 5  # the fewest rows behind a bat in which dials can rise as flames


class Painter:
    def __init__(self, width: int, height: int) -> None:
        self.sideways = width >= height * WIDE
        self.columns, self._rows = (height, width) if self.sideways else (width, height)
        self._unit = max(1, round(min(width, height) / 21))  # a bat's thickness
        self._spark = max(1, self.columns // 32)  # a dial's width
        self._dial_rows = max(2 + (self._rows >= 18), self._rows // 9)  # the rows behind a bat
        # With no room to rise as flames, a row of dials would look like a second bat. So they are
        # kept apart, as dots.
        is_dotted = self._dial_rows < FLAME_ROWS
        self._pitch = self._spark * (2 if is_dotted else 1)
        self.places = self.columns // self._pitch  # for a dial to show in
        self._small = min(width, height) < 24  # scenery and digits would be taken for pieces
        self._radius = max(0.8, min(width, height) / 30)
        self._canvas = Canvas(self.columns, self._rows)
        self._effects = Effects(self.columns, self._rows, trail_s=0.22)
        self._sky = self._paint_sky()
        self._ground = Canvas(self.columns, self._rows)
        self._goals: tuple[int, ...] = ()  # as the ground shows them
        self._struck_at = [-STRUCK_S, -STRUCK_S]
        self._margin = (self.columns - (self.places - 1) * self._pitch - self._spark) // 2
        place_of, within = np.divmod(np.arange(self.columns) - self._margin, self._pitch)
        self._place_of = place_of.clip(0, self.places - 1)  # for each column
        self._shows_dials = (within < self._spark) & (place_of == self._place_of)
        self._flames = [_flames(color, self._dial_rows - 1, self._spark) for color in TEAM_COLORS]
        self.sparks = [[self._spark_at(side, n) for n in range(self.places)] for side in (0, 1)]

    def _spark_at(self, side: int, place: int) -> tuple[float, float]:
        """Where on the wall a dial shows."""
        row, column = side * (self._rows - 1), self._margin + place * self._pitch + self._spark / 2
        return (row, column) if self.sideways else (column, row)

    def show(self, arrival: Arrival, now: float) -> None:
        x, y = self._place(arrival.x, arrival.side)
        effects, reach = self._effects, self.columns
        if arrival.returned:
            self._struck_at[arrival.side] = now
            if not self._small:  # or else the sparks would hide the bat and the ball
                effects.sparks(x, y, reach * 0.35, TEAM_COLORS[arrival.side], count=8 + reach // 3)
            effects.flash(x, y, reach * 0.25, dim(TEAM_COLORS[arrival.side], 0.45))
        else:
            color = TEAM_COLORS[1 - arrival.side]
            effects.ripple(x, y, self._rows, color, seconds=1.3)
            effects.sparks(x, y, reach * 0.6, WHITE, count=8 + reach // 2, seconds=0.8)
            effects.shake(self._unit)

    def draw(self, wall: Canvas, court: Court, goals: tuple[int, ...], now: float) -> None:
        canvas = self._canvas
        if goals != self._goals:
            self._paint_ground(goals)
        canvas.pixels = self._ground.pixels
        x, y = self._place(court.x, court.y)
        if court.pause_s > 0:
            self._draw_serve(court, now)
        else:
            self._effects.trail.disc(x, y, self._radius * 0.75, TEAM_COLORS[1 - court.receiver])
        self._effects.draw(canvas, now)
        for side, bat in enumerate(court.bats):
            self._draw_dials(side, bat.crowding)
            color = mix(WHITE, BATS[side], (now - self._struck_at[side]) / STRUCK_S)
            top = self._rows - self._dial_rows - self._unit if side else self._dial_rows
            canvas.rect(
                (bat.x - BAT / 2) * self.columns, top, BAT * self.columns, self._unit, color
            )
        canvas.disc(x, y, self._radius, WHITE)
        wall.pixels = canvas.pixels.swapaxes(0, 1) if self.sideways else canvas.pixels

    def _place(self, x: float, y: float) -> tuple[float, float]:
        end = self._dial_rows + self._unit + self._radius * 0.6
        return 0.5 + x * (self.columns - 1), end + y * (self._rows - 2 * end)

    def _draw_serve(self, court: Court, now: float) -> None:
        """Dots show which way the ball will go."""
        color = dim(WHITE, 0.4 + 0.3 * pulse(now, 1.0))
        for along in (0.16, 0.26):
            seconds = along / abs(court.vy)
            x, y = self._place(court.x + court.vx * seconds, court.y + court.vy * seconds)
            self._canvas.disc(x, y, self._radius / 2 + 0.1, color)

    def _draw_dials(self, side: int, crowding: list[int]) -> None:
        """Each dial is a spark at the wall's edge. Where many agree, they rise as a flame."""
        counts, flames = np.array(crowding), self._flames[side]
        heat = np.sqrt(counts / max(counts.max(), 5)) * (len(flames) - 1)
        rows = self._canvas.pixels[::-1] if side else self._canvas.pixels
        levels = np.ceil(heat).astype(np.intp)[self._place_of] * self._shows_dials
        stand = rows[: self._dial_rows - 1]
        np.maximum(stand, flames[levels].swapaxes(0, 1), out=stand)

    def _paint_sky(self) -> Canvas:
        width, height, half = self.columns, self._rows, self._rows // 2
        sky, scatter = Canvas(width, height), Random(0)
        sky.gradient(0, 0, width, half, NIGHT, DUSK)
        sky.gradient(0, half, width, height - half, DUSK, DAWN)
        if not self._small:
            for _ in range(width * half // PIXELS_PER_STAR):
                sky.pixel(
                    scatter.randrange(width), scatter.uniform(self._dial_rows, half - 2), STAR
                )
            radius = min(width, height) / 9
            x, y = width * 0.76, height * 0.33
            moon = Canvas(width, height)
            moon.disc(x, y, radius, CRESCENT)
            moon.disc(x - radius * 0.6, y - radius * 0.3, radius, (0, 0, 0))
            np.maximum(sky.pixels, moon.pixels, out=sky.pixels)
            for way in np.exp(1j * np.pi * np.arange(8) / 4) * radius:  # rays, unlike the ball
                near, far = complex(x, height - y) + way * np.array([1.05, 1.35])
                sky.line(near.real, near.imag, far.real, far.imag, SUNRISE)
            sky.disc(x, height - y, radius * 0.7, SUNRISE)
        for x in range(0, width, 3 * self._unit):
            sky.rect(x + self._unit // 2, half, 2 * self._unit, self._spark, NET)
        for top in (0, height - self._dial_rows):
            sky.pixels[top : top + self._dial_rows] //= 2
        return sky

    def _paint_ground(self, goals: tuple[int, ...]) -> None:
        """The sky, with each team's goals in its own half."""
        self._goals = goals
        self._ground.pixels = self._sky.pixels
        scale = max(1, min(self.columns, self._rows) // 30)
        for count, color, way in zip(goals, TEAM_COLORS, (-1, 1), strict=True):
            if self._small:
                for goal in range(count):
                    self._ground.pixel(2 * goal, self._rows // 2 + way, dim(color, 0.6))
            else:
                digit = Canvas(3, 5)
                digit.text(count, 0, 0, dim(color, 0.45))
                self._stand_upright(digit, self._rows * (0.5 + 0.17 * way), scale)

    def _stand_upright(self, art: Canvas, y: float, scale: int) -> None:
        """Put it on the ground, so that it reads once the picture is on the wall."""
        sprite = Sprite.from_array(art.pixels.swapaxes(0, 1) if self.sideways else art.pixels)
        left, top = self.columns * 0.2 - sprite.width * scale / 2, y - sprite.height * scale / 2
        self._ground.sprite(sprite, left, top, scale=scale)


def _flames(color: Color, rows: int, least: int, levels: int = 24) -> np.ndarray:
    """A column of pixels for each level of heat, from the wall's edge inwards."""
    flames = Canvas(rows, levels + 1)
    for level in range(1, levels + 1):
        heat = level / levels
        root = dim(color, min(0.65 + heat * 0.4, 1))
        length = max(least, round(heat * heat * rows))
        flames.gradient(0, level, length, 1, root, dim(color, 0.55), across=True)
    return flames.pixels
