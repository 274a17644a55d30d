"""Three calm moving pictures, each a function of the time, for a wall of any size."""

from collections.abc import Callable
from functools import lru_cache
from math import sin, tau
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from wallcade.kit.colors import Color
from wallcade_shared.frames import Frame

Background = Literal["aurora", "sunset", "lava"]
Field = NDArray[Any]  # a float for each pixel, or for each row or column

MAX_DRAWN_PX = 96 * 96  # a larger wall gets the picture enlarged, so that ticks stay short

AURORA_SKY = ((4, 0, 34), (0, 22, 52))
# Each curtain's hem, as a share of the way down; its colour at the hem; and high above it.
CURTAINS = ((0.46, (0, 110, 235), (120, 0, 170)), (0.72, (0, 255, 110), (60, 10, 170)))
SUNSET_SKY = ((44, 4, 96), (150, 16, 110), (245, 60, 56), (255, 140, 24))
SUN = (255, 226, 120)
SWELLS = ((0.60, (116, 30, 130)), (0.71, (52, 30, 140)), (0.81, (14, 36, 128)), (0.92, (2, 24, 80)))
LAVA = ((20, 0, 44), (40, 0, 72), (110, 0, 96), (240, 30, 50), (255, 120, 10), (255, 200, 60))
# Each drop's radius, and the seconds that it takes to sway, and to rise and sink.
DROPS = ((0.20, 47, 31), (0.15, 29, 43), (0.13, 37, 23), (0.11, 53, 37), (0.09, 23, 29))


def draw(background: Background, width: int, height: int, seconds: float) -> Frame:
    if (shrink := (width * height / MAX_DRAWN_PX) ** 0.5) > 1:
        small = draw(background, max(int(width / shrink), 1), int(height / shrink), seconds)
        return np.array(Image.fromarray(small).resize((width, height), Image.Resampling.BILINEAR))
    # The unit of x is the wall's height, so that a wide wall shows more of the same scene.
    x = ((np.arange(width, dtype=np.float32) + 0.5 - width / 2) / height)[np.newaxis]
    y = ((np.arange(height, dtype=np.float32) + 0.5) / height)[:, np.newaxis]
    return np.clip(_SCENES[background](x, y, seconds), 0, 255).astype(np.uint8)


def _aurora(x: Field, y: Field, seconds: float) -> Field:
    light = _blend(AURORA_SKY, y)
    for index, (hem, low, high) in enumerate(CURTAINS):
        along, time = x + 3.7 * index, seconds * (1 - 1.7 * index)
        fold = 0.11 * _wave(along / 1.3 + time / 19) + 0.05 * _wave(along / 0.53 - time / 13)
        above = hem + fold - y
        rays = 0.84 + 0.16 * _wave(along / 0.19 + 4 * fold + time / 11)
        swell = 0.72 + 0.28 * _wave(along / 1.7 - time / 17)
        glow = np.exp(np.minimum(above * 22, -above * 3.4 / rays**2)) * swell * (1.25 * rays)
        light = light + _blend((low, high), above * 2.6) * glow[..., np.newaxis]
    return light


def _sunset(x: Field, y: Field, seconds: float) -> Field:
    pixel = 1 / len(y)
    light = _blend(SUNSET_SKY, y / SWELLS[0][0])
    from_sun = np.hypot(x, y - 0.44 - 0.04 * sin(tau * seconds / 60))
    light = _cover(light, (255, 150, 40), 0.7 * np.exp(-from_sun * 5))
    light = _cover(light, SUN, (min(0.17, float(x.max()) * 0.6) - from_sun) / pixel + 0.5)
    for index, (level, color) in enumerate(SWELLS):
        length, time = 0.55 + 0.22 * index, seconds * (-1) ** index + 5 * index
        roll = _wave(x / length + time / 9) + 0.4 * _wave(x / length * 1.7 - time / 7)
        depth = y - level - (0.012 + 0.008 * index) * roll
        light = _cover(light, color, depth / pixel + 0.5)
        glint = np.exp(-np.abs(depth - pixel / 2) * 30) * np.exp(-((x * 5.5) ** 2) / (1 + index))
        light = _cover(light, (255, 130 - 36 * index, 60 + 30 * index), glint * 1.1)
    return light


def _lava(x: Field, y: Field, seconds: float) -> Field:
    reach = float(x.max()) + 0.5 / len(y)
    lamps = max(round(reach * 2), 1)  # side by side
    heat = np.zeros((len(y), x.size), np.float32)
    for lamp in range(lamps):
        middle, time = reach * ((2 * lamp + 1) / lamps - 1), seconds + 101 * lamp
        for index, (radius, sway_s, rise_s) in enumerate(DROPS):
            across = middle + 0.7 * reach / lamps * sin(tau * time / sway_s + 2.4 * index)
            down = 0.5 + 0.42 * sin(tau * time / rise_s + 1.3 * index)
            size = radius * min(2 * reach, 1) ** 0.5 * 1.15
            heat += np.exp(-(((x - across) / size) ** 2)) * np.exp(-(((y - down) / size) ** 2))
    return _blend(LAVA, 1.12 * (1 - np.exp(-1.7 * heat)) + 0.1 * y)


def _wave(turns: Field) -> Field:
    return np.asarray(np.sin(tau * turns))


def _blend(colors: tuple[Color, ...], share: Field) -> Field:
    """For each value from 0 to 1, the colour so far along these."""
    steps = (np.clip(share, 0, 1) * 255).astype(np.intp)
    return np.asarray(_gradient(colors).take(steps, axis=0))


@lru_cache
def _gradient(colors: tuple[Color, ...]) -> Field:
    at, stops = np.arange(256), np.linspace(0, 255, len(colors))
    channels = [np.interp(at, stops, channel) for channel in zip(*colors, strict=True)]
    return np.column_stack(channels).astype(np.float32)


def _cover(light: Field, color: Color, share: Field) -> Field:
    cover: Field = np.clip(share, 0, 1)[..., np.newaxis]
    return np.asarray(light + (np.array(color, np.float32) - light) * cover)


_SCENES: dict[Background, Callable[[Field, Field, float], Field]] = {
    "aurora": _aurora,
    "sunset": _sunset,
    "lava": _lava,
}
