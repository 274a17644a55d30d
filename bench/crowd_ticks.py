"""Measures the CPU time of each tick, while a crowd joins, plays, sits out a round and returns.

Run it as `python -m bench.crowd_ticks`. A tick here is the arcade's step, both ends of the pipe and
the server's own part, with no socket. It fails if one takes two periods, or if a score is lost.
"""

import asyncio
import gc
import sqlite3
import sys
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from time import thread_time

from bench.rig.checks import Check, report
from tests.support.local_wall import LocalRunner, local_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.runner import messages
from wallcade.wall.event_queue import Posted
from wallcade.wall.live_wall import LiveWall

TARGET_MS = 33
JOINING_S = 5
INPUTS_PER_S = 5000


class DeafPhone(Phone):
    def write(self, data: bytes) -> None:
        pass


class Runner(LocalRunner):
    """Never yields, so that nothing else is counted in a tick."""

    async def ask(self, request, hear):  # type: ignore[no-untyped-def]
        self._hear, start = hear, messages.HEADER.size
        reply = self.worker.answer(messages.read_request(messages.pack(request)[start:]))
        return messages.read_answer(messages.pack(reply)[start:])


class Ticks:
    """Times a wall's ticks, by game and phase."""

    def __init__(self, wall: LiveWall, runner: Runner) -> None:
        self.ms: dict[str, list[float]] = defaultdict(list)
        self.stage = ""
        self._tick, self._runner = wall.tick, runner
        wall.tick = self._timed  # type: ignore[method-assign]

    async def _timed(self, posted: list[Posted]) -> None:
        began = thread_time()
        await self._tick(posted)
        phases = self._runner.worker.arcade.phases
        self.stage = f"{phases.current.game.name} {phases.phase.name.lower()}"
        self.ms[self.stage].append((thread_time() - began) * 1000)


async def move(phones: list[DeafPhone], runner: Runner) -> None:
    random = Random(1)
    while True:
        await asyncio.sleep(0.01)
        game = runner.worker.arcade.phases.current.game
        for phone in random.choices(phones, k=INPUTS_PER_S // 100) if game.seats > 64 else ():
            control = random.choice(game.controls)
            values = {
                "dial": random.random(),
                "button": random.random() < 0.5,
                "choice": random.randrange(2),
                "point": [random.randrange(32), random.randrange(32)],
            }
            phone.send("input", control=control.name, value=values[control.kind])


@on_skipping_clock
async def measure(game: str, players: int, folder: Path) -> list[Check]:
    runner = Runner()

    async def launch() -> Runner:
        return runner

    async with local_wall(folder, launch, size="32x32", playlist=[game, "pong"]) as wall:
        gc.freeze()  # as both processes do
        ticks, phones = Ticks(wall, runner), []
        for _ in range(players):
            phones.append(DeafPhone(wall.gateway))
            phones[-1].send("join")
            await asyncio.sleep(JOINING_S / players)
        moving = asyncio.create_task(move(phones, runner))
        for stage in (f"{game} results", "pong play", f"{game} play"):
            await until(lambda stage=stage: ticks.stage == stage, 300)
        moving.cancel()
    with closing(sqlite3.connect(folder / "scores.db")) as scores:
        (kept,) = scores.execute("SELECT count(*) FROM scores WHERE game = ?", [game]).fetchone()
    return [
        *(
            (f"{stage}: mean {mean(ms):.1f} ms, worst {max(ms):.1f}", max(ms) < TARGET_MS)
            for stage, ms in ticks.ms.items()
        ),
        (f"{kept} scores saved", kept == players),
    ]


def main() -> bool:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["rally", "pulse", "mural"])
    parser.add_argument("--players", type=int, default=1000)
    args, missed = parser.parse_args(), False
    for game in args.games:
        with TemporaryDirectory() as folder:
            checks = measure(game, args.players, Path(folder))
        missed |= report(f"{game}, {args.players} players", checks)
    return missed


if __name__ == "__main__":
    sys.exit(main())
