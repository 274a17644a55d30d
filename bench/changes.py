"""Counts the bytes that a watcher is sent at 60 frames a second, with changes and without.

Bots play each game through the real publisher and fan-out, with no socket. The bytes are those of
whole WebSocket messages, and every change is applied and compared with the wall's picture. It exits
with 1 if the target is missed.
"""

import argparse
import asyncio
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import msgspec

from bench.rig import checks
from bench.rig.checks import Check
from bench.rig.wall_sizes import Enough
from tests.support.phone import FakeTransport
from tests.support.skipping_clock import on_skipping_clock
from wallcade.arcade.flashes import FlashLimiter
from wallcade.runner import catalog, loading
from wallcade.runner.simulation import simulate
from wallcade.runner.sound_library import SoundLibrary
from wallcade.settings import sources
from wallcade.transport.budget import with_headers
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.publisher import Publisher
from wallcade_shared import frames
from wallcade_shared.protocol import Show

GAMES = (
    "blocks",
    "pong",
    "snake",
    "ricochet",
    "starlords",
    "sprint",
    "swarm",
    "mural",
    "rally",
    "pulse",
)
CROWD_GAMES, CROWD = ("mural", "rally", "pulse"), 100
DT = 1 / 60
TIMES_FEWER = 3


class Watcher(FakeTransport):
    remembered = 1

    def __init__(self, fanout: Fanout, changes: bool) -> None:
        super().__init__()
        self.rgb = b""
        self.bytes = self.with_headers = 0
        fanout.add(Connection(self, "127.0.0.1", takes_changes=changes))

    def write(self, data: bytes) -> None:
        self.bytes += len(data)
        self.with_headers += with_headers(len(data))
        super().write(data)

    def hear(self, data: bytes) -> None:
        match msgspec.msgpack.decode(data)["data"]:
            case "state", state:
                self.rgb = zlib.decompress(state["pixels"])
            case "change", change:
                self.rgb = frames.apply_change(self.rgb, change["diff"])


def film(game: str, side: int, ticks: int, seed: int) -> list[bytes]:
    chosen = sources.load(None, f"{side}x{side}")
    wall, limiter, pictures = chosen.shape(), FlashLimiter(side, side, DT), []
    loaded = loading.load(catalog.find(game, catalog.known(chosen)), wall, SoundLibrary())

    def keep(frame: frames.Frame) -> None:
        pictures.append(frames.encode(limiter.limit(frame)))
        if len(pictures) == ticks:
            raise Enough

    with suppress(Enough):
        list(simulate(loaded, wall, DT, ticks, seed, keep, CROWD if game in CROWD_GAMES else None))
    return pictures


@on_skipping_clock
async def watch(pictures: list[bytes], watchers: list[Watcher]) -> None:
    publisher = Publisher(fanout := Fanout())
    publisher.restart(DT)
    watchers += Watcher(fanout, changes=False), Watcher(fanout, changes=True)
    for tick, pixels in enumerate(pictures):
        publisher.publish(tick, pixels, Show("", "play"), ())
        await asyncio.sleep(DT)
        if any(watcher.rgb != zlib.decompress(pixels) for watcher in watchers):
            sys.exit(f"The picture of tick {tick} was wrong.")


def measure(side: int, seconds: float, seed: int) -> Iterator[Check]:
    ticks, everyone = round(seconds / DT), []
    for game in GAMES:
        watch(film(game, side, ticks, seed), watchers := [])
        everyone += watchers
        whole, changed = (watcher.bytes / ticks for watcher in watchers)
        yield f"{game}: {whole:.0f} bytes a tick whole, and {changed:.0f} as changes", None
    plain, changing = everyone[::2], everyone[1::2]
    times = sum(one.bytes for one in plain) / sum(one.bytes for one in changing)
    yield f"in all, {times:.2f} times fewer (at least {TIMES_FEWER})", times >= TIMES_FEWER
    times = sum(one.with_headers for one in plain) / sum(one.with_headers for one in changing)
    yield f"with the headers of TCP and IP, {times:.2f} times fewer", None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", nargs="+", type=int, default=[32, 64])
    parser.add_argument("--seconds", type=float, default=20, help="of each game")
    parser.add_argument("--seed", type=int, default=Random().randrange(1000))
    flags, missed = parser.parse_args(), False
    for side in flags.sides:
        heading = f"{side}x{side}, seed {flags.seed}"
        missed |= checks.report(heading, measure(side, flags.seconds, flags.seed))
    sys.exit(missed)


if __name__ == "__main__":
    main()
