"""Measures each of the crowd's targets through a real server and node, at 60 Hz on 18x18.

It also gives the cost of larger walls, and what a phone takes of the Wi-Fi. It exits with 1 if a
target is missed. `bench.crowd` has the comparison of cost with other servers.
"""

import argparse
import socket
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, pairwise
from time import perf_counter

from bench.games.orbit import Orbit
from bench.rig import checks, wall_sizes
from bench.rig.checks import Check
from bench.rig.crowded_wall import CrowdedWall, crowded_wall
from bench.rig.wall import Felt
from wallcade.load import target
from wallcade.load.crowd import Crowd
from wallcade.load.report import Report

MEASURE_S = 10
STORM, STALLED, STORMS = 500, 200, 3
RECONNECTING, RECONNECTS = 300, 5
CUT_OFF_S = 10  # by when the server has given up on a stalled client
RETURN_S = 4  # for memory to come back
MAX_KEPT_KB = 8  # of a stalled client that has been cut off
QUEUES = (50, 100, 200)


def watched_by(wall: CrowdedWall, watchers: int) -> tuple[Report, Felt, float]:
    alone_kb = wall.processes.resident_kb()
    wall.crowd.gather("watcher", watchers, wall.read_leds)
    wall.wait(1)
    wall.begin()
    report = wall.crowd.measure(MEASURE_S, wall.read_leds)
    return report, wall.felt(), (wall.processes.resident_kb() - alone_kb) / watchers


def watchers(count: int) -> Iterator[Check]:
    with crowded_wall() as wall:
        report, felt, each_kb = watched_by(wall, count)
    mean, slowest = report.fps_mean, report.fps_slowest
    least = {500: 55, 1000: 50}.get(count, round(0.9 * mean, 1))  # or else evenly
    yield f"{report.watchers} got in", report.watchers == count and not report.dropped
    yield f"frames a second: mean {mean}, slowest {slowest} (at least {least})", slowest >= least
    yield f"frames a second at the LEDs: {felt.led_fps:.1f} (at least 57)", felt.led_fps >= 57
    led = felt.input_to_led
    met = led.p95 < 27 if count == 500 else None
    yield f"input to LED: median {led.median} ms, p95 {led.p95} ms (with 500, under 27)", met
    yield f"memory: {each_kb:.1f} KB each (at most 35)", each_kb <= 35
    cost_us = felt.cpu * report.seconds / report.frames * 1e6
    yield f"CPU: {cost_us:.1f} us a frame; server {felt.cpu:.0%}, crowd {report.own_cpu:.0%}", None
    yield f"{felt.skipped} frames skipped; {felt.late_ticks} ticks over a period late", None


def punctual(when: str, felt: Felt) -> Check:
    return (
        f"{when}: {felt.late_ticks} ticks over a period late, the latest within "
        f"{felt.latest_ms:g} ms; longest gap at the LEDs {felt.longest_gap_ms:.0f} ms",
        felt.late_ticks == 0,
    )


def returned(sizes_kb: list[float], peak_kb: float, allowed_kb: float) -> Check:
    """`sizes_kb` has the memory before the first visit, and after each."""
    sizes = ", ".join(f"{size / 1000:.1f}" for size in sizes_kb[1:])
    return (
        f"memory: {sizes_kb[0] / 1000:.1f} MB before, {peak_kb / 1000:.1f} at the peak, {sizes} "
        f"after (at most {allowed_kb / 1000:g} MB more)",
        sizes_kb[-1] - sizes_kb[0] <= allowed_kb,
    )


def storm(secure: bool) -> Iterator[Check]:
    with crowded_wall() as wall:
        sizes_kb, peak_kb = [wall.processes.resident_kb()], 0.0
        for _ in range(STORMS):
            wall.begin()
            with Crowd(wall.secure_address() if secure else wall.address) as arrivals:
                began = perf_counter()
                arrivals.gather("watcher", STORM, wall.tend, at_once=STORM)
                took = perf_counter() - began
                arrivals.stay(RETURN_S, wall.tend)  # through their first pings
                yield (
                    f"{len(arrivals.connections)} got in, in {took:.2f} s",
                    len(arrivals.connections) == STORM,
                )
                yield punctual("arriving", wall.felt())
                peak_kb = max(peak_kb, wall.processes.resident_kb())
                wall.begin()
            wall.wait(RETURN_S)
            yield punctual("leaving", wall.felt())
            sizes_kb.append(wall.processes.resident_kb())
        sizes = ", ".join(f"{size / 1000:.1f}" for size in sizes_kb)
        yield (
            f"memory before, and after each crowd: {sizes} MB, with a peak of "
            f"{peak_kb / 1000:.1f} (no growth from one crowd to the next, to the nearest MB)",
            all(round((b - a) / 1000) <= 0 for a, b in pairwise(sizes_kb[1:])),
        )


def reconnect() -> Iterator[Check]:
    """Phones whose Wi-Fi keeps failing: they all come over TLS, go, and at once come again."""
    with crowded_wall() as wall:
        address, got_in = wall.secure_address(), []
        wall.begin()
        for _ in range(RECONNECTS):
            with Crowd(address) as phones:
                phones.gather("player", RECONNECTING, wall.tend, at_once=RECONNECTING)
                got_in.append(len(phones.connections))
        felt = wall.felt()
    yield f"{got_in} got in, in {felt.seconds:.1f} s", set(got_in) == {RECONNECTING}
    yield f"frames a second at the LEDs: {felt.led_fps:.1f} (at least 59)", felt.led_fps >= 59
    yield f"longest gap: {felt.longest_gap_ms:.0f} ms (at most 50)", felt.longest_gap_ms <= 50


def tick() -> Iterator[Check]:
    with crowded_wall() as wall:
        wall.begin()
        wall.wait(MEASURE_S)
        felt = wall.felt()
    both_ms, game_ms = (cpu * felt.seconds / felt.ticks * 1000 for cpu in (felt.cpu, felt.game_cpu))
    yield (
        f"CPU for a tick with a node, a player and no watcher: {both_ms:.2f} ms, of which "
        f"{game_ms:.2f} in the game's process (at most 0.9)",
        both_ms <= 0.9,
    )


def stalled() -> Iterator[Check]:
    with crowded_wall() as wall, Crowd(wall.address) as stuck:
        before_kb = wall.processes.resident_kb()
        stuck.gather("watcher", STALLED, wall.tend)
        for each in stuck.connections:  # or the kernel would go on taking frames in their place
            each.websocket.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        wall.begin()
        wall.wait(CUT_OFF_S / 2)
        peak_kb = wall.processes.resident_kb()
        wall.wait(CUT_OFF_S / 2 + RETURN_S)
        yield punctual("stalled", wall.felt())
        left = wall.metrics()["wallcade_clients", "watcher"]
        yield f"{left:.0f} of {len(stuck.connections)} are still connected", left == 0
        yield returned([before_kb, wall.processes.resident_kb()], peak_kb, MAX_KEPT_KB * STALLED)


def players() -> Iterator[Check]:
    with crowded_wall() as wall:
        present, p95s, rates = 1, [], []
        for count in (Orbit.max_players, *QUEUES):
            wall.crowd.gather("player", count - present, wall.read_leds)
            present = count
            wall.wait(1)
            waiting = cycle([each for each in wall.crowd.connections if not each.controls])

            def shuffle(_: float, waiting: Iterator = waiting) -> None:
                """Someone goes to the back five times a second, so that places keep changing."""
                wall.leds.read()
                if connection := next(waiting, None):
                    connection.emit("leave", {})
                    connection.emit("join", {})

            wall.begin()
            report = wall.crowd.measure(MEASURE_S / 2, shuffle)
            felt = wall.felt()
            p95s.append((led := felt.input_to_led).p95)
            rates.append(report.bytes / report.seconds / count)
            yield (
                f"{report.players} players: input to LED median {led.median} ms, p95 {led.p95} ms; "
                f"{rates[-1] / 1000:.1f} KB a second each; server {felt.cpu:.0%}",
                report.players == count and not report.dropped,
            )
    yield (
        f"p95 for the seated grew by {p95s[-1] - p95s[0]:.1f} ms (under 3)",
        p95s[-1] - p95s[0] < 3,
    )
    growth = rates[-1] / rates[1]
    yield f"traffic each, {QUEUES[-1]} against {QUEUES[0]}: x{growth:.2f} (under 1.2)", growth < 1.2


def walls() -> Iterator[Check]:
    for side in (64, 128):
        with crowded_wall(side) as wall:
            wall.crowd.gather("watcher", 100, wall.read_leds)
            wall.begin()
            report = wall.crowd.measure(MEASURE_S / 2, wall.read_leds)
            felt = wall.felt()
        yield (
            f"{side}x{side} with 100 watchers: {felt.tick_ms:.2f} ms a tick, "
            f"{report.bytes / report.frames:.0f} bytes a frame, "
            f"{report.fps_slowest} frames a second",
            None,
        )


ROWS: dict[str, Callable[[], Iterator[Check]]] = {
    "500": partial(watchers, 500),
    "1000": partial(watchers, 1000),
    "3000": partial(watchers, 3000),
    "tick": tick,
    "storm": partial(storm, secure=False),
    "storm-https": partial(storm, secure=True),
    "reconnect": reconnect,
    "stalled": stalled,
    "players": players,
    "walls": walls,
    "phones": lambda: ((line, None) for line in wall_sizes.lines()),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    target.allow_sockets(3000)
    missed = False
    for name in parser.parse_args().rows:
        missed |= checks.report(name, ROWS[name]())
    sys.exit(missed)


if __name__ == "__main__":
    main()
