"""Measures the flash limiter: the frames it touches in ordinary play, and its CPU time a tick.

Run it as `python -m bench.flashes`. It fails if a frame of ordinary play is touched, or if the
mean cost in a game misses its target.
"""

import argparse
import sys
from collections.abc import Iterator

import numpy as np

from tests.support.ordinary_play import measure, scenes
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.sound_library import SoundLibrary
from wallcade_shared.frames import Frame
from wallcade_shared.mistakes import Mistake
from wallcade_shared.sizes import parse_size

SIZES = ["16x16", "18x18", "32x8", "32x32", "52x34", "128x128"]
TARGET_US = {"18x18": 60, "128x128": 1000}


def noise(wall: Wall) -> Iterator[Frame]:
    """The dearest picture: every pixel changes at every tick."""
    random = np.random.default_rng(0)
    while True:
        yield random.integers(0, 256, (wall.height, wall.width, 3), np.uint8)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of each scene")
    parser.add_argument("--sizes", nargs="+", default=SIZES)
    parser.add_argument("--games", nargs="+", default=list(catalog.installed()))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sources = [catalog.find(name, catalog.installed()) for name in options.games]
    failed = False
    print("frames touched / frames, and mean CPU a tick")
    for size in options.sizes:
        wall = Wall(*parse_size(size))
        for source in sources:
            try:
                loaded = loading.load(source, wall, SoundLibrary())
            except Mistake as mistake:
                if mistake.code != "too_large":
                    raise
                continue
            line = f"{size:8} {loaded.name:10}"
            for name, film in scenes(loaded, wall, options.seed).items():
                tally = measure(film, wall, options.seconds)
                line += f"  {name} {tally.touched:4}/{tally.frames} {tally.tick_us:4.0f} µs"
                failed |= tally.touched > 0 or tally.tick_us > TARGET_US.get(size, np.inf)
            print(line, flush=True)
        print(f"{size:8} full-wall noise: {measure(noise(wall), wall, 3).tick_us:.0f} µs")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
