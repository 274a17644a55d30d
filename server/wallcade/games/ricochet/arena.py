"""Lays out an arena from a seed.

Lengths are in units, one of which is a tank's radius, and a point is a complex number x + yj.
A piece is an obstacle, and a pad is a place where a tank can start.

The floor is connected. Every piece is convex and stands more than a tank's width from all else,
so a tank can drive round it, and no piece can cut the floor in two. Where blocked cells do, the
pads are all in the largest part.

The arena is fair. Pieces and pads come in sets that the arena's symmetry maps onto each other,
and seats start in opposite pairs. Blocked cells may spoil the symmetry, so pads are dealt by lot.
"""

from cmath import rect
from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import cycle, islice
from math import ceil, floor, radians, sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade.kit.wall import Cell, Rect

Points = NDArray[np.complex128]
Lengths = NDArray[np.float64]

TANK_RADIUS = 1.0
WALL_RADIUS = 0.5
BARREL_RADIUS = 0.75
BARREL_PITCH = 2.0
LEAST_COVER_RADIUS = 0.9
GAP = 2.4  # a tank's width, with room to spare for a clumsy thumb
PAD_CLEARANCE = 1.3
PAD_SPACING = 3.0
PADS = 8
SAFE_FROM_BARRELS = 5.0
VIEW_AHEAD = 2.5

MAX_SIDE = 44  # of a square arena: on a larger wall, things grow instead
MIN_SIDE = 16
MAX_PIECES = 32
WALL_LENGTH = 0.2  # the most, as a share of the arena's shorter side
SLANTS = (45, 135, 45, 135, 0, 90)  # degrees: all that read well when one pixel thick
FINE_SLANTS = (45, 135, 27, 63, 117, 153)
AREA_PER_PIECE = 82
FOURFOLD_AREA = 800  # a smaller arena has only a half turn, or one kind of piece would fill it
SIZES_TRIED = np.linspace(1, 0.4, 96).tolist()  # for each piece, each in a place of its own
SAMPLES = 9  # along a piece, to measure its distance from the others


class Surface(Enum):
    MIRROR = auto()
    BOUNCY = auto()
    KNOBBLY = auto()
    SOFT = auto()
    BARRELS = auto()


class Piece(NamedTuple):
    """All that lies within `radius` of the line from `start` to `end`."""

    surface: Surface
    start: complex
    end: complex
    radius: float


def unit_px(width: int, height: int) -> float:
    return max(1.0, min(sqrt(width * height) / MAX_SIDE, min(width, height) / MIN_SIDE))


def distance(points: Points, start: complex | Points, end: complex | Points) -> Lengths:
    """How far points are from the line between two ends."""
    line, offset = end - start, points - start
    along = (offset * np.conj(line)).real / np.maximum(np.abs(line) ** 2, 1e-12)
    away: Lengths = np.abs(offset - line * along.clip(0, 1))
    return away


class Arena:
    def __init__(
        self, width: int, height: int, blocked: frozenset[Cell], seats: int, random: Random
    ) -> None:
        self.px = unit_px(width, height)
        self.width, self.height = width / self.px, height / self.px
        self.centre = complex(self.width, self.height) / 2
        self.boxes = [
            (complex(x, y) / self.px, complex(x + across, y + down) / self.px)
            for x, y, across, down in _rectangles(blocked, width, height)
        ]  # opposite corners
        self.pieces: list[Piece] = []
        self._random = random
        self._area = self.width * self.height
        self._turns: list[Callable[[Points], Points]] = [np.positive, np.negative]
        if self._area >= FOURFOLD_AREA:
            pinwheel = width == height and random.random() < 0.5
            self._turns += (
                [lambda z: z * 1j, lambda z: z * -1j]
                if pinwheel
                else [np.conj, lambda z: -z.conj()]
            )

        self._cut_corners()
        floor_spots = self._largest_floor()
        self.floor_area = len(floor_spots)
        self._furnish()
        open_spots = floor_spots[self._clearance(floor_spots) >= PAD_CLEARANCE]
        self.pads = self._deal(self._choose_pads(open_spots), seats)  # in order of seat

    @property
    def barrels(self) -> Iterator[complex]:
        for surface, start, end, _ in self.pieces:
            if surface is Surface.BARRELS:
                count = round(abs(end - start) / BARREL_PITCH) + 1
                yield from np.linspace(start, end, count).tolist()

    def _copies(self, points: Points) -> Points:
        """The points under each symmetry, along a new first axis."""
        return np.array([turn(points - self.centre) + self.centre for turn in self._turns])

    def _clearance(self, points: Points) -> Lengths:
        """How far points are from the nearest edge, box or piece."""
        x, y = points.real, points.imag
        room = np.minimum.reduce([x, y, self.width - x, self.height - y, self._off_boxes(points)])
        if self.pieces:
            _, starts, ends, radii = map(np.array, zip(*self.pieces, strict=True))
            room = np.minimum(room, (distance(points[..., None], starts, ends) - radii).min(-1))
        return np.asarray(room)

    def _off_boxes(self, points: Points) -> Lengths:
        room = np.full(points.shape, np.inf)
        for low, high in self.boxes:
            x, y = points.real.clip(low.real, high.real), points.imag.clip(low.imag, high.imag)
            room = np.minimum(room, np.abs(points - x - 1j * y))
        return room

    def _cut_corners(self) -> None:
        """Slant a wall across each corner, so that nobody can hide in one."""
        leg = round(min(self.width, self.height) / 6 * self.px) / self.px
        inset = 0.5 / self.px
        surfaces = self._random.sample([Surface.BOUNCY, Surface.KNOBBLY], 2)
        if self._area >= FOURFOLD_AREA:
            surfaces[1] = surfaces[0]
        ends = np.array([complex(leg - inset, inset), complex(inset, leg - inset)]) - self.centre
        for surface, pair in zip(surfaces, (ends, ends.conj()), strict=True):
            for start, end in (self.centre + pair, self.centre - pair):
                if self._off_boxes(np.linspace(start, end, SAMPLES)).min() >= GAP + WALL_RADIUS:
                    self.pieces.append(Piece(surface, complex(start), complex(end), WALL_RADIUS))

    def _largest_floor(self) -> Points:
        """Spots about a unit apart, all over the largest area that a tank can drive round."""
        columns, rows = round(self.width), round(self.height)
        x, y = np.meshgrid(np.arange(columns) + 0.5, np.arange(rows) + 0.5, indexing="ij")
        spots = x * self.width / columns + 1j * y * self.height / rows
        unseen = set(np.flatnonzero(self._clearance(spots) >= PAD_CLEARANCE).tolist())
        largest: list[int] = []
        while len(unseen) > len(largest):
            part = [min(unseen)]
            unseen.remove(part[0])
            for spot in part:  # the outermost spots are never clear, so no step wraps round
                beside = unseen.intersection((spot - 1, spot + 1, spot - rows, spot + rows))
                unseen -= beside
                part += beside
            largest = max(largest, part, key=len)
        return np.asarray(spots.ravel()[sorted(largest)])

    def _furnish(self) -> None:
        if self._area >= FOURFOLD_AREA and self._random.random() < 0.5:
            self._place_hub()
        corner = self.pieces[0].surface if self.pieces else Surface.BOUNCY
        walls = sorted([Surface.BOUNCY, Surface.KNOBBLY], key=lambda surface: surface is corner)
        order = [Surface.MIRROR, Surface.BARRELS, walls[0], Surface.SOFT, Surface.MIRROR, walls[1]]
        sets = min(self._area / AREA_PER_PIECE, MAX_PIECES) / len(self._turns)
        for surface in islice(cycle(order), ceil(sets)):
            self._place(surface)
        self._place_hub()

    def _place_hub(self) -> None:
        """Put soft cover in the very middle, as large as there is room for."""
        radius = min(self._clearance(np.array([self.centre]))[0] - GAP, self._cover_radius())
        if radius >= LEAST_COVER_RADIUS:
            self.pieces.append(Piece(Surface.SOFT, self.centre, self.centre, float(radius)))

    def _cover_radius(self) -> float:
        return min(max(min(self.width, self.height) / 16, 1.2), 2.2)

    def _place(self, surface: Surface) -> None:
        """Add a piece and its copies, in the place where most of them fit."""
        radii = {Surface.SOFT: self._cover_radius(), Surface.BARRELS: BARREL_RADIUS}
        radius = radii.get(surface, WALL_RADIUS)
        starts, ends = np.array([self._sketch(surface, radius, size) for size in SIZES_TRIED]).T
        copies = self._copies(
            np.linspace(starts, ends, SAMPLES, dtype=complex)
        )  # copy, sample, candidate
        fits = self._clearance(copies).min(1) >= GAP + radius
        apart = distance(copies[1:], copies[0, 0], copies[0, -1]).min((0, 1)) >= GAP + 2 * radius
        best = int(np.argmax(fits.sum(0) * apart))
        for copy in copies[fits[:, best] & apart[best], :, best]:
            self.pieces.append(Piece(surface, complex(copy[0]), complex(copy[-1]), radius))

    def _sketch(self, surface: Surface, radius: float, size: float) -> tuple[complex, complex]:
        """The two ends of a piece, at random. They are centres of pixels, to draw crisply."""
        random, side = self._random, min(self.width, self.height, MAX_SIDE)
        if surface is Surface.SOFT:
            line = 0j
        elif surface is Surface.BARRELS:
            line = random.choice((1, 1j)) * BARREL_PITCH * round(size * (1 + (side > 32)))
        else:
            slant = random.choice(SLANTS if self.px == 1 else FINE_SLANTS)
            line = rect(max(WALL_LENGTH * side * size, 2.2), radians(slant))
        margin = GAP + radius
        x, y = (random.uniform(margin, limit - margin) for limit in (self.width, self.height))
        start = complex(floor(x * self.px) + 0.5, floor(y * self.px) + 0.5) / self.px
        line = complex(round(line.real * self.px), round(line.imag * self.px)) / self.px
        return start, start + line

    def _choose_pads(self, spots: Points) -> list[complex]:
        """Places to start from, far apart and best first, each followed by its copies."""
        pads: list[complex] = []
        room = np.abs(spots - self.centre) + PAD_SPACING
        # A spot on a mirror line would have too few copies.
        copies = self._copies(spots)
        spread = np.abs(copies[1:] - spots).min(0)
        # Nobody should start beside a barrel or facing a wall, where that can be helped.
        off_barrels = np.abs(spots[:, None] - np.array(list(self.barrels))).min(1, initial=np.inf)
        safety = np.minimum(off_barrels / SAFE_FROM_BARRELS, 1) ** 2
        ahead = spots + np.exp(1j * np.angle(self.centre - spots)) * VIEW_AHEAD
        safety *= (self._clearance(ahead) / PAD_CLEARANCE).clip(0.2, 1)
        while len(pads) < PADS and room.max(initial=0) >= PAD_SPACING:
            best = np.argmax(np.minimum(room, spread + 1) * safety * (room >= PAD_SPACING))
            for copy in copies[:, best].tolist():
                away = np.abs(spots - copy)
                if away.min() < 1e-6 and room[away.argmin()] >= PAD_SPACING:
                    room = np.minimum(room, away) if pads else away
                    pads.append(copy)
        return pads

    def _deal(self, pads: list[complex], seats: int) -> list[complex]:
        """Share the best pads by lot. If they come in opposite pairs, the pairs stay together."""
        random, used = self._random, seats + seats % 2
        best, spare = pads[:used], pads[used:]
        pairs = [best[at : at + 2] for at in range(0, len(best), 2)]
        if any(abs(sum(pair) - 2 * self.centre) > 1e-6 for pair in pairs):
            pairs = [best]
        random.shuffle(pairs)
        return [pad for pair in pairs for pad in random.sample(pair, len(pair))] + spare


def _rectangles(blocked: frozenset[Cell], width: int, height: int) -> Iterator[Rect]:
    """The blocked cells that are on the wall, as a few rectangles."""
    left = {(x, y) for x, y in blocked if 0 <= x < width and 0 <= y < height}
    for x, y in sorted(left):
        if (x, y) in left:
            across = down = 1
            while (x, y + down) in left:
                down += 1
            while all((x + across, y + row) in left for row in range(down)):
                across += 1
            left -= {(x + column, y + row) for column in range(across) for row in range(down)}
            yield x, y, across, down
