"""A crowd that arrives at a wall with the default games, and never votes."""

from random import Random

from tests.support.scene import URL, arrival
from wallcade.arcade.arcade import Arcade
from wallcade.arcade.events import Join, Move, Saved
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.sound_library import SoundLibrary
from wallcade.settings import sources
from wallcade_shared.protocol import Input

DT = 0.1
MOVE_EVERY_S = 4
WATCHED_S = 360


class Evening:
    """The seed chooses the game that is on show when the first person comes."""

    def __init__(self, seed, side=32):
        wall, self.random = Wall(side, side), Random(seed)
        chosen = catalog.chosen(sources.load(None, f"{side}x{side}"))
        games = [loading.load(source, wall, SoundLibrary()) for source in chosen]
        first = seed % len(games)
        games = games[first:] + games[:first]
        self.arcade = Arcade(wall, DT, games, URL, seed, flash_limiter=False)
        self.you = {}
        self.active = []  # the others have their phones in their pockets
        self._events = []
        self.step()

    def arrive(self, visitor, active=True):
        self._events += [arrival(visitor), Join(visitor)]
        self.active += [visitor] * active

    def step(self):
        turns = round(MOVE_EVERY_S / DT)
        for visitor in self.active[self.arcade.tick % turns :: turns]:
            if (you := self.you.get(visitor)) and you.seat is not None and you.controls:
                control, luck = self.random.choice(you.controls), self.random.random()
                value = {"stick": (luck * 2 - 1, 1), "dial": luck}.get(control.kind, luck < 0.5)
                self._events.append(Move(visitor, Input(control.name, value)))
        step = self.arcade.step(self._events)
        assert not step.report.faults
        self._events = [Saved(step.tick)] * bool(step.report.scores)
        self.you |= step.yous
        self.show = step.show

    def has_seat(self, visitor):
        return visitor in self.you and self.you[visitor].seat is not None


def share_seated(people, seed, arriving_s):
    """Of the six minutes from their arrival, the share in which the average person has a seat."""
    evening, seated_ticks = Evening(seed), 0
    arrivals = sorted(evening.random.uniform(0, arriving_s) for _ in range(people))
    come = gone = 0
    while gone < people:
        while come < people and arrivals[come] <= evening.arcade.now:
            evening.arrive(come)
            come += 1
        while gone < come and arrivals[gone] + WATCHED_S <= evening.arcade.now:
            gone += 1
        evening.step()
        seated_ticks += sum(map(evening.has_seat, range(gone, come)))
    return seated_ticks * DT / WATCHED_S / people


def wait_behind_pockets(pockets, seed, after_s):
    """The wait that a newcomer is told, and the real one until they play, in seconds."""
    evening = Evening(seed)
    for visitor in range(pockets):
        evening.arrive(visitor, active=False)
        if visitor % 10 == 0:
            evening.step()
    for _ in range(round(after_s / DT)):
        evening.step()
    evening.arrive(pockets)
    evening.step()
    told_s, began = evening.you[pockets].wait_s or 0, evening.arcade.now
    while not evening.has_seat(pockets) or evening.show.phase != "play":
        evening.step()
    return told_s, evening.arcade.now - began
