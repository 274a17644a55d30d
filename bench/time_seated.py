"""Measures how much of their time a crowd that never votes has a seat, and a newcomer's wait.

Run it as `python -m bench.time_seated`. It simulates the default games on 32x32. Each seed starts
with another game, so seven seeds in a row cover them all.
"""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from statistics import mean

from bench.rig.checks import Check, report
from tests.support.evening import share_seated, wait_behind_pockets

TARGET_SHARE = 0.85
WAIT_ERROR_S = 15
ARRIVING_S = (5, 30, 120)  # over which the crowd arrives, by seed
NEWCOMER_AFTER_S = (2, 12, 25)


def shares(sizes: list[int], seeds: list[int]) -> Iterator[Check]:
    for people in sizes:
        found = [share_seated(people, seed, ARRIVING_S[seed % 3]) for seed in seeds]
        text = f"{people} people: mean {mean(found):.0%}, worst {min(found):.0%}"
        yield text, min(found) >= TARGET_SHARE


def waits(pockets: int, seeds: list[int]) -> Iterator[Check]:
    for seed in seeds:
        told_s, real_s = wait_behind_pockets(pockets, seed, NEWCOMER_AFTER_S[seed % 3])
        text = f"seed {seed}: told {told_s} s, and waited {real_s:.0f}"
        yield text, abs(told_s - real_s) <= WAIT_ERROR_S


def main() -> bool:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="*", default=[300])
    parser.add_argument("--pockets", type=int, default=200)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(7)))
    args = parser.parse_args()
    missed = report(f"time seated (at least {TARGET_SHARE:.0%})", shares(args.people, args.seeds))
    title = f"a newcomer behind {args.pockets} idle phones (told within {WAIT_ERROR_S} s)"
    return missed | report(title, waits(args.pockets, args.seeds))


if __name__ == "__main__":
    sys.exit(main())
