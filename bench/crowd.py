"""Sets Wallcade beside stock `sio.emit`, Node socket.io and Colyseus, under the same crowd.

Each server sends the same 18x18 frames at 60 Hz to one player and so many watchers. The peers only
send; Wallcade also runs the game, and limits, compresses and records its frames. The peers'
packages are installed into a temporary folder, which needs Node 20 and npm. It exits with 1 if a
target is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from bench.games import orbit
from bench.rig import checks, peers
from bench.rig.checks import Check
from bench.rig.crowd_plot import Point, plot
from bench.rig.peers import TITLES
from bench.rig.processes import ProcessTree
from bench.rig.wall import SIDE
from wallcade import Canvas
from wallcade.load import target
from wallcade.load.crowd import Crowd
from wallcade_shared import frames

PLOT = Path(__file__).parent.parent / "docs" / "media" / "crowd.png"
SIZES = (100, 250, 500, 1000, 1500, 2000)
COMPARED = (500, 1500)  # watchers, with whom a frame may cost at most what it costs Colyseus
MAX_STOCK_WATCHERS = 1000  # with more, letting them in takes minutes
WARM_UP_S = 1.5  # for Node's compiler


def pictures() -> Iterator[bytes]:
    for tick in range(orbit.LOOP_TICKS):
        orbit.paint(canvas := Canvas(SIDE, SIDE), SIDE, SIDE, tick)
        canvas.pixel(0, 0, (tick, 1, 2))  # the player's
        yield frames.encode(canvas.pixels)


def measure(
    name: str, port: int, server: ProcessTree, sizes: list[int], seconds: float
) -> list[Point]:
    """Grow one crowd through the sizes."""
    address, points, present = target.locate(f"127.0.0.1:{port}"), [], 0
    with Crowd(address, peers.connection_to(name)) as crowd:
        crowd.gather("player", 1)
        crowd.stay(WARM_UP_S)
        alone_kb = server.resident_kb()
        for size in sizes:
            if name == "stock" and size > MAX_STOCK_WATCHERS:
                break
            print(f"{TITLES[name]}, {size} watchers", file=sys.stderr)
            crowd.gather("watcher", size - present)
            present = size
            crowd.stay(WARM_UP_S)
            cpu: list[tuple[float, float]] = []
            report = crowd.measure(seconds, lambda at, cpu=cpu: cpu.append((at, server.cpu_s())))
            (began, before), (ended, after) = cpu[0], cpu[-1]
            share = (after - before) / (ended - began)
            cost_us = share * report.seconds / max(report.frames, 1) * 1e6
            each_kb = (server.resident_kb() - alone_kb) / size
            points.append(Point(TITLES[name], size, cost_us, share, each_kb, report))
    return points


def table(points: list[Point]) -> Table:
    rows = Table("watchers", "server", box=box.MARKDOWN)
    for heading in (
        *("µs a frame", "CPU", "frames/s", "slowest", "KB each"),
        *("player ms", "p95", "watcher ms", "p95", "lost", "crowd's CPU"),
    ):
        rows.add_column(heading, justify="right")
    for point in sorted(points, key=lambda point: point.watchers):
        report = point.report
        latencies = (report.player_latency_ms, report.watcher_latency_ms)
        rows.add_row(
            *(f"{point.watchers:,}", point.server, f"{point.cost_us:.1f}", f"{point.cpu:.0%}"),
            *(str(report.fps_mean), str(report.fps_slowest), f"{point.each_kb:.0f}"),
            *(
                f"{getattr(ms, at):.0f}" if ms else "-"
                for ms in latencies
                for at in ("median", "p95")
            ),
            str(sum(report.failed.values()) + sum(report.dropped.values())),
            f"{report.own_cpu:.0%}",
        )
    return rows


def beside_colyseus(points: list[Point]) -> Iterator[Check]:
    costs = {(point.server, point.watchers): point.cost_us for point in points}
    for size in COMPARED:
        ours, theirs = (costs.get((TITLES[name], size)) for name in ("wallcade", "colyseus"))
        if ours and theirs:
            yield f"{size} watchers: {ours / theirs:.2f} times (at most 1)", ours <= theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--watchers", nargs="+", type=int, default=SIZES)
    parser.add_argument("--seconds", type=float, default=6, help="for each size")
    parser.add_argument("--plot", type=Path, default=PLOT)
    flags = parser.parse_args()
    sizes = sorted(set(flags.watchers))
    target.allow_sockets(sizes[-1])
    points = []
    with peers.installed(flags.servers, pictures()) as folder:
        for name in flags.servers:
            with peers.running(name, folder) as (port, server):
                points += measure(name, port, server, sizes, flags.seconds)
    Console(width=160).print(table(points))
    plot(points, flags.plot)
    print(f"The plot is in {flags.plot}")
    sys.exit(checks.report("a frame's cost, beside Colyseus's", beside_colyseus(points)))


if __name__ == "__main__":
    main()
