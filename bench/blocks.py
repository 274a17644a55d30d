"""Measures how many lines the Blocks bot clears alone on 32x64, and the CPU time of its ticks.

Run it as `python -m bench.blocks`. It fails if the median misses the target.
"""

import argparse
import statistics
import sys
import time

import numpy as np

from wallcade import Playtest
from wallcade.games.blocks import Blocks

SIZE = (32, 64)
TARGET_LINES = 100
MAX_ROUND_S = 30 * 60


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    lines, ticks_ms, cut = [], [], 0
    for seed in range(parser.parse_args().rounds):
        test = Playtest(Blocks, size=SIZE, people=0, bots=1, seed=seed)
        while not test.finished and test.game.time < MAX_ROUND_S:
            began = time.thread_time()
            test.run()
            ticks_ms.append((time.thread_time() - began) * 1000)
        lines.append(test.game.stats["lines"])
        cut += not test.finished
        print(f"seed {seed}: {lines[-1]} lines in {test.game.time:.0f} s")
    median = statistics.median(lines)
    print(f"median {median} lines (target: over {TARGET_LINES}); {cut} rounds had to be cut")
    print(
        f"CPU a tick: mean {np.mean(ticks_ms):.2f} ms, "
        f"p99.9 {np.percentile(ticks_ms, 99.9):.2f} ms, worst {max(ticks_ms):.2f} ms"
    )
    return int(median <= TARGET_LINES or cut > 0)


if __name__ == "__main__":
    sys.exit(main())
