"""Times the owner's requests with a long record, and the gaps that they cause at the LEDs.

A real server and node run Rally at 60 Hz with 50 playing. It needs Linux, and exits with 1 if a
target is missed.
"""

import argparse
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import product
from pathlib import Path
from urllib.parse import quote

import psutil

from bench.rig.checks import Check, report
from bench.rig.record import fill
from bench.rig.seated_wall import SeatedWall, seated_wall
from bench.rig.wall import running_wall
from wallcade.load.target import allow_sockets

PLAYERS = 50
MAX_GAP_MS = 50
MAX_QUERY_MS = 300
MIN_FPS = 59
QR_LOOPS, QR_S = 6, 3
IDLE_CONNECTIONS = 10_000
LARGE_SIDE, LARGE_S, MIN_LARGE_FPS = 512, 10, 33


def during(
    wall: SeatedWall, what: str, job: Callable[[], object], within_ms: float | None = None
) -> Check:
    """Do the job in a thread, while the crowd plays."""

    def timed() -> float:
        began = time.perf_counter()
        job()
        return (time.perf_counter() - began) * 1000

    wall.begin()
    with ThreadPoolExecutor(1) as pool:
        doing = pool.submit(timed)
        wall.wait(0.3)
        wall.wait_for(doing.done, patience_s=600)
    felt, took_ms = wall.felt(), doing.result()
    bound = f" (at most {within_ms})" if within_ms else ""
    return (
        f"{what}: {took_ms:.0f} ms{bound}; longest gap {felt.longest_gap_ms:.0f} ms, "
        f"{felt.led_fps:.1f} frames a second",
        felt.longest_gap_ms <= MAX_GAP_MS
        and took_ms <= (within_ms or took_ms)
        and (felt.seconds < QR_S or felt.led_fps >= MIN_FPS),
    )


def call(wall: SeatedWall, path: str, body: object = None) -> object:
    status, content = wall.server.api("POST" if body else "GET", path, body)
    if status != 200:
        raise RuntimeError(f"{path} was answered with {status}: {content}")
    return content


def queries(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    nights = call(wall, "/api/nights")
    night = "since={since}&until={until}".format(**nights[len(nights) // 2])
    searches = [f"name={quote(name)}" for name in ("a", "józef", "nobody at all")]
    for path in (
        *("nights", f"figures?{night}", "figures", "rounds", f"rounds?{night}"),
        *(f"{route}?{search}" for route in ("rounds", "visitors") for search in searches),
        *(f"visitors/{keys[0]}", "replays", "scores", "leaders"),
    ):
        yield during(wall, path, partial(call, wall, f"/api/{path}"), MAX_QUERY_MS)


def exports(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    for path in (
        *map(".".join, product(("rounds", "scores", "figures"), ("csv", "xlsx"))),
        "backup",
    ):
        yield during(wall, path, partial(call, wall, f"/api/{path}"))


def moderation(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    def act(do: str, key: str) -> Callable[[], object]:
        return partial(call, wall, "/api/moderation", {"do": do, "visitor": key})

    yield during(wall, "remove", act("remove", keys[0]), MAX_QUERY_MS)
    with ThreadPoolExecutor(1) as pool:
        export = pool.submit(call, wall, "/api/rounds.csv")
        wall.wait(0.2)
        yield during(wall, "remove, during a CSV", act("remove", keys[1]), MAX_QUERY_MS)
        wall.wait_for(export.done, patience_s=600)
    yield during(wall, "erase", act("erase", keys[2]))


def strangers(wall: SeatedWall, keys: list[str]) -> Iterator[Check]:
    def loop_on_qr(until: float) -> None:
        while time.perf_counter() < until:
            wall.server.get("/qr.svg")

    def six_loops() -> None:
        with ThreadPoolExecutor(QR_LOOPS) as pool:
            list(pool.map(loop_on_qr, [time.perf_counter() + QR_S] * QR_LOOPS))

    def hold(stack: ExitStack, port: int, start: bytes) -> None:
        for number in range(IDLE_CONNECTIONS):
            held = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            with suppress(ConnectionError):
                held.sendall(start * (number % 2))

    yield during(wall, f"{QR_LOOPS} loops on /qr.svg", six_loops)
    allow_sockets(IDLE_CONNECTIONS + 2 * PLAYERS)
    listening = psutil.Process(wall.server.process.pid).net_connections("tcp")
    [tls_port] = {c.laddr.port for c in listening if c.status == "LISTEN"} - {wall.server.port}
    for scheme, port, start in (
        ("http", wall.server.port, b"GET /play HTTP/1.1\r\nHost: wa"),
        ("https", tls_port, b"\x16\x03\x01\x02\x00\x01"),
    ):
        before_kb, before = wall.processes.resident_kb(), wall.playing()
        with ExitStack() as stack:
            what = f"{IDLE_CONNECTIONS:,} idle and half-sent {scheme} connections"
            yield during(wall, what, partial(hold, stack, port, start))
            yield during(wall, "/play behind them", partial(wall.server.get, "/play"))
            wall.seat(before + 10)
            grown_mb = (wall.processes.resident_kb() - before_kb) / 1000
            joined = wall.playing() - before
            yield f"they take {grown_mb:.0f} MB, and {joined} of 10 more people join", joined == 10


def large_wall() -> Iterator[Check]:
    with running_wall(["rally"], LARGE_SIDE) as bare:
        wall = SeatedWall(bare)
        with wall.crowd:
            wall.crowd.gather("player", 2)
            wall.wait_for(lambda: wall.playing() == 2)
            wall.begin()
            wall.wait(LARGE_S)
            felt = wall.felt()
    yield (
        f"{felt.led_fps:.1f} frames a second at the LEDs (over {MIN_LARGE_FPS}), of "
        f"{felt.ticks / felt.seconds:.1f} ticks; CPU a tick: game "
        + ", ".join(
            f"{name}{share * felt.seconds / felt.ticks * 1000:.1f} ms"
            for name, share in (
                ("", felt.game_cpu),
                ("server ", felt.cpu - felt.game_cpu),
                ("node ", felt.node_cpu),
            )
        ),
        felt.led_fps > MIN_LARGE_FPS,
    )


PARTS = {part.__name__: part for part in (queries, exports, moderation, strangers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--large", action="store_true", help="measure Rally at 512x512 instead")
    options = parser.parse_args()
    if options.large:
        sys.exit(report(f"Rally at {LARGE_SIDE}x{LARGE_SIDE}", large_wall()))
    with tempfile.TemporaryDirectory() as folder:
        keys = fill(Path(folder), options.rounds, options.seed)
        began = time.perf_counter()
        with seated_wall(round_s=3600, stored=Path(folder)) as wall:
            wall.seat(PLAYERS)
            call(wall, "/api/rounds")
            print(f"the record is open {time.perf_counter() - began:.1f} s after the start")
            missed = report("with no request", [during(wall, "rest", partial(time.sleep, QR_S))])
            for name in options.parts:
                missed |= report(f"{name} (gaps at most {MAX_GAP_MS} ms)", PARTS[name](wall, keys))
    sys.exit(missed)


if __name__ == "__main__":
    main()
