"""The frames of ordinary play, and how many of them the flash limiter touches."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from wallcade.arcade.arcade import Arcade
from wallcade.arcade.events import Connect, Event, Join, Saved
from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.loaded_game import LoadedGame
from wallcade.arcade.seating.names import Names
from wallcade.kit.bots import bot_name, demo_size
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall
from wallcade.runner.simulation import move_at_random
from wallcade_shared.frames import Frame

DT = 1 / 60
URL = "http://192.168.4.1:8080/play"


@dataclass
class Tally:
    frames: int = 0
    touched: int = 0
    cpu_s: float = 0.0

    @property
    def tick_us(self) -> float:
        return self.cpu_s / self.frames * 1e6


def bots(loaded: LoadedGame, wall: Wall, seed: int) -> Iterator[Frame]:
    """Round after round, with the bots of a demo, or random input if the game has no bot."""
    random = Random(seed)
    while True:
        round_ = Round(loaded.kind, wall, DT, random.getrandbits(48))
        for seat in range(demo_size(loaded.seats)):
            round_.seat(seat, bot_name(seat), loaded.has_bot)
        round_.start()
        while not round_.over:
            move_at_random(round_, random)
            round_.tick()
            round_.take_cues()
            yield round_.frame
        if round_.failure:
            raise round_.failure


def show(loaded: LoadedGame, wall: Wall, seed: int, visitors: int = 0) -> Iterator[Frame]:
    """The whole arcade: its attract screens, or lobby to results for visitors who mash the keys."""
    random = Random(seed)
    arcade = Arcade(wall, DT, [loaded], URL, seed, flash_limiter=False)
    events: list[Event] = [
        Connect(visitor, Names(f"Player {visitor + 1}")) for visitor in range(visitors)
    ]
    events += [Join(visitor) for visitor in range(visitors)]
    while True:
        step = arcade.step(events)
        events = [Saved(step.tick)] if step.report.scores else []
        move_at_random(arcade.phases.current.round, random)
        yield step.frame


def scenes(loaded: LoadedGame, wall: Wall, seed: int) -> dict[str, Iterator[Frame]]:
    return {
        "bots": bots(loaded, wall, seed),
        "attract": show(loaded, wall, seed),
        "visitors": show(loaded, wall, seed, visitors=2),
    }


def measure(film: Iterable[Frame], wall: Wall, seconds: float) -> Tally:
    limiter, tally = FlashLimiter(wall.width, wall.height, DT, wall.missing), Tally()
    for frame in islice(film, round(seconds / DT)):
        began = time.thread_time()
        shown = limiter.limit(frame)
        tally.cpu_s += time.thread_time() - began
        tally.frames += 1
        tally.touched += shown is not frame
    return tally
