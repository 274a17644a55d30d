"""Measures the CPU time of each tick, while a crowd joins, plays twice, sits out and returns.

Run it as `python -m bench.crowd_ticks`. A tick here is the arcade's step, both ends of the pipe and
the server's own part, with no socket. It fails if a score is lost, or if a tick takes two periods,
or three with over 1,000 players.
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
from wallcade.runner.memory import garbage
from wallcade.wall.event_queue import Posted
from wallcade.wall.live_wall import LiveWall

PERIOD_MS = 1000 / 60
BRIEF_S = 5  # of each round after the first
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
        ticks, phones = Ticks(wall.server.wall, runner), []
        for _ in range(players):
            phones.append(DeafPhone(wall.gateway))
            phones[-1].send("join")
            garbage.suit(len(phones))
            await asyncio.sleep(JOINING_S / players)
        moving = asyncio.create_task(move(phones, runner))

        async def play_briefly(name: str) -> None:
            await until(lambda: ticks.stage == f"{name} play", 300)
            await asyncio.sleep(BRIEF_S)
            runner.worker.arcade.phases.current.round.call_time()
            await until(lambda: ticks.stage == f"{name} results", 300)

        await until(lambda: ticks.stage == f"{game} results", 300)
        await play_briefly(game)
        phones[0].send("vote", game="pong")
        await play_briefly("pong")
        await until(lambda: ticks.stage == f"{game} play", 300)
        moving.cancel()
    garbage.suit(0)
    with closing(sqlite3.connect(folder / "scores.db")) as scores:
        (kept,) = scores.execute("SELECT count(*) FROM scores WHERE game = ?", [game]).fetchone()
    target_ms = PERIOD_MS * (2 if players <= 1000 else 3)
    return [
        *(
            (f"{stage}: mean {mean(ms):.1f} ms, worst {max(ms):.1f}", max(ms) < target_ms)
            for stage, ms in ticks.ms.items()
        ),
        (f"{kept} scores saved from two rounds", kept == 2 * players),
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
