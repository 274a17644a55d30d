"""Measures a wall that shares its LEDs: how soon it takes and returns them, and what silence costs.

It runs a real server with the built-in games, and a node. It exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from random import Random

from bench.rig.checks import Check, report
from bench.rig.puppets import Puppet, listen_for, listen_until
from bench.rig.wall import Wall, running_wall

TARGET_TAKE_S = 0.5
TARGET_RETURN_S = 2.0
TARGET_CPU = 0.01
SETTLE_S = 3.0
SIDE = 64


def turn(wall: Wall) -> tuple[float, float]:
    """From a phone's connecting to its first frame, and from its leaving to the last packet."""
    wall.begin()
    began = time.time()
    player = Puppet(wall.address, "player")
    listen_until([player], lambda: player.joined)
    listen_for([player], 2.5)  # a seat that is given up sooner is kept a little
    left = time.time()
    player.emit("leave", {})
    listen_for([player], SETTLE_S)
    player.close()
    wall.leds.read()
    return wall.leds.frames[0].at - began, wall.leds.frames[-1].at - left


def measure(turns: int, silent_s: float) -> Iterator[Check]:
    with running_wall(playlist=(), side=SIDE) as wall:
        wall.server.api("PATCH", "/api/settings", {"share_leds": "idle"})
        time.sleep(SETTLE_S)
        wall.begin()
        time.sleep(silent_s)
        felt = wall.felt()
        yield f"frames sent while nobody plays: {len(wall.leds.frames)}", not wall.leds.frames
        parts = felt.cpu - felt.game_cpu, felt.game_cpu, felt.node_cpu
        figure = "server {:.2%}, child {:.2%}, node {:.2%}".format(*parts)
        yield (
            f"{sum(parts):.2%} of a core (under {TARGET_CPU:.0%}): {figure}",
            sum(parts) < TARGET_CPU,
        )
        times, random = [], Random(1)
        for _ in range(turns):
            time.sleep(0.5 + random.random() / 2)
            times.append(turn(wall))
        taken, returned = map(max, zip(*times, strict=True))
        yield f"taken within {taken:.3f} s (at most {TARGET_TAKE_S})", taken <= TARGET_TAKE_S
        figure = f"returned within {returned:.2f} s (at most {TARGET_RETURN_S})"
        yield figure, returned <= TARGET_RETURN_S


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=30, help="of silence")
    flags = parser.parse_args()
    sys.exit(report(f"shared LEDs on {SIDE}x{SIDE}", measure(flags.turns, flags.seconds)))


if __name__ == "__main__":
    main()
