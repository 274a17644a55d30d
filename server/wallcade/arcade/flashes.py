"""The flash limiter: holds back whatever would make the wall flash more than 3 times a second.

A flash is two opposite swings of luminance or of red, as WCAG defines them. Swings are counted in
what is *shown*, at two scales, and each pixel or region may make six in a little over a second.

- Pixels. A pixel that has made six swings is "spent". Normal play always has a few spent pixels,
  where shots cross or a ball rattles, and those are allowed. If more than SPECK_SHARE of the LEDs
  would swing once too often together, or more than LITTER_SHARE are spent, each such pixel keeps
  its colour until it may swing again. A line of scrolling text is movement, and is not counted.
- Regions: the mean colour of the whole wall and of overlapping quarters, which can flash though no
  pixel does. A frame that would swing a spent region is replaced by the one before.

Cells that have no LED count for nothing, so a thin ring is judged by its own LEDs and not by the
grid that it lies on.

Keeping a colour makes no swing, so holding back can never itself break the rule.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade.kit import font
from wallcade.kit.drawing.canvas import SCROLL_SPEED_PX_S
from wallcade_shared import masks
from wallcade_shared.frames import Frame

SWINGS = 6  # three flashes
WINDOW_S = 1.15  # a second, and a margin for displays that get their frames unevenly

# What makes a swing, as a share of full light.
LUMINANCE_STEP = 0.09  # WCAG's 0.1, less the gap between the sRGB curve and an LED's gamma
RED_STEP = 0.06  # of R - G - B: WCAG 2.0's 20 in 320
DIMMEST_RED = 0.005  # a turn to or from saturated red counts down to this: WCAG 2.2

SPECK_SHARE = 0.04  # of the wall's LEDs
SPECK_MIN_PX = 12
LITTER_SHARE = 0.25  # of the wall's LEDs
# The shortest side of a region; in a smaller one, the letters of a caption swing the mean as they
# pass.
REGION_MIN_PX = 16
TEXT_SHARE = 1 / 3  # of the wall's height: the tallest line of text
TEXT_MIN_WIDTH_PX = 8  # on a narrower wall, random changes can look like scrolling
TEXT_MISFIT = 1 / 3  # the share of a row's changes that its scrolling may leave unexplained

Levels = NDArray[np.float64]  # [place, signal], in steps: a swing is a move of more than 1
Places = NDArray[np.intp]

_SRGB = np.arange(256) / 255
_LIGHT = np.where(_SRGB <= 0.04045, _SRGB / 12.92, ((_SRGB + 0.055) / 1.055) ** 2.4)
_SIGNALS = np.column_stack(
    [
        np.array([0.2126, 0.7152, 0.0722]) / LUMINANCE_STEP,
        np.array([1, -1, -1]) / RED_STEP,
        np.array([1, -2, -2]) / DIMMEST_RED,
    ]
)
_SATURATED = 1.5  # the third signal says only whether a pixel is red, so it stops after one step


class _Move(NamedTuple):
    """The change that new levels would make to a counter, before it is applied."""

    numbers: Places  # [place, signal], each of them place * signals + signal
    floors: Levels
    swings: Places  # the numbers that swing, in order


class _Counter:
    """The recent swings of each signal at each of many places, which all start black.

    A level drags a band one step wide along with it. A swing is that band changing direction, so a
    slow fade counts once, like a cut, and ripples smaller than a step do not count at all.
    """

    def __init__(self, places: int, signals: int) -> None:
        self.signals = signals
        self._floors = np.zeros((places, signals))
        self._headings = np.full((places, signals), -1.0)
        self._numbers = np.arange(places * signals).reshape(places, signals)
        # For each signal, a ring buffer of the ticks at which its last swings expire, and the index
        # of the oldest entry.
        self._expiries = np.zeros((SWINGS, places * signals), np.int64)
        self._oldest = self._numbers.flatten()

    def consider(self, places: Places, levels: Levels) -> _Move:
        numbers, before = self._numbers.take(places, 0), self._floors.take(places, 0)
        floors = np.minimum(np.maximum(before, levels - 1.0), levels)
        turns = (floors - before) * self._headings.take(places, 0) < 0.0
        return _Move(numbers, floors, numbers[turns])

    def excess(self, swings: Places, tick: int) -> Places:
        """Return the places at which one of these swings would exceed the limit."""
        if not swings.size:
            return swings
        return swings[self._expiries.take(self._oldest.take(swings)) > tick] // self.signals

    def spent(self, tick: int) -> int:
        """Count the places that have reached their limit of swings in any signal."""
        spent = self._expiries.take(self._oldest) > tick
        return int(np.count_nonzero(_any(spent.reshape(-1, self.signals))))

    def make(self, move: _Move, counted: Places, expiry: int) -> None:
        self._floors.put(move.numbers, move.floors)
        if move.swings.size:
            self._headings.ravel()[move.swings] *= -1
            slots = self._oldest.take(counted)
            self._expiries.put(slots, expiry)
            self._oldest.put(counted, (slots + self._oldest.size) % self._expiries.size)


class FlashLimiter:
    """Limits flashing. Call `limit` with every frame of a wall, in order and `dt` seconds apart."""

    def __init__(self, width: int, height: int, dt: float, missing: bytes = b"") -> None:
        lit = ~masks.decode(missing, width, height)
        leds = int(lit.sum())
        self._lit = lit.ravel()
        self._width = width
        self._window = ceil(WINDOW_S / dt)
        self._speck = max(SPECK_SHARE * leds, SPECK_MIN_PX)
        self._litter = max(LITTER_SHARE * leds, SPECK_MIN_PX)
        self._text_rows = max(int(height * TEXT_SHARE), font.HEIGHT)
        fastest = SCROLL_SPEED_PX_S * self._text_rows / font.HEIGHT
        self._strides = range(1, min(ceil(fastest * dt), width // 2) + 1)
        self._tick = 0
        self._shown = np.zeros((height, width, 3), np.uint8)
        self._pixels = _Counter(width * height, 3)
        # Regions are every band of rows crossed with every band of columns.
        self._row_bands, self._column_bands = _bands(height), _bands(width).T
        self._every_region = np.arange(len(self._row_bands) * self._column_bands.shape[1])
        self._lit_shares = self._lit_share_of_regions(lit)
        self._regions = _Counter(self._every_region.size, 2)
        self._planes = np.zeros((2, height, width))  # luminance and R - G - B as shown, in steps

    def limit(self, frame: Frame) -> Frame:
        """Return `frame` itself, or a new array if something had to be held back."""
        self._tick += 1
        shown = self._shown.reshape(-1, 3)
        colors = frame.reshape(-1, 3)
        changed = (_any(colors != shown) & self._lit).nonzero()[0]
        if not changed.size:
            return frame

        signals = _LIGHT.take(colors.take(changed, 0)) @ _SIGNALS
        planes = self._planes_with(changed, signals)
        pixels = self._pixels.consider(changed, _levels(signals))
        counted = self._not_scrolling(pixels.swings, planes)
        excess = self._pixels.excess(counted, self._tick)
        if excess.size and self._widespread(excess):
            free = self._lit.copy()  # the other cells are held too, since a terminal shows them
            free[excess] = False
            frame = np.where(free.reshape(-1, self._width, 1), frame, self._shown)
            kept = free[changed]
            planes = self._planes_with(changed[kept], signals[kept])
            pixels = _Move(
                pixels.numbers[kept], pixels.floors[kept], pixels.swings[free[pixels.swings // 3]]
            )
            counted = counted[free[counted // 3]]

        means = (self._row_bands @ planes @ self._column_bands / self._lit_shares).reshape(2, -1).T
        regions = self._regions.consider(self._every_region, np.maximum(means, 0.0))
        if self._regions.excess(regions.swings, self._tick).size:
            return self._shown.copy()

        self._pixels.make(pixels, counted, self._tick + self._window)
        self._regions.make(regions, regions.swings, self._tick + self._window)
        self._shown[:] = frame
        self._planes = planes
        return frame

    def _lit_share_of_regions(self, lit: masks.Mask) -> Levels:
        """Return each region's lit share, with a floor so that one dot cannot swing its mean."""
        rows, columns = self._row_bands > 0, self._column_bands > 0
        cells = np.outer(rows.sum(axis=1), columns.sum(axis=0))
        fewest = np.minimum(cells, np.clip(lit.sum(), 1, REGION_MIN_PX**2))
        return np.asarray(np.maximum(rows @ lit.astype(np.float64) @ columns, fewest) / cells)

    def _widespread(self, excess: Places) -> bool:
        in_unison = np.count_nonzero(excess[1:] != excess[:-1]) + 1  # repeats are adjacent
        return bool(in_unison > self._speck or self._pixels.spent(self._tick) > self._litter)

    def _planes_with(self, pixels: Places, signals: Levels) -> Levels:
        planes = self._planes.copy()
        planes.reshape(2, -1)[:, pixels] = signals.T[:2]
        return planes

    def _not_scrolling(self, swings: Places, planes: Levels) -> Places:
        """Leave out the swings of a few rows that slid left together, as a line of text does."""
        if swings.size <= SPECK_MIN_PX or self._width < TEXT_MIN_WIDTH_PX:
            return swings
        row_of = swings // (3 * self._width)
        rows = np.bincount(row_of).nonzero()[0]
        before = np.maximum(self._planes.take(rows, 1), 0)
        after = np.maximum(planes.take(rows, 1), 0)
        allowed = _differences(before, after) * TEXT_MISFIT
        for stride in self._strides:
            slid = _differences(before[..., stride:], after[..., :-stride]) < allowed
            if not 0 < np.count_nonzero(slid) <= self._text_rows:
                continue
            # A pattern that reverses fits a slide to the right just as well.
            if (_differences(before[..., :-stride], after[..., stride:]) > allowed)[slid].any():
                counts = np.ones(planes.shape[1], bool)
                counts[rows[slid]] = False
                swings, row_of = swings[counts[row_of]], row_of[counts[row_of]]
                break
        return swings


def _levels(signals: Levels) -> Levels:
    levels = np.maximum(signals, 0.0)
    np.minimum(levels[:, 2], _SATURATED, out=levels[:, 2])
    return levels


def _any(triples: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`any(axis=1)`, which numpy does ten times slower on so short an axis."""
    return triples[:, 0] | triples[:, 1] | triples[:, 2]


def _differences(one: Levels, other: Levels) -> NDArray[np.int64]:
    """In each row of two sets of planes, how many pixels are more than a step apart."""
    apart = np.abs(one - other) > 1
    return np.asarray((apart[0] | apart[1]).sum(axis=1))


def _bands(length: int) -> Levels:
    """Weights [band, pixel] that average a whole side, and its first, middle and last half."""
    half = min(max(length // 2, REGION_MIN_PX), length)
    spans = {(0, length)} | {(at, at + half) for at in (0, (length - half) // 2, length - half)}
    weights = np.zeros((len(spans), length))
    for band, (start, stop) in zip(weights, sorted(spans), strict=True):
        band[start:stop] = 1 / (stop - start)
    return weights
