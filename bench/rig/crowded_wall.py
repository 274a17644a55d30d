"""A wall with a crowd, whose seated players time their inputs to the LEDs."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any

from bench.rig.wall import SIDE, Wall, running_wall
from wallcade.load.connection import Connection
from wallcade.load.crowd import Crowd

WARM_UP_S = 1.0
TEND_S = 0.1


class DialTurner(Connection):
    """A connection that, once seated, steps its pixel through the levels."""

    def __init__(self, wall: Wall, *args: Any) -> None:
        super().__init__(*args)
        self._rig = wall

    def move(self, random: Random) -> None:
        self._rig.turn_dial(self, self.you["seat"])


class CrowdedWall(Wall):
    """Also owns the crowd, and keeps the LEDs read while the crowd has the thread."""

    def __init__(self, wall: Wall) -> None:
        super().__init__(wall.server, wall.processes, wall.node, wall.leds)
        self.crowd = Crowd(self.address, partial(DialTurner, self))
        self._tended_at = 0.0

    def read_leds(self, _: float) -> None:
        self.leds.read()

    def wait(self, seconds: float) -> None:
        self.crowd.stay(seconds, self.read_leds)
        if not self.crowd.connections:
            sys.exit(f"the player was dropped: {dict(self.crowd.dropped)}")

    def tend(self, _: float) -> None:
        """Keep the player and the LEDs read while another crowd has the thread."""
        if time.monotonic() > self._tended_at + TEND_S:
            self.leds.read()
            self.wait(0.001)
            self._tended_at = time.monotonic()


@contextmanager
def crowded_wall(side: int = SIDE) -> Iterator[CrowdedWall]:
    """Its crowd begins as one seated player."""
    with running_wall(side=side) as bare:
        wall = CrowdedWall(bare)
        with wall.crowd:
            wall.crowd.gather("player", 1)
            wall.wait(WARM_UP_S)
            yield wall
