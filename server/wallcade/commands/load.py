"""`wallcade load`."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from rich.console import Console
from rich.progress import Progress
from typer import Option

from wallcade.commands import options
from wallcade.load import target
from wallcade.load.crowd import Crowd, OnProgress
from wallcade.load.report import Report
from wallcade_shared.mistakes import Mistake

MAX_WATCHERS = 10_000
MAX_PLAYERS = 10_000
MAX_SECONDS = 3600
BUSY_SHARE = 0.8  # of a core; above this, the command itself may limit the results


def load(
    server: Annotated[
        str, Option(metavar="URL", help="The address of your own server or relay.")
    ] = options.DEFAULT_SERVER,
    watchers: Annotated[
        int, Option(metavar="N", min=0, max=MAX_WATCHERS, help="How many spectators to connect.")
    ] = 100,
    players: Annotated[
        int,
        Option(
            metavar="N",
            min=0,
            max=MAX_PLAYERS,
            help="How many players to connect. Those who get a seat play at random.",
        ),
    ] = 2,
    seconds: Annotated[
        float, Option(metavar="N", min=1, max=MAX_SECONDS, help="How many seconds to measure for.")
    ] = 10,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Test your server with a simulated crowd.

    It reports the frame rate, the time from input to picture, and any connections that failed.
    """
    if not watchers + players:
        raise Mistake("--watchers and --players are both 0. Give at least one of either.")
    if not 1 <= seconds <= MAX_SECONDS:  # NaN passes Typer's own range check
        raise Mistake(f"--seconds: give a number from 1 to {MAX_SECONDS}.")
    address = target.locate(server)
    target.allow_sockets(watchers + players)
    target.check_server(address)
    console = Console(stderr=True)
    bars = Progress(console=console, transient=True, disable=not console.is_terminal)

    def bar(title: str, total: float) -> OnProgress:
        task = bars.add_task(title, total=total, visible=total > 0)
        return lambda done: bars.update(task, completed=done)

    with bars, Crowd(address) as crowd:
        crowd.gather("player", players, bar("Players", players))
        crowd.gather("watcher", watchers, bar("Watchers", watchers))
        report = crowd.measure(seconds, bar("Measuring", seconds))
    print(msgspec.json.encode(report).decode() if as_json else "\n".join(_lines(report)))


def _lines(report: Report) -> Iterator[str]:
    yield f"Connected         {report.watchers:,} watching and {report.players:,} playing"
    yield (
        f"Delivered         {report.frames:,} frames, {report.bytes / 1e6:.1f} MB, "
        f"in {report.seconds:.1f} s"
    )
    if report.watchers:
        yield f"Frames a second   {report.fps_mean} a watcher, {report.fps_slowest} the slowest"
    timed = {"player": report.player_latency_ms, "watcher": report.watcher_latency_ms}
    for who, ms in timed.items():
        if ms:
            yield f"Input to {who:9}median {ms.median} ms, p95 {ms.p95} ms, worst {ms.max} ms"
    if not report.player_latency_ms:
        yield "Input to player   not timed: no seated player saw the picture change"
    troubles = {
        "Refused messages": report.refused,
        "Failed to connect": report.failed,
        "Dropped": report.dropped,
    }
    for title, reasons in troubles.items():
        yield f"{title:18}{sum(reasons.values()):,}"
        yield from (f"{count:>16,}  {reason}" for reason, count in reasons.items())
    warning = ", so it may be the limit" if report.own_cpu > BUSY_SHARE else ""
    yield f"This command took {report.own_cpu:.0%} of a core{warning}"
