"""Measures the targets for a seated crowd, through a real server and node at 60 Hz on 32x32.

The game is Rally, and every player moves. It takes about five minutes, needs Linux, Chromium, Node
20 and npm, and exits with 1 if a target is missed.
"""

import argparse
import sqlite3
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from math import nan
from pathlib import Path
from statistics import fmean
from time import perf_counter, process_time

import numpy as np
import psutil

from bench.rig import checks, page, peers
from bench.rig.checks import Check
from bench.rig.processes import ProcessTree
from bench.rig.seated_wall import GAME, KEPT_UP, SIDE, SeatedWall, seated_wall
from bench.rig.wall import GAMES, running_server
from wallcade.load import target
from wallcade.load.crowd import Crowd

FULL = 1000
SETTLE_S = 4  # through the first pings
MAX_KB_EACH = 50
MAX_MEGABITS = 10  # a second, to all phones
SCANNERS, SCANNING_S, PLAYING_WITHIN_S, MAX_PAGE_KB = 500, 5, 10, 60
DOWNLOADS_AT_ONCE = 8
ROUND_S = 25
TWO_PERIODS_MS = 33
COMPARED, COMPARED_HZ, TURNS = 500, 10, 3
PEERS_SHARE, MAX_RALLY_US = 0.75, 30  # of the CPU that an input adds
FULL_MACHINE = 0.95  # of all its cores


def playing(
    count: int, hz: int, fps: int, p95_ms: int, pictures: int, seconds: float
) -> Iterator[Check]:
    with seated_wall() as wall:
        alone_kb = wall.processes.resident_kb()
        wall.seat(count)
        wall.wait(SETTLE_S)
        wall.begin()
        began, before = perf_counter(), {phone: phone.bytes_with_headers() for phone in wall.phones}
        for phone in wall.phones:
            phone.counts.clear()
            phone.trace.states = 0
        wall.wait(seconds)
        sent = sum(phone.bytes_with_headers() - before[phone] for phone in wall.phones)
        megabits = sent * 8e-6 / (perf_counter() - began)
        spell, each_kb = wall.spell(), (wall.processes.resident_kb() - alone_kb) / count
        rate, led_fps = spell.inputs_per_s / count, spell.felt.led_fps
        yield (
            f"{wall.playing()} are playing, at {rate:.1f} inputs a second ({hz})",
            wall.playing() == count and rate > KEPT_UP * hz,
        )
        yield f"frames a second at the LEDs: {led_fps:.1f} (at least {fps})", led_fps >= fps
        yield spell.latency(p95_ms)
        yield f"memory: {each_kb:.1f} KB each (at most {MAX_KB_EACH})", each_kb <= MAX_KB_EACH
        yield (
            f"to all phones: {megabits:.2f} Mbit/s (under {MAX_MEGABITS})",
            megabits < MAX_MEGABITS,
        )
        yield from served(wall, pictures, seconds)
        yield spell.cpu()


def served(wall: SeatedWall, least_fps: int, seconds: float) -> Iterator[Check]:
    def spread(what: str, counts: list[int]) -> str:
        least, most, mean = min(counts), max(counts), fmean(counts)
        return f"{what} a phone in {seconds:g} s: {least} to {most}, mean {mean:.1f}"

    pictures = [phone.trace.states for phone in wall.phones]
    yield spread("pictures", pictures), min(pictures) >= 0.9 * fmean(pictures) - 1
    fps = fmean(pictures) / seconds
    yield f"pictures a second at a phone: {fps:.1f} (at least {least_fps})", fps >= least_fps
    for event in ("you", "show"):
        counts = [phone.counts[event] for phone in wall.phones]
        yield spread(f"`{event}`", counts), min(counts) > 0


def scanning(_: float) -> Iterator[Check]:
    with running_server(["rally"], SIDE) as (server, _):
        files = page.files_to_join(server)
    kb = sum(files.values()) / 1000
    yield f"the page: {kb:.1f} KB in {len(files)} files (under {MAX_PAGE_KB})", kb < MAX_PAGE_KB
    yield f"for them all: {kb * SCANNERS * 8e-3:.0f} Mbit, outside `phone_megabits`", None
    with seated_wall() as wall, ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as downloaders:
        there, downloads, scanned = wall.playing(), [], 0
        wall.begin()
        began = perf_counter()
        while (scanned < SCANNERS or downloads) and wall.phones:
            if scanned < min((perf_counter() - began) / SCANNING_S, 1) * SCANNERS:
                downloads.append(downloaders.submit(page.download, wall.server, [*files]))
                scanned += 1
            elif downloads and downloads[0].done():
                downloads.pop(0).result()
                wall.crowd.invite("player")
            else:
                wall.wait(0.005)
        wall.wait_for(lambda: wall.playing() == there + SCANNERS)
        took, spell, got_in = perf_counter() - began, wall.spell(), wall.playing() - there
    yield (
        f"{got_in} were playing {took:.1f} s after the first scan (at most {PLAYING_WITHIN_S})",
        got_in == SCANNERS and took <= PLAYING_WITHIN_S,
    )
    yield spell.latency()
    yield f"frames a second at the LEDs: {spell.felt.led_fps:.1f}", None
    yield spell.cpu()


def turnover(_: float) -> Iterator[Check]:
    with seated_wall(ROUND_S) as wall:
        ends_at = perf_counter() + ROUND_S

        def heard(phase: str) -> int:
            return sum(phone.phase == phase for phone in wall.phones)

        wall.seat(FULL)
        wall.wait(ends_at - 3 - perf_counter())
        wall.begin()
        wall.wait_for(lambda: heard("results") > 0)
        took = wall.wait_for(lambda: heard("results") == FULL, 4)
        yield (
            f"{heard('results')} phones had the result {took:.1f} s after the first",
            heard("results") == FULL,
        )
        wall.wait(3 - took)
        shown = sorted(phone.latest["you"]["score"] or 0 for phone in wall.phones)
        ending = wall.spell()
        wall.begin()
        wall.wait_for(lambda: heard("countdown") > 0)
        wall.wait_for(lambda: heard("play") == FULL)
        wall.wait(1)
        starting, again = wall.spell(), wall.playing()
        with closing(sqlite3.connect(wall.server.data_dir / "scores.db")) as scores:
            rows = scores.execute("SELECT score FROM scores WHERE game = ?", [GAME])
            kept = sorted(score for (score,) in rows)
    yield (
        f"{len(kept)} scores saved, adding up to {sum(kept)}; the phones' add up to {sum(shown)}",
        len(kept) == FULL and kept == shown,
    )
    yield ending.punctuality("ending", TWO_PERIODS_MS)
    yield ending.cpu()
    yield f"{again} are in the next round", again == FULL
    yield starting.punctuality("starting", TWO_PERIODS_MS)
    yield starting.cpu()


def rates(crowd: Crowd, server: ProcessTree, seconds: float, moving: bool) -> np.ndarray:
    """In a second: inputs, and the CPU of the server with its children, alone, and of ourselves."""

    def counts() -> np.ndarray:
        cpu_s = server.cpu_s(), server.own_cpu_s(), process_time()
        return np.array([perf_counter(), crowd.moves, *cpu_s])

    crowd.moving = moving
    crowd.stay(0.3)
    before = counts()
    crowd.stay(seconds)
    grown = counts() - before
    return grown[1:] / grown[0]


def input_cost(name: str, folder: Path, game: object, seconds: float) -> tuple[float, str]:
    """The µs of CPU that each input adds to those of the same crowd keeping still.

    It is not a number if the machine was full, since inputs then take the place of ticks.
    """

    class Player(peers.connection_to(name)):
        fps = timed_seats = 0

    with (
        peers.running(name, folder, game, SIDE) as (port, server),
        Crowd(target.locate(f"127.0.0.1:{port}"), Player) as crowd,
    ):
        crowd.gather("player", COMPARED)
        crowd.stay(SETTLE_S)
        psutil.cpu_percent()
        each = partial(rates, crowd, server, seconds / TURNS / 2)
        still, moving = np.median([(each(False), each(True)) for _ in range(TURNS)], axis=0)
        busy = psutil.cpu_percent() / 100
    inputs, both, own, crowd_cpu = moving
    cost_us, own_us = (moving - still)[1:3] / inputs * 1e6
    sound = inputs > KEPT_UP * COMPARED * COMPARED_HZ and busy < FULL_MACHINE
    return cost_us if sound else nan, (
        f"{cost_us:.1f} µs ({own_us:.1f} in the server's own process) at {inputs:.0f} a second; "
        f"CPU: server {own:.0%}, game {both - own:.0%}, load generator {crowd_cpu:.0%}"
        f"{'' if sound else '; void, as the machine was full'}"
    )


def beside_peers(seconds: float) -> Iterator[Check]:
    names, costs = ("wallcade", "socketio", "colyseus"), {}
    with peers.installed(names) as folder:
        for name in names:
            costs[name], figure = input_cost(name, folder, GAMES / "mean.py", seconds)
            yield f"{peers.TITLES[name]}: {figure}", None
        rally_us, figure = input_cost("wallcade", folder, GAMES / f"{GAME}.py", seconds)
        yield f"Wallcade in Rally: {figure} (at most {MAX_RALLY_US} µs)", rally_us <= MAX_RALLY_US
    node, colyseus = (costs["wallcade"] / costs[name] for name in names[1:])
    yield (
        f"{node:.2f} times Node socket.io's, {colyseus:.2f} times Colyseus's "
        f"(at most {PEERS_SHARE} of either)",
        node <= PEERS_SHARE and colyseus <= PEERS_SHARE,
    )


ROWS: dict[str, tuple[str, Callable[[float], Iterator[Check]]]] = {
    "500": ("500 players", partial(playing, 500, 10, 59, 35, 5)),
    "1000": ("1,000 players", partial(playing, FULL, 5, 57, 60, 2)),
    "scan": (f"{SCANNERS} scan the code within {SCANNING_S} s", scanning),
    "round": ("a round ends and starts with 1,000 seated", turnover),
    "peers": (f"CPU for each input, from {COMPARED} players", beside_peers),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument(
        "--seconds", type=float, default=20, help="for each steady figure; at most 30"
    )
    flags, missed = parser.parse_args(), False
    target.allow_sockets(FULL)
    for name in flags.rows:
        heading, measure = ROWS[name]
        missed |= checks.report(heading, measure(flags.seconds))
    sys.exit(missed)


if __name__ == "__main__":
    main()
