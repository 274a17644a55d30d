"""What a game draws on.

The origin is the top left, and pixel (x, y) is the square from there to (x + 1, y + 1). Whatever
falls off the edge is clipped. A shape that covers part of a pixel lights it in part, by the square
root of the share: after an LED's gamma that keeps a moving shape's light steady.
"""

from functools import lru_cache
from math import ceil, floor, hypot, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wallcade.kit import font
from wallcade.kit.colors import WHITE, Color
from wallcade.kit.drawing import lettering
from wallcade.kit.drawing.lettering import ALIGNMENTS, Align
from wallcade.kit.drawing.sprite import Sprite
from wallcade_shared.frames import Frame

SCROLL_SPEED_PX_S = 14  # at scale 1
SMALL_GLOW_PX = 16  # up to this radius, glows are kept to be used again
SMALL_DISC_PX2 = 50  # up to this area, a loop is quicker than numpy
GLOW_STEPS = 8  # a few flat bands compress far better than a smooth slope
MAX_POSES = 64  # the most tinted or turned copies that are cached for each sprite

Window = tuple[slice, slice]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        # Two views of one memory: bytes are quick for single pixels, and numpy for areas.
        self._bytes = bytearray(width * height * 3)
        self._pixels = np.ndarray((height, width, 3), np.uint8, self._bytes)

    @property
    def pixels(self) -> Frame:
        """The picture as a numpy array [y, x, channel], to read or to write into."""
        return self._pixels

    @pixels.setter
    def pixels(self, picture: Frame) -> None:
        self._pixels[:] = picture

    def fill(self, color: Color) -> None:
        self._pixels[:] = clamp(color)

    def pixel(self, x: float, y: float, color: Color) -> None:
        """Light the pixel that holds the point (x, y)."""
        if 0 <= x < self.width and 0 <= y < self.height:
            at = (int(y) * self.width + int(x)) * 3
            memory = self._bytes
            try:
                memory[at], memory[at + 1], memory[at + 2] = color
            except (TypeError, ValueError):
                memory[at : at + 3] = clamp(color)

    def line(self, x1: float, y1: float, x2: float, y2: float, color: Color) -> None:
        """A crisp line, one pixel wide, between the pixels that hold its two ends."""
        x, y = floor(x1), floor(y1)
        dx, dy = floor(x2) - x, floor(y2) - y
        steps = max(abs(dx), abs(dy), 1)
        start, way, limit = (x, dx, self.width) if abs(dx) >= abs(dy) else (y, dy, self.height)
        first = -start if way >= 0 else start - limit + 1  # the step that enters the canvas
        for step in range(max(first, 0), min(first + limit, steps + 1)):
            self.pixel(x + 0.5 + dx * step / steps, y + 0.5 + dy * step / steps, color)

    def rect(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        """A filled rectangle from its top left corner, at any fraction of a pixel."""
        left, right = max(x, 0), min(x + width, self.width)
        top, bottom = max(y, 0), min(y + height, self.height)
        if left >= right or top >= bottom:
            return
        color = clamp(color)
        inner = range(ceil(left), floor(right))
        edges = {floor(left), ceil(right) - 1}.difference(inner[:1], inner[-1:])
        solid = bytes(color) * len(inner)
        for row in range(floor(top), ceil(bottom)):
            tall = min(bottom, row + 1) - max(top, row)
            if tall == 1:
                at = (row * self.width + inner.start) * 3
                self._bytes[at : at + len(solid)] = solid
            for column in edges if tall == 1 else (*edges, *inner):
                self._blend(column, row, color, tall * (min(right, column + 1) - max(left, column)))

    def outline(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        """The outermost pixel of what `rect` would fill."""
        across, down = min(width, 1), min(height, 1)
        self.rect(x, y, width, down, color)
        self.rect(x, max(y + height - 1, y + down), width, min(height - down, 1), color)
        self.rect(x, y + 1, across, height - 2, color)
        self.rect(max(x + width - 1, x + across), y + 1, min(width - across, 1), height - 2, color)

    def gradient(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        start: Color,
        end: Color,
        *,
        across: bool = False,
    ) -> None:
        """A rectangle that goes from one colour at its top, or its left, to another."""
        here, (rows, columns) = self._overlap(x, y, floor(width), floor(height))
        part, length = (columns, width) if across else (rows, height)
        amount = np.arange(part.start, part.stop)[:, None] / max(floor(length) - 1, 1)
        shades = np.rint(clamp(start) * (1 - amount) + clamp(end) * amount).astype(np.uint8)
        self._pixels[here] = shades if across else shades[:, None]

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        """A filled circle round its centre. At (3.5, 4.5), radius 0.5 is just pixel (3, 4)."""
        color = clamp(color)
        reach = max(radius, 0.5) + 0.5
        strength = min(max(radius, 0) * 2, 1) ** 2
        columns = range(max(floor(x - reach + 0.5), 0), min(ceil(x + reach - 0.5), self.width))
        rows = range(max(floor(y - reach + 0.5), 0), min(ceil(y + reach - 0.5), self.height))
        if len(rows) * len(columns) > SMALL_DISC_PX2:
            away = np.hypot(np.add(columns, 0.5) - x, np.add(rows, 0.5)[:, None] - y)
            alpha = np.sqrt((reach - away).clip(0, 1) * strength)[..., None]
            pixels = self._pixels[rows.start : rows.stop, columns.start : columns.stop]
            pixels[:] = pixels + np.rint(np.subtract(color, pixels, dtype=float) * alpha)
            return
        for row in rows:
            for column in columns:
                share = reach - hypot(column + 0.5 - x, row + 0.5 - y)
                if share > 0:
                    self._blend(column, row, color, min(share, 1) * strength)

    def ring(self, x: float, y: float, radius: float, color: Color, *, width: float = 1) -> None:
        """A circle of light, which never darkens what is under it."""
        reach = width / 2 + 0.5
        pixels, x, y = self._around(x, y, radius + reach)
        away = _distances(x, y, *pixels.shape[:2])
        share = np.minimum(np.maximum(reach - np.abs(away - radius), 0), 1)
        np.maximum(pixels, _shades(np.sqrt(share), color), out=pixels)

    def glow(self, x: float, y: float, radius: float, color: Color) -> None:
        """Add light to what is there: all of `color` at the centre, and none at `radius`."""
        if radius > 0:
            pixels, x, y = self._around(round(x * 8) / 8, round(y * 8) / 8, radius)
            make = _small_glow if radius <= SMALL_GLOW_PX else _glow
            rows, columns, _ = pixels.shape
            pixels += np.minimum(make(x, y, rows, columns, radius, clamp(color)), ~pixels)

    def sprite(
        self,
        sprite: Sprite,
        x: float,
        y: float,
        color: Color = WHITE,
        *,
        scale: int = 1,
        flip: bool = False,
        turns: int = 0,
    ) -> None:
        """Draw a sprite tinted by `color`, with the top left corner of the result at (x, y).

        `flip` swaps its left and right, and then it makes `turns` quarter turns clockwise.
        """
        if turns % 1:
            raise ValueError(f"`turns` must be a whole number of quarter turns, not {turns!r}.")
        scale = _whole(scale)
        tinted, alpha = _pose(sprite, clamp(color), bool(flip), int(turns) % 4)
        here, there = self._overlap(x, y, tinted.shape[1] * scale, tinted.shape[0] * scale)
        if scale == 1:
            tinted, alpha = tinted[there], alpha[there]
        else:
            ys, xs = (np.arange(part.start, part.stop) // scale for part in there)
            tinted, alpha = (each.take(ys, 0, mode="clip") for each in (tinted, alpha))
            tinted, alpha = (each.take(xs, 1, mode="clip") for each in (tinted, alpha))
        if alpha.dtype == np.bool_:
            np.copyto(self._pixels[here], tinted, where=alpha)
        else:
            self._pixels[here] = np.rint(tinted * alpha + self._pixels[here] * (1 - alpha))

    def fit(self, small: "Canvas") -> None:
        """Show another canvas in the middle of this one, as many whole times larger as fits.

        One that is too large is shrunk.
        """
        scale = min(self.width / small.width, self.height / small.height)
        scale = floor(scale) or scale
        ys, xs = (
            ((np.arange(max(round(side * scale), 1)) + 0.5) / scale).astype(np.intp)
            for side in (small.height, small.width)
        )
        top, left = (self.height - len(ys)) // 2, (self.width - len(xs)) // 2
        picture = small.pixels.take(xs, 1, mode="clip").take(ys, 0, mode="clip")
        self._pixels[top : top + len(ys), left : left + len(xs)] = picture

    def text(
        self,
        text: object,
        x: float,
        y: float,
        color: Color = WHITE,
        *,
        align: Align = "left",
        scale: int = 1,
        large: bool = False,
    ) -> None:
        """Write in capitals five pixels high, or seven if large, times `scale`. `y` is the top."""
        mask = lettering.render(str(text), _whole(scale), large)
        self._stamp(mask, x - mask.shape[1] * ALIGNMENTS[align], y, color)

    def text_width(self, text: object, *, scale: int = 1, large: bool = False) -> int:
        return int(lettering.render(str(text), _whole(scale), large).shape[1])

    def paragraph(
        self,
        text: object,
        x: float,
        y: float,
        width: float,
        height: float,
        color: Color = WHITE,
        *,
        align: Align = "center",
        seconds: float = 0,
    ) -> None:
        """Text that wraps, as large as fits its box.

        If none would, it turns pages with `seconds`, or in a box too small for that, it scrolls.
        """
        width, height = floor(width), floor(height)
        mask = lettering.fitted(str(text), width, height, align)
        if mask is None:
            mask = lettering.page_at(str(text), width, height, align, seconds)
        if mask is None:
            band = Canvas(max(width, 1), font.HEIGHT)
            band.scroll(text, seconds, 0)
            mask = band.pixels[: max(height, 0), : max(width, 0), 0] > 0
        x += (width - mask.shape[1]) * ALIGNMENTS[align]
        self._stamp(mask, x, y + (height - mask.shape[0]) // 2, color)

    def scroll(
        self, text: object, seconds: float, y: float, color: Color = WHITE, *, scale: int = 1
    ) -> None:
        """Text as it is `seconds` into scrolling round and round. Text that fits stands centred."""
        mask = font.render(str(text), _whole(scale))
        width = mask.shape[1]
        if width <= self.width:
            self._stamp(mask, (self.width - width) / 2, y, color)
            return
        lap = width + self.width // 2
        x = self.width // 2 - floor(seconds * SCROLL_SPEED_PX_S * scale) % lap
        self._stamp(mask, x, y, color)
        self._stamp(mask, x + lap, y, color)

    def _stamp(self, mask: NDArray[np.bool_], x: float, y: float, color: Color) -> None:
        here, there = self._overlap(x, y, mask.shape[1], mask.shape[0])
        self._pixels[here][mask[there]] = clamp(color)

    def _overlap(self, x: float, y: float, width: int, height: int) -> tuple[Window, Window]:
        """The visible part of a picture placed at (x, y): on the canvas, and in the picture."""
        x, y = floor(x), floor(y)
        left, top = max(x, 0), max(y, 0)
        right = max(min(x + width, self.width), left)
        bottom = max(min(y + height, self.height), top)
        return np.s_[top:bottom, left:right], np.s_[top - y : bottom - y, left - x : right - x]

    def _around(self, x: float, y: float, reach: float) -> tuple[Frame, float, float]:
        """The pixels within reach of a point, and where the point is among them."""
        left, top = max(floor(x - reach), 0), max(floor(y - reach), 0)
        pixels = self._pixels[top : max(ceil(y + reach), 0), left : max(ceil(x + reach), 0)]
        return pixels, x - left, y - top

    def _blend(self, x: int, y: int, color: Color, share: float) -> None:
        at = (y * self.width + x) * 3
        memory = self._bytes
        alpha = sqrt(share)
        memory[at] += round((color[0] - memory[at]) * alpha)
        memory[at + 1] += round((color[1] - memory[at + 1]) * alpha)
        memory[at + 2] += round((color[2] - memory[at + 2]) * alpha)


@lru_cache(maxsize=32)
def _distances(x: float, y: float, rows: int, columns: int) -> NDArray[np.float32]:
    across = np.arange(columns, dtype=np.float32) + np.float32(0.5 - x)
    down = np.arange(rows, dtype=np.float32) + np.float32(0.5 - y)
    return np.asarray(np.sqrt(across * across + (down * down)[:, None]))


def _glow(x: float, y: float, rows: int, columns: int, radius: float, color: Color) -> Frame:
    brightness = np.maximum(1 - _distances(x, y, rows, columns) / radius, 0)
    return _shades(np.rint(brightness * GLOW_STEPS) / GLOW_STEPS, color)


_small_glow = lru_cache(maxsize=2048)(_glow)


def _shades(brightness: NDArray[np.floating[Any]], color: Color) -> Frame:
    """`color` at each brightness, from 0 to 1. A table is quicker than multiplying by three."""
    return _ramp(clamp(color)).take((brightness * 255).astype(np.uint8), 0)


@lru_cache(maxsize=512)
def _ramp(color: Color) -> NDArray[np.uint8]:
    return (np.arange(256)[:, None] * color // 255).astype(np.uint8)


def _pose(
    sprite: Sprite, color: Color, flip: bool, turns: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """A sprite's colours and its alpha, which is a mask if no pixel is partly clear."""
    key = color, flip, turns
    if key not in sprite._poses:
        if len(sprite._poses) >= MAX_POSES:
            sprite._poses.clear()
        art = np.rot90(sprite._rgba[:, ::-1] if flip else sprite._rgba, -turns)
        rgb, alpha = art[..., :3], art[..., 3:]
        if ((alpha > 0) & (alpha < 255)).any():
            sprite._poses[key] = rgb / 255 * color, alpha / 255
        else:
            tinted = rgb if color == WHITE else np.rint(rgb / 255 * color)
            sprite._poses[key] = tinted.astype(np.uint8), alpha.repeat(3, axis=2) > 0
    return sprite._poses[key]


def _whole(scale: float) -> int:
    if scale < 1 or scale % 1:
        raise ValueError(
            f"`scale` must be a whole number, 1 or more, not {scale!r}. Try max(1, a // b)."
        )
    return int(scale)


def clamp(color: Color) -> Color:
    """Return a colour as whole numbers from 0 to 255, whatever arithmetic has made of it."""
    try:
        red, green, blue = color
        return (
            0 if red < 0 else 255 if red > 255 else int(red),
            0 if green < 0 else 255 if green > 255 else int(green),
            0 if blue < 0 else 255 if blue > 255 else int(blue),
        )
    except (TypeError, ValueError):
        raise TypeError(f"A colour must be (r, g, b), each from 0 to 255, not {color!r}.") from None
