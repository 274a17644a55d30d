"""Races of Sprint between ways of driving, by the rules alone."""

from random import Random

from wallcade.games.sprint.bot import LOOK_S, Driver
from wallcade.games.sprint.rules import Race
from wallcade.games.sprint.track import Course, lay_track

DT = 1 / 30
STYLES = ["bot", "holder", "masher", "heavy masher"]
MASHES_PER_S = 6
HELD_SHARES = {"holder": 1, "masher": 0.5, "heavy masher": 0.7}  # of the time


def finishing_times(shape, styles, seed):
    random = Random(seed)
    race = Race(lay_track(Course(shape.route()), random))
    drivers = [Driver(race.track, random) for _ in styles]
    for seat in range(len(styles)):
        race.join(seat)
    tick = 0
    while not all(car.has_finished for car in race.cars.values()):
        for seat, style in enumerate(styles):
            if style != "bot":
                race.drive(seat, (race.seconds * MASHES_PER_S + 0.05) % 1 < HELD_SHARES[style])
            elif tick % round(LOOK_S / DT) == 0:
                race.drive(seat, drivers[seat].holds(race.cars[seat]))
        race.advance(DT)
        tick += 1
    return [car.finished_at for car in race.cars.values()]
