"""What Sprint's two painters share: the last lap's colour, the lobby, and keeping cars apart."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import ceil, inf

import numpy as np

from wallcade import Canvas, Color, Effects, Player, dim, pulse
from wallcade.games.sprint.drawing.scenery import Floats, Picture
from wallcade.games.sprint.rules import Incident, Race
from wallcade.games.sprint.track import Course
from wallcade.kit.colors import GOLD, WHITE
from wallcade.kit.shape import Cell

GO, SPARK, SMOKE = (0, 255, 80), (255, 230, 160), (120, 120, 130)
PACE_LIGHT = (90, 90, 110)
PACE_LAP_S = 5.0  # in the lobby, a light runs round the track to show which way it goes
GOLD_SWEEP_S = 1.2  # the last lap's colour spreads from the line
FULL_BURST_PX = 1024  # a smaller wall gets fewer sparks, or they would count as flashing
WAITING = (0.35, 0.6)  # the brightness of a car whose player is not ready swells between these


def nudges(places: Mapping[int, float], gap: float, lap: float, forward: float) -> dict[int, float]:
    """How far to move each car in the picture, so that they are `gap` apart and none hides another.

    `places` are by seat, from 0 to `lap`. With a `forward` of 0, cars queue behind the first of
    their pack. With 0.5 the pack spreads both ways, which keeps each nearest to where it really is.
    """
    order = sorted(places, key=lambda seat: (-places[seat], seat))
    back = _setbacks({seat: places[seat] for seat in order}, gap, lap)
    ahead = _setbacks({seat: -places[seat] for seat in reversed(order)}, gap, lap)
    return {seat: ahead[seat] * forward - back[seat] * (1 - forward) for seat in places}


def _setbacks(places: Mapping[int, float], gap: float, lap: float) -> dict[int, float]:
    setbacks, limit = {}, inf
    for _ in range(2):  # the second time, for a queue that reaches back over the line
        for seat, place in places.items():
            setbacks[seat] = max(place - limit, 0)
            limit = place - setbacks[seat] - gap
        limit += lap
    return setbacks


class Painter(ABC):
    """Owns where each car is shown. A subclass draws on a surface of its own choosing."""

    def __init__(
        self, course: Course, race: Race, grounds: Sequence[Picture], shares: Floats, reach: float
    ) -> None:
        """`grounds` are the surface before and in the last lap. `reach` is an effect's radius."""
        self._course, self._race = course, race
        self._ground, self._last_lap_ground = grounds
        self._shares, self._reach = shares, reach
        self._effects = Effects(self._ground.shape[1], self._ground.shape[0], trail_s=0.16)
        self._burst = min(shares.size / FULL_BURST_PX, 1)
        self._last_lap_at = inf
        self._lobby_s = 0.0  # effects run on one clock, through the lobby and the race

    @abstractmethod
    def place_cars(self, dt: float) -> None:
        """Work out where each car is shown, `dt` seconds after the last time."""

    @abstractmethod
    def cell_of(self, seat: int) -> Cell:
        """The lit cell of the wall at which a car is shown."""

    @abstractmethod
    def _car_point(self, seat: int) -> tuple[float, float]:
        """Where a car is on the surface."""

    @abstractmethod
    def _track_point(self, share: float) -> tuple[float, float]:
        """Where the middle of the track is on the surface."""

    @abstractmethod
    def _surface(self, canvas: Canvas) -> Canvas: ...

    @abstractmethod
    def _show(self, canvas: Canvas, colors: Mapping[int, Color], seconds: float) -> None:
        """Add the effects and the cars, whose `colors` are by seat, and put it all on the wall."""

    def _forward(self) -> float:
        """For `nudges`. At the start and at the finish, nobody is shown over the line too soon."""
        leader = max((car.distance for car in self._race.cars.values()), default=0)
        return max(min(leader, self._race.track.finish - leader, 1) / 2, 0)

    def rev(self, player: Player) -> None:
        self._effects.ripple(*self._car_point(player.seat), self._reach * 1.5, player.color)

    def start(self) -> None:
        self._effects.ripple(*self._track_point(0), self._reach * 2, GO, seconds=0.8)

    def begin_last_lap(self, seconds: float) -> None:
        self._last_lap_at = seconds

    def answer(self, player: Player, incident: Incident) -> None:
        effects, reach, (x, y) = self._effects, self._reach, self._car_point(player.seat)
        match incident:
            case Incident.SPUN:
                effects.flash(x, y, reach, dim(WHITE, 0.7), seconds=0.5)
                self._sparks(x, y, reach * 1.4, player.color, 14, 0.8)
            case Incident.STALLED:
                effects.flash(x, y, reach * 0.6, SMOKE, seconds=0.9)
            case Incident.CRESTED:
                self._sparks(x, y, reach * 0.8, dim(player.color, 0.7), 4, 0.5)
            case Incident.FINISHED if self._race.place_of(self._race.cars[player.seat]) == 1:
                effects.ripple(x, y, reach * 4, player.color, seconds=1.4)
                self._sparks(x, y, reach * 3, GOLD, 40, 1.4)
            case Incident.FINISHED:
                self._sparks(x, y, reach * 1.5, player.color, 10, 0.8)

    def _sparks(
        self, x: float, y: float, radius: float, color: Color, most: int, seconds: float
    ) -> None:
        self._effects.sparks(x, y, radius, color, count=ceil(most * self._burst), seconds=seconds)

    def draw(self, canvas: Canvas, players: Sequence[Player], seconds: float) -> None:
        surface = self._surface(canvas)
        swept = (seconds - self._last_lap_at) / GOLD_SWEEP_S
        surface.pixels = self._last_lap_ground if swept >= 1 else self._ground
        if 0 < swept < 1:
            np.copyto(surface.pixels, self._last_lap_ground, where=self._shares[..., None] < swept)
        if swept > 0:
            swell = pulse(seconds - self._last_lap_at)
            surface.glow(*self._track_point(0), self._reach * 0.8, dim(GOLD, 0.5 * swell))
        colors = {player.seat: player.color for player in players}
        # The countdown stands still at 0 s, so what is left of the lobby's effects is let finish.
        self._show(canvas, colors, self._lobby_s + 1 + seconds)

    def draw_lobby(self, canvas: Canvas, players: Sequence[Player], seconds: float) -> None:
        self._lobby_s = seconds
        surface = self._surface(canvas)
        surface.pixels = self._ground
        surface.glow(*self._track_point(seconds / PACE_LAP_S % 1), self._reach * 0.7, PACE_LIGHT)
        waiting = WAITING[0] + (WAITING[1] - WAITING[0]) * pulse(seconds)
        colors = {each.seat: dim(each.color, 1 if each.ready else waiting) for each in players}
        self._show(canvas, colors, seconds)
