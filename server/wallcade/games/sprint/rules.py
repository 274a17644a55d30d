"""Sprint's rules: how a car answers its button, a hill and a bend, and who has won.

A car speeds up while the button is held, and slows down while it is not. Cars pass through each
other and all start from the line, so that no seat has an advantage. Speeds are in lengths a second.
"""

from dataclasses import dataclass
from enum import Enum, auto
from math import ceil, inf, log

from wallcade.games.sprint.track import Track

STEP_S = 1 / 60  # a longer tick is worked out in steps of no more than this

THRUST, TOP_SPEED = 1.3, 1.5  # thrust falls to nothing as a car nears its top speed on the flat
FRICTION, DRAG = 0.15, 0.75  # what slows a coasting car: a fixed part, and one for its speed
CLIMB_PULL, DESCENT_PUSH = 1.5, 1.0  # a hill pulls harder than the engine, so it needs a run-up
CRAWL_SPEED = 0.2  # the lowest gear, which climbs any hill in the end
TAP_S = 0.05  # the least that a press drives for, even if it is over within a tick

BEND_SPEED = 0.85  # any faster in a bend, and a car slides
GRIP = 0.035  # how far it may slide before it spins
GRIP_RECOVERY = 0.06  # a second
SPIN_S = 1.3

SLIPSTREAM = (0.25, 1.6)  # the nearest and the furthest that a car is towed by the one ahead
TOW = 0.05  # the thrust that this adds, which keeps a race close


class Incident(Enum):
    SPUN = auto()
    STALLED = auto()  # ran out of speed on a hill
    CRESTED = auto()  # got over a hill without stalling
    LAPPED = auto()
    FINISHED = auto()


@dataclass(slots=True)
class Car:
    distance: float = 0.0
    speed: float = 0.0
    held: bool = False
    tap_s: float = 0.0  # how much longer the last press drives for
    slide: float = 0.0
    is_sliding: bool = False
    is_stalled: bool = False
    spin_s: float = 0.0  # how much longer it stands after a spin
    safe_until: float = 0.0  # the end of the bend in which it spun, where it cannot spin again
    finished_at: float = inf

    @property
    def has_finished(self) -> bool:
        return self.finished_at < inf


def coasting_distance(speed: float, down_to: float) -> float:
    """How far a car rolls on the flat while it slows to another speed."""
    if speed <= down_to:
        return 0.0
    slowing = log((FRICTION + DRAG * speed) / (FRICTION + DRAG * down_to))
    return (speed - down_to) / DRAG - FRICTION / DRAG**2 * slowing


class Race:
    def __init__(self, track: Track) -> None:
        self.track = track
        self.cars: dict[int, Car] = {}  # by seat
        self.seconds = 0.0

    def join(self, seat: int) -> None:
        """A car that comes late starts level with the last of those that are still racing."""
        racing = (car.distance for car in self.cars.values() if not car.has_finished)
        self.cars[seat] = Car(min(racing, default=0.0))

    def drive(self, seat: int, held: bool, pressed: bool = False) -> None:
        car = self.cars[seat]
        car.held = held
        if pressed:
            car.tap_s = TAP_S

    def lap_of(self, car: Car) -> int:
        """Counted from 1."""
        return min(int(car.distance / self.track.lap) + 1, self.track.laps)

    def place_of(self, car: Car) -> int:
        """Counted from 1. Cars that are level share a place."""
        if car.has_finished:
            return 1 + sum(other.finished_at < car.finished_at for other in self.cars.values())
        return 1 + sum(other.distance > car.distance for other in self.cars.values())

    @property
    def leading_lap(self) -> int:
        return max(map(self.lap_of, self.cars.values()), default=1)

    def advance(self, dt: float) -> list[tuple[int, Incident]]:
        incidents = []
        steps = ceil(dt / STEP_S - 1e-6)
        for _ in range(steps):
            distances = [car.distance for car in self.cars.values()]
            for seat, car in self.cars.items():
                is_towed = any(
                    SLIPSTREAM[0] < ahead - car.distance < SLIPSTREAM[1] for ahead in distances
                )
                incidents += [(seat, each) for each in self._move(car, dt / steps, is_towed)]
            self.seconds += dt / steps
        return incidents

    def _move(self, car: Car, dt: float, is_towed: bool) -> list[Incident]:
        is_driven = (car.held or car.tap_s > 0) and not car.has_finished
        car.tap_s -= dt
        if car.spin_s > 0:
            car.spin_s = max(car.spin_s - dt, 0)
            return []
        track, before, lap = self.track, car.distance, self.lap_of(car)
        slope = track.slope(before)
        if is_driven:
            force = THRUST * (1 - car.speed / TOP_SPEED) + TOW * is_towed
        else:
            force = -FRICTION - DRAG * car.speed
        force += -CLIMB_PULL if slope > 0 else DESCENT_PUSH if slope < 0 else 0
        car.speed = max(car.speed + force * dt, CRAWL_SPEED if is_driven and slope > 0 else 0)
        car.distance += car.speed * dt
        if car.has_finished:
            return []
        if car.distance >= track.finish:
            car.finished_at = self.seconds + (track.finish - before) / car.speed
            car.is_sliding = False
            return [Incident.FINISHED]
        incidents = [Incident.LAPPED] if self.lap_of(car) > lap else []
        return incidents + self._climb(car, slope) + self._corner(car, dt)

    def _climb(self, car: Car, slope: int) -> list[Incident]:
        if slope <= 0:
            return []
        if self.track.slope(car.distance) <= 0:
            was_stalled, car.is_stalled = car.is_stalled, False
            return [] if was_stalled else [Incident.CRESTED]
        if car.speed <= CRAWL_SPEED and not car.is_stalled:
            car.is_stalled = True
            return [Incident.STALLED]
        return []

    def _corner(self, car: Car, dt: float) -> list[Incident]:
        bend = self.track.next_bend(car.distance)
        car.is_sliding = car.distance >= max(bend.start, car.safe_until) and car.speed > BEND_SPEED
        if not car.is_sliding:
            car.slide = max(car.slide - GRIP_RECOVERY * dt, 0)
            return []
        car.slide += (car.speed - BEND_SPEED) * dt
        if car.slide < GRIP:
            return []
        car.speed = car.slide = 0.0
        car.is_sliding, car.spin_s, car.safe_until = False, SPIN_S, bend.end
        return [Incident.SPUN]
