"""Draws Sprint on a road that is wide enough for three lanes, as on a matrix."""

from collections.abc import Mapping
from math import exp, floor, pi, tau

import numpy as np

from wallcade import Canvas, Color, Shape, dim, ease
from wallcade.games.sprint.drawing import scenery
from wallcade.games.sprint.drawing.painter import SPARK, Painter, nudges
from wallcade.games.sprint.rules import SPIN_S, Car, Race
from wallcade.games.sprint.track import Course
from wallcade.kit.colors import GOLD
from wallcade.kit.shape import Cell

LANES = (-1, 1, 0)  # to the driver's right of the middle, taken by the seats in turn
SETTLE_S = 0.12  # how quickly a car glides to its place in a pack
DETAILED_WIDTH = 9  # from this width of road, a car has a body and a windscreen
WINDSCREEN, COUNTER = (10, 10, 30), (50, 70, 150)
DIGIT = (3, 5)


class RoadPainter(Painter):
    def __init__(self, shape: Shape, course: Course, race: Race) -> None:
        width = course.route.width
        ground = scenery.survey(course, shape.width, shape.height, width * 1.2 + 2)
        grounds = [
            scenery.circuit(race.track, course, ground, road) * shape.mask[..., None]
            for road in (scenery.ROAD, scenery.LAST_LAP_ROAD)
        ]
        super().__init__(course, race, grounds, ground.share, width + 1)
        self._shape = shape
        self._radius = max(0.5, width / 7.5)
        self._gap = self._radius * 4.6
        self._nudges: dict[int, float] = {}  # by seat, in pixels
        self._poses: dict[int, tuple[complex, complex]] = {}  # by seat: a point and a heading
        self._counter = _counter_place(Shape.from_mask(scenery.clearing(ground, shape.mask, width)))

    def place_cars(self, dt: float) -> None:
        course, cars = self._course, self._race.cars
        scale, kept = course.pixels / self._race.track.lap, exp(-dt / SETTLE_S) if dt else 0
        for number, lane in enumerate(LANES):
            places = {
                seat: (car.distance * scale - self._gap * 0.75) % course.pixels
                for seat, car in cars.items()
                if seat % len(LANES) == number
            }
            for seat, nudge in nudges(places, self._gap, course.pixels, self._forward()).items():
                self._nudges[seat] = nudge + (self._nudges.get(seat, nudge) - nudge) * kept
                point, heading = course.pose((places[seat] + self._nudges[seat]) / course.pixels)
                self._poses[seat] = point + 1j * heading * lane * course.route.width / 3, heading

    def cell_of(self, seat: int) -> Cell:
        x, y = self._car_point(seat)
        return self._shape.place(1, 1, x, y) or (floor(x), floor(y))

    def _car_point(self, seat: int) -> tuple[float, float]:
        point, _ = self._poses[seat]
        return point.real, point.imag

    def _track_point(self, share: float) -> tuple[float, float]:
        point, _ = self._course.pose(share)
        return point.real, point.imag

    def _surface(self, canvas: Canvas) -> Canvas:
        return canvas

    def _show(self, canvas: Canvas, colors: Mapping[int, Color], seconds: float) -> None:
        cars = self._race.cars
        self._draw_counter(canvas)
        for seat, color in colors.items():
            if cars[seat].speed:
                tail = dim(SPARK, 0.8) if cars[seat].is_sliding else dim(color, 0.5)
                self._effects.trail.disc(*self._car_point(seat), self._radius * 0.7, tail)
        self._effects.draw(canvas, seconds)
        for seat, color in colors.items():
            self._draw_car(canvas, seat, cars[seat], color)

    def _draw_car(self, canvas: Canvas, seat: int, car: Car, color: Color) -> None:
        (point, heading), radius = self._poses[seat], self._radius
        if self._course.route.width < DETAILED_WIDTH:
            canvas.disc(point.real, point.imag, radius, color)
            return
        if car.spin_s:
            heading *= np.exp(2j * tau * ease(1 - car.spin_s / SPIN_S))
        elif car.is_sliding:
            heading *= np.exp(1j * pi / 8)
        for ahead, size, paint in (-0.9, 1, color), (0.9, 0.85, color), (0, 0.9, color):
            part = point + heading * ahead * radius
            canvas.disc(part.real, part.imag, radius * size, paint)
        glass = point + heading * radius * 0.3
        canvas.disc(glass.real, glass.imag, radius * 0.4, WINDSCREEN)

    def _draw_counter(self, canvas: Canvas) -> None:
        """How many laps the leader has to go, with the one that they are on."""
        if self._counter:
            left = self._race.track.laps - self._race.leading_lap + 1
            x, y, scale = self._counter
            canvas.text(left, x, y, COUNTER if left > 1 else dim(GOLD, 0.7), scale=scale)


def _counter_place(clearing: Shape) -> tuple[int, int, int] | None:
    """The corner and the scale of the largest digit that fits beside the road, if one does."""
    for scale in range(max(1, min(clearing.width, clearing.height) // 28), 0, -1):
        width, height = DIGIT[0] * scale, DIGIT[1] * scale
        if room := clearing.largest_rectangle(width, height):
            return room[0] + (room[2] - width) // 2, room[1] + (room[3] - height) // 2, scale
    return None
