"""Measures each built-in game with bots in its seats: CPU time a tick, and bytes a frame.

Every seat is taken, up to the 1,000 for which the targets are set. `--bots` changes that number.
Run it as `python -m bench.drawing`. With `--beside` and the Python of another build, such as a
clone of 0.1.0, it measures that too, turn about. It fails if a game misses a target.
"""

import argparse
import json
import subprocess
import sys
import time
from importlib.metadata import entry_points

from wallcade import Playtest
from wallcade_shared.frames import encode

GAMES = ["snake", "starlords", "ricochet", "blocks", "pong"]
NEWER_GAMES = ["sprint", "swarm", "rally", "pulse", "mural", "quiz", "doodle"]  # not in 0.1.0
TARGET_US = {32: 1500, 128: 5000}  # by the wall's side
TARGET_RATIO = {32: 2.0}  # of the other build's time
TICKS_PER_S = 60


def measure(name: str, side: int, seconds: float, bots: int) -> dict[str, float]:
    """This runs in the other build too, so it uses only what 0.1.0 had."""
    (point,) = (p for p in entry_points(name=name) if p.group.startswith("wallcade."))
    game = point.load()
    ticks, test, cpu_s, size, lit = round(seconds * TICKS_PER_S), None, 0.0, 0, 0.0
    for tick in range(ticks):
        if test is None or test.finished:
            seats = min(game.seats(side, side), bots)
            test = Playtest(game, size=(side, side), people=0, bots=seats, seed=tick)
        began = time.thread_time()
        test.run()
        cpu_s += time.thread_time() - began
        if tick % 10 == 0:
            size += len(encode(test._round.frame))
            lit += test._round.frame.any(axis=2).mean()
    samples = len(range(0, ticks, 10))
    return {"us": cpu_s / ticks * 1e6, "bytes": size / samples, "lit": lit / samples}


def measure_in(python: str, name: str, side: int, seconds: float, bots: int) -> dict[str, float]:
    command = [python, "-I", __file__, "--one", name, str(side), "--seconds", str(seconds)]
    command += ["--bots", str(bots)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="PYTHON", help="of the build to compare with")
    parser.add_argument("--seconds", type=float, default=40, help="of play")
    parser.add_argument("--bots", type=int, default=1000, help="at most")
    parser.add_argument("--games", nargs="+", default=GAMES + NEWER_GAMES)
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        name, side = options.one
        print(json.dumps(measure(name, int(side), options.seconds, options.bots)))
        return 0
    failed = False
    for side, target_us in TARGET_US.items():
        for name in options.games:
            beside = [options.beside] if options.beside and name not in NEWER_GAMES else []
            pythons = [*beside, sys.executable]
            builds = [
                measure_in(python, name, side, options.seconds, options.bots) for python in pythons
            ]
            ratio = builds[-1]["us"] / builds[0]["us"]
            missed = builds[-1]["us"] > target_us or ratio > TARGET_RATIO.get(side, ratio)
            failed |= missed
            figures = [
                " → ".join(format(build[key], form) for build in builds) + unit
                for key, form, unit in [("us", "4.0f", " µs"), ("bytes", "4.0f", " B")]
            ]
            lit = " → ".join(f"{build['lit']:4.0%}" for build in builds)
            print(f"{f'{side}x{side}':8}{name:10}", *figures, f"{lit} lit", "MISSED" * missed)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
