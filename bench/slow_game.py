"""Measures input to LED when the game takes most of each tick, and 64 players send at 60 Hz.

Then 200 more players arrive at once, while those go on. It exits with 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter, process_time, sleep

from bench.rig.checks import Check, add_beside, report_builds
from bench.rig.puppets import Puppet, listen, listen_until
from bench.rig.wall import GAMES, Wall, running_wall
from wallcade.load import target
from wallcade.load.crowd import PATIENCE_S, Crowd

PLAYERS = 64
INPUT_HZ = 60
ARRIVALS = 200
TICKS_MS = (5, 12, 16)
TARGET_P95_MS = 60
WARM_UP_S = 1
NAP_S = 0.001
READ_S = 0.05


class BusyPlayers:
    """Owns the seated players, and sends their inputs in turn, evenly spread in time."""

    def __init__(self, wall: Wall) -> None:
        self.players = [Puppet(wall.address, "player") for _ in range(PLAYERS)]
        if not listen_until(self.players, lambda: all(each.joined for each in self.players)):
            raise TimeoutError("the players did not all get a seat")
        self.sent = 0
        self._wall = wall
        self._due = self._read_at = perf_counter()

    def tend(self, _: float = 0) -> None:
        now = perf_counter()
        # After a stall here, a burst of all that is owed would go over the server's limit.
        self._due = max(self._due, now - 2 / INPUT_HZ)
        while self._due <= now:
            player = self.players[self.sent % PLAYERS]
            player.attempt(self._wall.turn_dial, player, player.position[0])
            self.sent += 1
            self._due += 1 / (PLAYERS * INPUT_HZ)
        if now > self._read_at + READ_S:
            self._read_at = now
            listen(self.players, 0)
            self._wall.leds.read()

    def play(self, seconds: float) -> None:
        ends_at = perf_counter() + seconds
        while perf_counter() < ends_at:
            self.tend()
            sleep(NAP_S)


def measure(tick_ms: float, seconds: float, bin_dir: Path) -> Iterator[Check]:
    env = {"BENCH_TICK_MS": tick_ms}
    with running_wall([GAMES / "slow.py"], bin_dir=bin_dir, env=env) as wall:
        busy = BusyPlayers(wall)
        busy.play(WARM_UP_S)
        wall.begin()
        sent, cpu_s = busy.sent, process_time()
        busy.play(seconds)
        rate, own_cpu = (busy.sent - sent) / seconds / PLAYERS, (process_time() - cpu_s) / seconds
        felt = wall.felt()
        led = felt.input_to_led
        yield (
            f"input to LED: median {led.median} ms, p95 {led.p95} ms (under {TARGET_P95_MS})",
            led.p95 < TARGET_P95_MS,
        )
        yield f"{felt.led_fps:.1f} frames a second at the LEDs; server {felt.cpu:.0%}", None
        yield (
            f"each player sent {rate:.1f} inputs a second; crowd {own_cpu:.0%}",
            rate > 0.95 * INPUT_HZ,
        )

        with Crowd(wall.address) as arrivals:
            wall.begin()
            began = perf_counter()
            arrivals.gather("player", ARRIVALS, busy.tend, at_once=ARRIVALS)
            took, got_in = perf_counter() - began, len(arrivals.connections)
            led = wall.felt().input_to_led
        yield (
            f"{got_in} of {ARRIVALS} got in, in {took:.1f} s (each waits {PATIENCE_S:.0f} s)",
            got_in == ARRIVALS,
        )
        yield (
            f"input to LED meanwhile: median {led.median} ms, p95 {led.p95} ms "
            f"(under {TARGET_P95_MS})",
            led.p95 < TARGET_P95_MS,
        )
        lost = [player.lost for player in busy.players if player.lost]
        yield f"{len(lost)} of the seated were cut off", not lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks-ms", nargs="+", type=float, default=TICKS_MS, help="the game's")
    parser.add_argument("--seconds", type=float, default=10, help="for each")
    add_beside(parser)
    flags = parser.parse_args()
    target.allow_sockets(PLAYERS + ARRIVALS)
    missed = False
    for tick_ms in flags.ticks_ms:
        checks = partial(measure, tick_ms, flags.seconds)
        missed |= report_builds(f"a game that takes {tick_ms:g} ms", checks, flags.beside)
    sys.exit(missed)


if __name__ == "__main__":
    main()
