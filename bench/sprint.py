"""Measures Sprint on each shape: who wins, how long a race is, the cost of a tick, and flashing.

Run it as `python -m bench.sprint`. It fails if mashing or holding the button beats the game's own
bot in more than one race in ten, if a seat wins more than its share, if a tick costs more than its
target, or if the flash limiter touches a frame.
"""

import argparse
import sys
import time
from collections import Counter
from statistics import mean

from tests.support.shapes import SHAPES
from tests.support.sprint_races import STYLES, finishing_times
from wallcade import Playtest, Shape
from wallcade.arcade.flashes import FlashLimiter
from wallcade.games.sprint import Sprint
from wallcade.kit.wall import Wall

SIZES = [(30, 1), (60, 1), (144, 1), (1000, 1), (16, 8), (16, 16), (32, 8), (32, 32), (128, 128)]
WALLS = {f"{width}x{height}": Shape(width, height) for width, height in SIZES} | SHAPES
TARGET_MS = {"32x32": 1.5, "128x128": 5.0}
MIN_BOT_SHARE = 0.9
CHI_SQUARED_LIMIT = 24.3  # eight equal seats exceed it once in 1,000 trials


def play(shape: Shape, bots: int, seed: int) -> tuple[float, int]:
    """The mean CPU time of a tick in ms, and how many frames the flash limiter touched."""
    test = Playtest(Sprint, shape=shape, people=0, bots=bots, seed=seed)
    limiter = FlashLimiter(shape.width, shape.height, 1 / 60, Wall.of_shape(shape).missing)
    ticks, touched, cpu_s = 0, 0, 0.0
    while not test.finished:
        began = time.thread_time()
        test.run()
        cpu_s += time.thread_time() - began
        ticks += 1
        touched += limiter.limit(frame := test._round.frame) is not frame
    return cpu_s / ticks * 1000, touched


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=20, help="of each kind, on each wall")
    parser.add_argument("--walls", nargs="+", default=list(WALLS), choices=list(WALLS))
    options = parser.parse_args()
    failed, wins = False, Counter[int]()
    for name in options.walls:
        shape, seeds = WALLS[name], range(options.races)
        races = [finishing_times(shape, STYLES, seed) for seed in seeds]
        share = mean(times[0] == min(times) for times in races)
        for _ in seeds:
            times = finishing_times(shape, ["bot"] * 8, seed=wins.total())
            wins[times.index(min(times))] += 1
        tick_ms, touched = play(shape, 8, 0)
        touched += play(shape, 4, 1)[1]
        means = (f"{style} {mean(t[n] for t in races):.0f} s" for n, style in enumerate(STYLES))
        print(
            f"{name:8} {', '.join(means)}; the bot won {share:.0%}; "
            f"{tick_ms:.2f} ms a tick; {touched} frames touched",
            flush=True,
        )
        failed |= share < MIN_BOT_SHARE or touched > 0 or tick_ms > TARGET_MS.get(name, tick_ms)
    even = wins.total() / 8
    chi_squared = sum((wins[seat] - even) ** 2 / even for seat in range(8))
    print(f"wins by seat: {[wins[seat] for seat in range(8)]}, chi squared {chi_squared:.1f}")
    return int(failed or chi_squared > CHI_SQUARED_LIMIT)


if __name__ == "__main__":
    sys.exit(main())
