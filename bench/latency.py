"""Measures the time from `input` sent to DDP packet received, through a real server and node.

At 60 Hz, waiting for the tick alone costs 8.3 ms at the median and 15.8 ms at p95. The inputs are
spread evenly over the tick, so that chance adds nothing to that. With `--beside`, the two builds
take turns with the same inputs, and only one runs at a time. It exits with 1 if a target is missed.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from random import Random

from bench.rig.checks import Check, add_beside, report
from bench.rig.puppets import Puppet, join_in_order, listen, listen_for
from bench.rig.wall import TICK_S, Wall, running_wall
from tests.support.harness import BIN_DIR, PATIENCE_S

TARGET_MEDIAN_MS = 10.5
TARGET_P95_MS = 18.5
MAX_P95_GROWTH_MS = 1
WARM_UP_S = 1
TURN_INPUTS = 100

Turns = list[list[float]]  # the latencies in ms of each turn


def phases(turn: int, turns: int) -> list[float]:
    """Shares of a tick. Each turn's are evenly spread, and so are those of all turns together."""
    shares = [(number + (turn + 0.5) / turns) / TURN_INPUTS for number in range(TURN_INPUTS)]
    Random(turn).shuffle(shares)
    return shares


def send_at(phase: float, wall: Wall, player: Puppet) -> None:
    listen([player], 0)
    due = wall.leds.next_frame(PATIENCE_S).at + TICK_S * (0.5 + phase)
    time.sleep(max(due - time.time(), 0))
    wall.turn_dial(player, 0)
    while not wall.shows_dial(0):
        wall.leds.next_frame(PATIENCE_S)
        if time.time() > due + PATIENCE_S:
            raise TimeoutError("an input never showed")


def take_turn(bin_dir: Path, shares: list[float]) -> list[float]:
    with running_wall(bin_dir=bin_dir) as wall:
        [player] = join_in_order(wall.address, 1)
        player.emit("watch", {"fps": 0})  # or its states would wait unread between inputs
        listen_for([player], WARM_UP_S)
        wall.begin()
        for phase in shares:
            send_at(phase, wall, player)
        return [seconds * 1000 for seconds in wall.latencies_s()]


def p95(turns: Turns) -> float:
    return statistics.quantiles(chain(*turns), n=20)[-1]


def figures(turns: Turns) -> Iterator[Check]:
    median = statistics.median(chain(*turns))
    yield f"median {median:.2f} ms (at most {TARGET_MEDIAN_MS})", median <= TARGET_MEDIAN_MS
    yield f"p95 {p95(turns):.2f} ms (at most {TARGET_P95_MS})", p95(turns) <= TARGET_P95_MS


def growth(ours: Turns, theirs: Turns) -> Iterator[Check]:
    median = statistics.median(chain(*ours)) - statistics.median(chain(*theirs))
    yield f"median {median:+.2f} ms", None
    grown = p95(ours) - p95(theirs)
    yield f"p95 {grown:+.2f} ms (at most {MAX_P95_GROWTH_MS})", grown <= MAX_P95_GROWTH_MS
    if len(ours) > 1:
        each = [p95([a]) - p95([b]) for a, b in zip(ours, theirs, strict=True)]
        error = statistics.stdev(each) / len(each) ** 0.5
        yield f"standard error of that, over {len(each)} turns: {error:.2f} ms", None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10, help=f"of {TURN_INPUTS} inputs each")
    add_beside(parser)
    flags = parser.parse_args()
    ours: Turns = []
    theirs: Turns = []
    builds = [(BIN_DIR, ours), *([(flags.beside, theirs)] if flags.beside else [])]
    for turn in range(flags.turns):
        for bin_dir, turns in builds:
            turns.append(take_turn(bin_dir, phases(turn, flags.turns)))
        builds.reverse()
    heading = f"input to DDP packet, {flags.turns * TURN_INPUTS} inputs at 60 Hz on 18x18"
    missed = report(heading, figures(ours))
    if flags.beside:
        report(f"{heading} ({flags.beside})", figures(theirs))
        missed |= report("growth", growth(ours, theirs))
    sys.exit(missed)


if __name__ == "__main__":
    main()
