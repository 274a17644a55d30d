"""Paints what stands still in Sprint: the road with its bends and hills, and the land round it.

The colours mean the same on every wall. A bend is striped in red. A hill is green, and brightens
towards its crest. The line is white. The plain road is grey until it turns gold for the last
lap.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade import Color
from wallcade.games.sprint.track import Course, Track
from wallcade.kit.tracing.outlines import grow

Floats = NDArray[np.float64]
Picture = NDArray[np.uint8]

ROAD, LAST_LAP_ROAD, LINE = (48, 48, 54), (76, 56, 0), (150, 150, 150)
BEND, BEND_STRIPE, KERB, KERB_STRIPE = (62, 4, 6), (104, 0, 0), (140, 0, 0), (96, 96, 96)
FOOT, CREST, MOUND = (0, 40, 8), (16, 104, 0), (0, 46, 22)
SHORE, SEA, STAR = (8, 4, 72), (2, 2, 40), (44, 44, 96)
TERRACES = 3  # flat steps of colour compress far better than a slope
STAR_SHARE = 0.012


class Survey(NamedTuple):
    """For each pixel of the wall, where it lies from the nearest point of the road's middle."""

    share: Floats  # of a lap
    aside: Floats  # in pixels, to the driver's right; infinite if it is far from the road


def survey(course: Course, width: int, height: int, reach: float) -> Survey:
    nearest = np.full((height, width), np.inf)
    numbers = np.zeros((height, width), np.intp)
    places = np.arange(width) + 0.5 + 1j * (np.arange(height)[:, None] + 0.5)
    for number, point in enumerate(course.points.tolist()):
        rows = slice(max(int(point.imag - reach), 0), int(point.imag + reach) + 1)
        columns = slice(max(int(point.real - reach), 0), int(point.real + reach) + 1)
        away = np.abs(places[rows, columns] - point)
        numbers[rows, columns][away < nearest[rows, columns]] = number
        np.minimum(nearest[rows, columns], away, out=nearest[rows, columns])
    offset = (places - course.points[numbers]) / course.headings[numbers]
    if not course.is_wide:
        return Survey(numbers / len(course.points), np.where(nearest <= reach, nearest, np.inf))
    share = (numbers / len(course.points) + offset.real / course.pixels) % 1
    return Survey(share, np.where(nearest <= reach, offset.imag, np.inf))


def blend(start: Color | Floats, end: Color | Floats, amount: Floats) -> Floats:
    """Like `mix`, for arrays."""
    return np.asarray(start + np.subtract(end, start) * amount.clip(0, 1)[..., None])


def in_bend(track: Track, at: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.any([(at >= bend.start) & (at < bend.end) for bend in track.bends], 0))


def altitude(track: Track, at: Floats) -> Floats:
    """From 0 on the flat to 1 on a crest."""
    places = [place for hill in track.hills for place in (hill.foot, hill.crest, hill.end)]
    return np.interp(at, places, [0, 1, 0] * len(track.hills))


def land(distance: Floats, unit: float) -> Floats:
    """The night round the road, by each pixel's distance from its edge."""
    colors = blend(SHORE, SEA, np.floor(distance.clip(0, 1e6) / unit) / TERRACES)
    stars = np.random.default_rng(0).random(distance.shape) < STAR_SHARE / unit
    colors[stars & (distance > 2 * unit)] = STAR
    return colors


def ribbon(track: Track, course: Course, road: Color) -> Picture:
    """A colour for each cell of a lap, starting at the line."""
    cells = len(course.points)
    numbers = np.arange(cells)
    at = (numbers + 0.5) / cells * track.lap
    colors = np.full((cells, 3), road, np.float64)
    high, bent = altitude(track, at), in_bend(track, at)
    colors[high > 0] = blend(FOOT, CREST, high)[high > 0]
    stripe = course.car_cells
    colors[bent] = BEND
    colors[bent & (numbers // stripe % 2 == 0)] = BEND_STRIPE
    colors[: 2 * stripe - 1 : 2] = LINE
    return colors.astype(np.uint8)


def circuit(track: Track, course: Course, ground: Survey, road: Color) -> Picture:
    """The whole wall, with a wide road on it."""
    width = course.route.width
    half, unit = width / 2, max(1.0, width / 5)
    at, along, off = ground.share * track.lap, ground.share * course.pixels, np.abs(ground.aside)
    high, bent = altitude(track, at), in_bend(track, at)
    near = off.clip(0, 1e6)

    colors = land(off - half, unit)
    mound = np.ceil((high - (near - half) / (width * 0.45)) * TERRACES) / TERRACES
    np.copyto(colors, blend(SHORE, MOUND, 0.6 + mound), where=(mound * high > 0)[..., None])

    tarmac = np.full(colors.shape, road, np.float64)
    if width >= 7:
        tarmac[(off < unit * 0.3) & (along // (2.5 * unit) % 2 == 0)] *= 1.6
    chevrons = (along + near) // (1.5 * unit) % 2 * (width >= 5)
    shade = np.ceil(high * 2 * TERRACES) / (2 * TERRACES) * (1 - 0.35 * chevrons)
    tarmac[high > 0] = blend(FOOT, CREST, shade)[high > 0]
    stripes = along // (1.5 * unit + 0.5) % 2 == 0
    tarmac[bent] = BEND
    if width >= 5:
        kerb = bent & (off > half - unit * 0.8)
        tarmac[kerb] = np.where(stripes[kerb, None], KERB, KERB_STRIPE)
    else:
        tarmac[bent & stripes] = BEND_STRIPE
    square = max(1, round(width / 6))
    past_line = (along + 0.5) % course.pixels
    chequered = past_line < 2 * square
    rows = (ground.aside.clip(-width, width) + half) // square
    is_white = (past_line // square + rows) % 2 == 0
    tarmac[chequered] = np.where(is_white[chequered, None], LINE, 0)
    return np.rint(blend(colors, tarmac, np.rint((half + 0.5 - near) * 2) / 2)).astype(np.uint8)


def clearing(ground: Survey, lit: NDArray[np.bool_], width: int) -> NDArray[np.bool_]:
    """The lit pixels that are clear of the road and its verge."""
    return lit & ~grow(np.abs(ground.aside) < width / 2, max(1, width // 6))
