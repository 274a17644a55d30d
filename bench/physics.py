"""Measures a step of the physics library, and how its cost grows with the number of bodies.

Run it as `python -m bench.physics`. Bodies of mixed shapes, from 1 to 32 px across, lie at random
in a closed room with 100 px² for each. The balls start clear of them, at up to 60 px/s.
"""

import argparse
import statistics
import sys
import time
from itertools import pairwise
from math import cos, sin, sqrt, tau
from random import Random

from bench.rig.checks import Check, report
from wallcade.kit.physics import Ball, Box, Circle, Segment, World

STILL, MOVING = 2000, 400
TARGET_MS = 16
TARGET_GROWTH = 10  # for ten times the bodies
ROOM_PX2_PER_BODY = 100
STEPS = 120


def build(times: int) -> World:
    random, world = Random(1), World()
    side = sqrt((STILL + MOVING) * times * ROOM_PX2_PER_BODY)
    for start, end in pairwise([(0, 0), (side, 0), (side, side), (0, side), (0, 0)]):
        world.add(Segment(start, end))

    def size(most: float) -> float:
        return min(random.paretovariate(1.3), most)

    def polar(length: float) -> tuple[float, float]:
        angle = random.uniform(0, tau)
        return length * cos(angle), length * sin(angle)

    for index in range(STILL * times):
        x, y = random.uniform(0, side), random.uniform(0, side)
        dx, dy = polar(size(16))
        shapes = (
            Circle((x, y), size(32) / 2),
            Box((x, y), size(32), size(32)),
            Segment((x - dx, y - dy), (x + dx, y + dy), random.choice([0, 1])),
        )
        world.add(shapes[index % 3])
    balls = 0
    while balls < MOVING * times:
        center, radius = (random.uniform(0, side), random.uniform(0, side)), size(8) / 2
        if not world.touching(center, radius):
            world.add(Ball(center, radius, velocity=polar(random.uniform(10, 60)), mass=radius**2))
            balls += 1
    return world


def measure(times: int, copies: int = 1) -> float:
    worlds, spent_ms, hits = [build(times) for _ in range(copies)], [], 0
    for _ in range(STEPS):
        began = time.process_time()
        hits += sum(len(world.step(1 / 60)) for world in worlds)
        spent_ms.append((time.process_time() - began) * 1000)
    mean = statistics.mean(spent_ms)
    print(
        f"{copies} of {STILL * times} still, {MOVING * times} moving: {mean:.1f} ms of CPU a step, "
        f"worst {max(spent_ms):.1f} ms, {hits / STEPS:.0f} bounces a step"
    )
    return mean


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    small, large = measure(1), measure(10)
    apart = measure(1, copies=10)  # exactly ten times the work, so any more is the cache's doing
    growth = large / small
    checks: list[Check] = [
        (f"a step takes {small:.1f} ms (at most {TARGET_MS})", small <= TARGET_MS),
        (
            f"ten times the bodies cost {growth:.1f} times as much (at most {TARGET_GROWTH})",
            growth <= TARGET_GROWTH,
        ),
        (f"ten separate small worlds cost {apart / small:.1f} times as much", None),
    ]
    return report("targets", checks)


if __name__ == "__main__":
    sys.exit(main())
