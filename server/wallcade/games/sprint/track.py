"""Sprint's track: where it lies on the wall, and where its bends and hills are.

Distances are in lengths, where one length is what a good driver covers in about a second. A track
of more LEDs has a longer lap and fewer laps, so that a car handles in the same way on every wall.
"""

from dataclasses import dataclass
from math import floor, tau
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wallcade.kit.paths import Route
from wallcade.kit.tracing.outlines import evenly, smoothed

MIN_CELLS = 24
MAX_CARS = 8
CELLS_PER_CAR_CELL = 200  # on a narrow track of more cells than this, cars are longer
RACE_LENGTHS = 52
SHORTEST_LAP = 5.6  # has room for one bend and one hill
LAP_PER_ROOT_CELL = 0.95
# A pack of cars makes each LED that it passes flicker. On a short strip, cars must be slow enough
# for that to be only a small part of the strip, or it would count as flashing.
CALM_CELLS_PER_LENGTH, CALM_LAP = 4.2, 12.0

BEND_LENGTHS = (0.6, 0.95)  # the shortest and the longest
LAP_PER_BEND = 4.4  # where the LEDs do not turn; a wide road has a bend at most of its turns
BETWEEN_BENDS = 1.3
SHARP_TURN = 0.9  # in radians. A wide road shows where it turns, so only there is it a bend.
CLIMB, DESCENT = 0.75, 0.5
RUN_UP = 1.2  # from the line or a bend to the foot of a hill
RUN_OUT = 0.8  # from a hill to a bend
BETWEEN_HILLS = 2.2
BEFORE_LINE = 0.15  # is kept clear, so that the line can be seen
SURVEY_STEP = 0.05


class Bend(NamedTuple):
    start: float
    end: float


class Hill(NamedTuple):
    foot: float

    @property
    def crest(self) -> float:
        return self.foot + CLIMB

    @property
    def end(self) -> float:
        return self.crest + DESCENT


@dataclass(frozen=True)
class Track:
    """All that the rules need. Distances run from the line, and on through every lap."""

    lap: float
    laps: int
    bends: tuple[Bend, ...]
    hills: tuple[Hill, ...]

    @property
    def finish(self) -> float:
        return self.lap * self.laps

    def slope(self, distance: float) -> int:
        """1 on the way up a hill, -1 on the way down, and 0 on the flat."""
        at = distance % self.lap
        for hill in self.hills:
            if hill.foot <= at < hill.end:
                return 1 if at < hill.crest else -1
        return 0

    def next_bend(self, distance: float) -> Bend:
        """The bend that a car is in, or else the one that it comes to next."""
        laps, at = divmod(distance, self.lap)
        bend = next((bend for bend in self.bends if at < bend.end), None)
        if bend is None:
            laps, bend = laps + 1, self.bends[0]
        return Bend(laps * self.lap + bend.start, laps * self.lap + bend.end)

    def to_next_hill(self, distance: float) -> float:
        return min((hill.foot - distance) % self.lap for hill in self.hills)


class Course:
    """Where a lap lies on the wall. A share runs from 0 at the line to 1 at the line again."""

    def __init__(self, route: Route) -> None:
        self.route = route
        self.is_wide = route.closed and route.width >= 3
        self.car_cells = 1 + len(route.cells) // CELLS_PER_CAR_CELL
        # The number of the line's cell. A path that is no loop begins with room for the cars.
        self.line = 0 if route.closed else MAX_CARS * self.car_cells
        middles = np.array(route.cells) + 0.5
        if self.is_wide:
            middles = smoothed(middles, route.width // 2 + 1, closed=True)
            middles = evenly(middles, max(1, route.width / 8), closed=True)
        # Points are complex numbers, x + yi, and those of a lap are equally far apart in time.
        self.points: NDArray[np.complex128] = np.roll(middles @ (1, 1j), -self.line)
        steps = np.roll(self.points, -1) - self.points
        self.pixels = float(np.abs(steps).sum()) if self.is_wide else len(steps)  # of a lap
        if not route.closed:
            steps[-self.line - 1] = steps[-self.line - 2]  # cars do not turn to leap back
        headings = steps + np.roll(steps, 1)
        self.headings: NDArray[np.complex128] = np.exp(1j * np.angle(headings))

    def pose(self, share: float) -> tuple[complex, complex]:
        """The point on a wide road's middle, and the direction there."""
        number, past = divmod(share * len(self.points), 1)
        here, there = int(number) % len(self.points), (int(number) + 1) % len(self.points)
        point = self.points.item(here) * (1 - past) + self.points.item(there) * past
        return point, self.headings.item(here) * (1 - past) + self.headings.item(there) * past

    def turning(self, shares: NDArray[np.float64], span: float) -> NDArray[np.float64]:
        """In radians, how far the road turns within a span round each share."""
        count = len(self.points)
        soft = smoothed(self.headings.view(np.float64).reshape(-1, 2), 2, closed=True) @ (1, 1j)
        before, after = (
            soft.take(np.rint((shares + side * span / 2) * count).astype(np.intp), mode="wrap")
            for side in (-1, 1)
        )
        turns = np.abs(np.angle(after * before.conj()))
        if not self.route.closed:
            turns[np.abs(shares - 1 + self.line / count) < span / 2 + 3 / count] = 0
        return np.asarray(turns)


def lay_track(course: Course, random: Random) -> Track:
    """Bends go where the LEDs turn most, and hills where they run straightest."""
    cells = course.pixels / max(course.route.width / 3, 1) ** 0.5
    lap = max(SHORTEST_LAP, LAP_PER_ROOT_CELL * cells**0.5)
    if not course.is_wide:
        lap = max(lap, min(cells / CALM_CELLS_PER_LENGTH, CALM_LAP))
    places = np.arange(0, lap, SURVEY_STEP)
    count = floor(lap / LAP_PER_BEND)
    # Where the LEDs run straight, this spreads the bends evenly, with room for hills between them.
    rhythm = 0.2 * np.cos(tau * (count * places / lap + random.random()))
    sharpness = course.turning(places / lap, BEND_LENGTHS[1] / lap) + rhythm

    bends: list[Bend] = []
    for number in np.argsort(-sharpness, kind="stable"):
        if bends and course.is_wide and sharpness[number] < SHARP_TURN:
            break
        middle, half = float(places[number]), random.uniform(*BEND_LENGTHS) / 2
        bend = Bend(middle - half, middle + half)
        if _bend_fits(bend, bends, lap) and _hill_room(places, [*bends, bend], [], lap).any():
            bends.append(bend)
            if len(bends) >= count + course.is_wide:
                break

    hills: list[Hill] = []
    crookedness = np.roll(sharpness, -floor(CLIMB / SURVEY_STEP))
    while len(hills) < len(bends) and (room := _hill_room(places, bends, hills, lap)).any():
        hills.append(Hill(float(places[room][crookedness[room].argmin()])))
    laps = max(2, round(RACE_LENGTHS / lap))
    return Track(lap, laps, tuple(sorted(bends)), tuple(sorted(hills)))


def _bend_fits(bend: Bend, others: list[Bend], lap: float) -> bool:
    return RUN_UP <= bend.start < bend.end <= lap - BEFORE_LINE and all(
        bend.start >= other.end + BETWEEN_BENDS or other.start >= bend.end + BETWEEN_BENDS
        for other in others
    )


def _hill_room(
    feet: NDArray[np.float64], bends: list[Bend], hills: list[Hill], lap: float
) -> NDArray[np.bool_]:
    """At which of these places a hill could begin."""
    ends = feet + CLIMB + DESCENT
    room = (feet >= RUN_UP) & (ends <= lap - BEFORE_LINE)
    for bend in bends:
        room &= (feet >= bend.end + RUN_UP) | (ends + RUN_OUT <= bend.start)
    for hill in hills:
        room &= (feet >= hill.end + BETWEEN_HILLS) | (ends + BETWEEN_HILLS <= hill.foot)
    return room
