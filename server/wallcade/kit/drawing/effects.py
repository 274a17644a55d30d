"""Visual effects: sparks, ripples, flashes, screen shake and trails."""

from functools import lru_cache
from math import exp, inf, tau
from random import Random
from typing import NamedTuple

import numpy as np

from wallcade.kit.colors import Color, dim
from wallcade.kit.drawing.canvas import Canvas, clamp
from wallcade.kit.drawing.easing import ease

MAX_SPARKS = 600  # beyond this the oldest are dropped, so that a crowd cannot delay a tick
MAX_LIGHTS = 24
SPARK_WALL_PX = 48  # a spark is 1 pixel wide for every this many of the wall's shorter side
SHAKE_STEP_S = 0.07
SHAKE_REST_S = 1.5  # shakes any closer together would count as flashing


class Light(NamedTuple):
    x: float
    y: float
    radius: float
    color: Color
    began: float
    seconds: float
    hollow: bool


class Effects:
    """Make one in `setup`, start effects from `update`, and call `draw` at every tick.

    It has random numbers of its own, so effects repeat in a replay and never change the play.
    """

    def __init__(self, width: int, height: int, *, trail_s: float = 0.12, seed: int = 0) -> None:
        self.trail = Canvas(width, height)  # what is drawn here fades to a third in `trail_s`
        self._trail_s = trail_s
        self._random = Random(seed)
        self._now = 0.0
        self._spark_px = max(1, min(width, height) // SPARK_WALL_PX)
        # Each spark is a column: x, y, distance in x and y, fall, start time, lifetime, and RGB.
        self._sparks = np.zeros((10, 0))
        self._lights: list[Light] = []
        self._shaken_at = -inf
        self._jolts: list[tuple[int, int]] = []

    def sparks(
        self,
        x: float,
        y: float,
        radius: float,
        color: Color,
        *,
        count: int = 10,
        seconds: float = 0.5,
        fall: float = 0,
    ) -> None:
        """Particles that fly out as far as `radius` and fade, while they drop by `fall` pixels."""
        uniform, rgb = self._random.uniform, clamp(color)
        sparks = []
        for index in range(min(count, MAX_SPARKS) if seconds > 0 else 0):
            way = radius * uniform(0.4, 1) * np.exp(1j * tau * (index + uniform(0, 1)) / count)
            life = seconds * uniform(0.6, 1)
            sparks.append((x, y, way.real, way.imag, fall, self._now, life, *rgb))
        new = np.array(sparks).reshape(-1, len(self._sparks)).T
        self._sparks = np.hstack([self._sparks, new])[:, -MAX_SPARKS:]

    def ripple(
        self, x: float, y: float, radius: float, color: Color, *, seconds: float = 0.5
    ) -> None:
        """A ring that spreads to `radius` as it fades."""
        self._light(Light(x, y, radius, clamp(color), self._now, seconds, hollow=True))

    def flash(
        self, x: float, y: float, radius: float, color: Color, *, seconds: float = 0.3
    ) -> None:
        """A glow that fades."""
        self._light(Light(x, y, radius, clamp(color), self._now, seconds, hollow=False))

    def shake(self, pixels: float = 1) -> None:
        """Jolt the picture one way and then the other, unless it has only just been shaken."""
        if self._now - self._shaken_at >= SHAKE_REST_S:
            self._shaken_at = self._now
            dx, dy = (round(pixels) * self._random.choice((-1, 1)) for _ in "xy")
            self._jolts = [(dx, dy), (-dx, 0)]

    def draw(self, canvas: Canvas, seconds: float) -> None:
        """Light the canvas with the effects at this time, and shake all that is on it so far."""
        elapsed, self._now = seconds - self._now, seconds
        trail = self.trail.pixels
        np.maximum(canvas.pixels, trail, out=canvas.pixels)
        if elapsed > 0:
            faded = trail.tobytes().translate(_fading(round(elapsed, 6), self._trail_s))
            trail[:] = np.frombuffer(faded, np.uint8).reshape(trail.shape)
        if self._lights:
            self._draw_lights(canvas)
        if self._sparks.size:
            self._draw_sparks(canvas)
        if 0 <= (step := (seconds - self._shaken_at) / SHAKE_STEP_S) < len(self._jolts):
            _shift(canvas, *self._jolts[int(step)])

    def _light(self, light: Light) -> None:
        self._lights = [*self._lights[1 - MAX_LIGHTS :], light]

    def _draw_lights(self, canvas: Canvas) -> None:
        self._lights = [each for each in self._lights if self._now - each.began < each.seconds]
        for x, y, radius, color, began, seconds, hollow in self._lights:
            age = (self._now - began) / seconds
            if hollow:
                spread = radius * ease(age)
                canvas.ring(x, y, spread, dim(color, 1 - age), width=max(1, spread / 8))
            else:
                canvas.glow(x, y, radius, dim(color, 1 - age))

    def _draw_sparks(self, canvas: Canvas) -> None:
        age = np.maximum(self._now - self._sparks[5], 0) / self._sparks[6]
        if age.max() >= 1:
            self._sparks, age = self._sparks[:, age < 1], age[age < 1]
        sparks, px = self._sparks, self._spark_px
        late = age * age
        at = sparks[:2] + sparks[2:4] * (2 * age - late) - (px - 1) / 2
        at[1] += sparks[4] * late
        x, y = at
        seen = (x >= 0) & (y >= 0) & (x < canvas.width - px + 1) & (y < canvas.height - px + 1)
        columns, rows = at[:, seen].astype(np.intp)
        colors = (sparks[7:] * (1 - 0.8 * late))[:, seen].T.astype(np.uint8)
        pixels = canvas.pixels
        for down in range(px):
            for across in range(px):
                where = rows + down, columns + across
                pixels[where] = np.maximum(pixels[where], colors)


@lru_cache(maxsize=16)
def _fading(elapsed_s: float, trail_s: float) -> bytes:
    """What each level of a trail has become after some time."""
    left = exp(-elapsed_s / trail_s) if trail_s > 0 else 0
    return bytes(int(level * left) for level in range(256))


def _shift(canvas: Canvas, dx: int, dy: int) -> None:
    """The edge that is uncovered repeats, so that no dark line blinks there."""
    rows = (np.arange(canvas.height) - dy).clip(0, canvas.height - 1)
    columns = (np.arange(canvas.width) - dx).clip(0, canvas.width - 1)
    canvas.pixels = canvas.pixels.take(rows, 0).take(columns, 1)
