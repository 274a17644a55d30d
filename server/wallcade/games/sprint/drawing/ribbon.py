"""Draws Sprint on a track that is too narrow for cars to pass side by side, such as a strip.

The lap is painted as one row of pixels, which is then laid along the route. Every car has LEDs of
its own at all times, and a tail that grows with its speed.
"""

from collections.abc import Mapping
from math import ceil, floor

import numpy as np

from wallcade import Canvas, Color, Shape, dim, mix
from wallcade.games.sprint.drawing import scenery
from wallcade.games.sprint.drawing.painter import SPARK, Painter, nudges
from wallcade.games.sprint.rules import Car, Race
from wallcade.games.sprint.track import Course
from wallcade.kit.colors import WHITE
from wallcade.kit.shape import Cell

TAIL_S = 0.3  # a tail reaches back to where the car was this long ago
TAIL_BRIGHTNESS = 0.55
REACH_LENGTHS = 0.55  # of an effect


class RibbonPainter(Painter):
    def __init__(self, shape: Shape, course: Course, race: Race) -> None:
        self._cells = cells = len(course.points)
        self._cells_per_length = cells / race.track.lap
        self._car_cells = course.car_cells
        grounds = [
            scenery.ribbon(race.track, course, road)[None]
            for road in (scenery.ROAD, scenery.LAST_LAP_ROAD)
        ]
        shares = np.arange(cells)[None] / cells
        super().__init__(course, race, grounds, shares, REACH_LENGTHS * self._cells_per_length)
        self._row = Canvas(cells, 1)
        # LEDs beside the route show what it shows, as far as the track is wide.
        ground = scenery.survey(course, shape.width, shape.height, course.route.width - 0.25)
        self._on_track = np.nonzero(np.isfinite(ground.aside) & shape.mask)
        self._sources = np.rint(ground.share[self._on_track] * cells).astype(np.intp)
        self._land = np.where(shape.mask[..., None], scenery.SEA, 0).astype(np.uint8)
        self._noses: dict[int, float] = {}  # by seat, in cells from the line

    def place_cars(self, dt: float) -> None:
        # A car at the line stands on the cell before it.
        places = {
            seat: (car.distance * self._cells_per_length - 1) % self._cells
            for seat, car in self._race.cars.items()
        }
        moves = nudges(places, self._car_cells, self._cells, self._forward())
        self._noses = {seat: place + moves[seat] for seat, place in places.items()}

    def cell_of(self, seat: int) -> Cell:
        return self._course.route.cells[(self._nose(seat) + self._course.line) % self._cells]

    def _nose(self, seat: int) -> int:
        return floor(self._noses[seat] + 1e-9) % self._cells

    def _car_point(self, seat: int) -> tuple[float, float]:
        return self._nose(seat) + 0.5, 0.5

    def _track_point(self, share: float) -> tuple[float, float]:
        return share * self._cells + 0.5, 0.5

    def _surface(self, canvas: Canvas) -> Canvas:
        return self._row

    def _show(self, canvas: Canvas, colors: Mapping[int, Color], seconds: float) -> None:
        row, cars = self._row, self._race.cars
        self._effects.draw(row, seconds)
        for seat, color in colors.items():
            self._draw_tail(seat, cars[seat], color)
        for seat, color in colors.items():
            for behind in range(self._car_cells):
                row.pixel((self._nose(seat) - behind) % self._cells, 0, color)
        canvas.pixels = self._land
        canvas.pixels[self._on_track] = row.pixels[0].take(self._sources, 0)

    def _draw_tail(self, seat: int, car: Car, color: Color) -> None:
        """The tail of a sliding car is white. The LED ahead lights up as the car comes to it."""
        nose, past = self._nose(seat), self._noses[seat] % 1
        length = car.speed * TAIL_S * self._cells_per_length
        if length > 0:
            self._lighten(nose + 1, color, past * TAIL_BRIGHTNESS)
        tail = mix(SPARK, WHITE, 0.5) if car.is_sliding else color
        for behind in range(ceil(length)):
            strength = TAIL_BRIGHTNESS * (1 - (behind + past) / (length + 1))
            self._lighten(nose - self._car_cells - behind, tail, strength)

    def _lighten(self, cell: int, color: Color, strength: float) -> None:
        cell %= self._cells
        under = self._row.pixels[0, cell].tolist()
        if max(lit := dim(color, strength)) > max(under):
            self._row.pixel(cell, 0, lit)
