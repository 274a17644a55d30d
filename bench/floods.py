"""Checks that no run of messages from one connection costs the wall frames or fills its disk.

Each flood gets a new server, once alone and once beside a player. A still picture is not sent, so
frames are counted as the ticks that began within a period of their time. The longest hold-up is the
most by which one state came later, for its tick, than the one before. The flood `none` gives the
figures of a wall left in peace. It exits with 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from time import perf_counter

from bench.rig.checks import Check, add_beside, report_builds
from bench.rig.flooder import FLOODS, Flood, Flooder, in_turn, join, move
from bench.rig.puppets import Puppet, listen, listen_for, listen_until, operator_status
from bench.rig.wall import GAMES, TICK_S, running_wall

WALLS = {  # a playlist and a size
    "default": ((), 32),
    "costly": (("ricochet", "pong"), 64),
    "ballot": ((GAMES / "brief.py", "ricochet", "pong"), 32),
}
COMPANY = ("alone", "with-player")
PLAYER = Flood(in_turn(*[move] * 29, join), rate_hz=30)  # who joins again if removed
MIN_FPS = 57
MAX_REPLAYS_PER_S = 0.5  # besides the round under way, so 6 in a flood of 10 s
MAX_WRITTEN_KB_PER_S = 200
WARM_UP_S = 1
FLUSH_S = 1.2  # a replay is written once a second


def stored(data_dir: Path) -> dict[Path, int]:
    sizes = {}
    for path in data_dir.rglob("*"):
        try:
            sizes[path] = path.stat().st_size
        except FileNotFoundError:  # a file that was being written under another name
            continue
    return sizes


def longest_hold_up_ms(watcher: Puppet) -> float:
    delays = [at - state["tick"] * TICK_S for at, state in watcher.states]
    return max((later - earlier for earlier, later in pairwise(delays)), default=0) * 1000


def measure(
    flood: Flood, wall_name: str, company: str, seconds: float, bin_dir: Path
) -> Iterator[Check]:
    with running_wall(*WALLS[wall_name], bin_dir=bin_dir) as wall:
        watcher = Puppet(wall.address, "watcher")
        players = [Flooder(wall.address, PLAYER)] if company == "with-player" else []
        present = [watcher, *(player.puppet for player in players)]
        listen_until(present, lambda: all(player.puppet.joined for player in players))
        listen_for(present, WARM_UP_S)
        before, logged = stored(wall.server.data_dir), len(wall.server.output)
        wall.begin()
        del watcher.states[:-1]
        flooder = Flooder(wall.address, flood)
        senders, ends_at = [flooder, *players], perf_counter() + seconds
        while perf_counter() < ends_at:
            idle_s = min([sender.tend() for sender in senders])
            listen([watcher, *(sender.puppet for sender in senders)], idle_s)
        hold_up_ms, felt = longest_hold_up_ms(watcher), wall.felt()
        listen_for([watcher, *(sender.puppet for sender in senders)], FLUSH_S)
        after, logged = stored(wall.server.data_dir), len(wall.server.output) - logged
        benched = [g["game"] for g in operator_status(wall.address)["games"] if g["benched"]]

    fps = (felt.ticks - felt.late_ticks) / felt.seconds
    replays = sum(path.suffix == ".replay" for path in after.keys() - before.keys())
    written_kb = (logged + sum(after.values()) - sum(before.values())) / 1000
    cut_off = any(player.connections > 1 for player in players)
    yield (
        f"{fps:.1f} frames a second of {felt.ticks / felt.seconds:.1f} ticks, longest hold-up "
        f"{hold_up_ms:.0f} ms, server {felt.cpu:.0%}; {replays} replays, {written_kb:.0f} KB; "
        f"benched: {', '.join(benched) or 'none'}; sent {flooder.sent} on {flooder.connections} "
        f"connections{'; the player was cut off' if cut_off else ''}",
        fps >= MIN_FPS
        and replays <= 1 + MAX_REPLAYS_PER_S * seconds
        and written_kb <= MAX_WRITTEN_KB_PER_S * (seconds + FLUSH_S)
        and not benched
        and not cut_off,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--floods", nargs="+", choices=FLOODS, default=list(FLOODS))
    parser.add_argument("--walls", nargs="+", choices=WALLS, default=list(WALLS))
    parser.add_argument("--company", nargs="+", choices=COMPANY, default=COMPANY)
    parser.add_argument("--seconds", type=float, default=10, help="of each flood")
    add_beside(parser)
    flags = parser.parse_args()
    print(
        f"targets: {MIN_FPS} frames a second; at most {MAX_REPLAYS_PER_S} replays and "
        f"{MAX_WRITTEN_KB_PER_S} KB of data and log a second; no game benched"
    )
    missed = False
    for name, wall, company in product(flags.floods, flags.walls, flags.company):
        checks = partial(measure, FLOODS[name], wall, company, flags.seconds)
        missed |= report_builds(f"{name}, {wall} wall, {company}", checks, flags.beside)
    sys.exit(missed)


if __name__ == "__main__":
    main()
