"""Plays a festival on a clock that skips each wait: the real wall, tick loop, games and store.

Visitors come, play, vote, idle, drop and return, in crowds that swell and ebb to nothing, and now
and then by the coachload. The wall has opening hours, across a change of the clocks, slides, and
an owner who looks in each hour. The sockets are made up, and the arcade runs in this process. Fails
on a stuck phase, a lost seat or score, a game's fault, wrong hours, or memory that grows.
The leaderboards and the table of visitors have bounds, and start full: what grows then is a leak.
"""

import argparse
import asyncio
import gc
import math
import sqlite3
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

import psutil

from bench.rig.checks import report
from tests.support.fake_system_clock import FakeSystemClock
from tests.support.local_wall import Launcher, local_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock
from wallcade.data.rows import Entry
from wallcade.moderation.messages import Remove
from wallcade.scores.boards import MAX_RANK
from wallcade.scores.store import ScoreStore
from wallcade.slides.messages import NewSlide
from wallcade.wall.visitors import MAX_VISITORS
from wallcade_shared.mistakes import Mistake

BEGINS = "2026-10-23T15:00:00+02:00"  # the clocks go back on the second night
ZONE = "Europe/Berlin"
EARLIER = datetime.fromisoformat(BEGINS).timestamp() - 30 * 86400
OPENS, CLOSES = 12, 4
LAST_ROUND = timedelta(minutes=6)
GAMES = [
    "snake",
    "starlords",
    "ricochet",
    "blocks",
    "pong",
    "swarm",
    "rally",
    "pulse",
    "mural",
    "sprint",
    "quiz",
    "doodle",
]
COACH, COACH_EVERY_S = 100, 5 * 3600
PEAK_ARRIVALS_PER_HOUR = 150
TYPING_CHANCE = 0.05  # people type far less often than they move a control
LONGEST_S = {"LOBBY": 13, "COUNTDOWN": 4, "SAVING": 6, "RESULTS": 6, "VOTE": 6, "ATTRACT": 90}
LONGEST_PLAY_WHILE_WAITED_FOR_S = 301
# How far the peak of the whole run may pass that of its first day.
MAX_GROWTH_MB = 8
MAX_LIVE_GROWTH = 0.02  # as a share of the live allocations


class QuietPhone(Phone):
    """Asks for no pictures, and remembers only the last of each event."""

    remembered = 0

    def __init__(self, wall, role="player", token=None):
        super().__init__(wall.gateway, role, token)
        self.send("watch", fps=0)


class Festival:
    def __init__(self, wall, launch, system):
        self.wall = wall
        self.launch = launch
        self.system = system
        self.node = QuietPhone(wall, "node")
        self.shown = Counter()  # of game and score
        self.removed = set()  # the keys of those whom the owner has removed
        self.random = Random(1)
        self.counts = Counter()
        self.longest = defaultdict(float)
        self.problems = Counter()
        self.loop = asyncio.get_running_loop()

    async def run(self):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.passers_by())
            tasks.create_task(self.arrivals(tasks))
            tasks.create_task(self.coaches(tasks))
            tasks.create_task(self.own())
            await self.watch_phases()

    async def visit(self):
        random, phone = self.random, QuietPhone(self.wall)
        key = self.wall.visitors.key_of(phone.connection.visitor)
        try:
            phone.send("name", name=random.choice(["", "Ada", "李"]))
        except Mistake:  # the owner has removed that name
            self.counts["names refused"] += 1
        phone.send("join")
        await asyncio.sleep(1)
        leaves_at, queued_at = self.loop.time() + random.expovariate(1 / 200), self.loop.time()
        while self.loop.time() < leaves_at:
            you, show = phone.heard["you"], phone.heard["show"]
            if show["opens"] or you.get("kept_out"):
                break
            if you["seat"] is not None:
                self.longest["wait"] = max(self.longest["wait"], self.loop.time() - queued_at)
                queued_at = self.loop.time()
                if you["controls"]:
                    self.fidget(phone, you["controls"])
            elif you["place"] is None:
                if key in self.removed:
                    self.counts["removed from play, and let back"] += 1
                else:
                    self.problems[f"a lost seat in {show['phase']}: {you['note']}"] += 1
                break
            if show["ballot"] and random.random() < 0.1:
                phone.send("vote", game=random.choice(show["ballot"])["game"])
            if random.random() < 0.002:
                self.counts["drops and returns"] += 1
                phone.drop()
                await asyncio.sleep(random.uniform(0, 19))
                phone = QuietPhone(self.wall, token=phone.heard["hello"]["token"])
                await asyncio.sleep(1)
            await asyncio.sleep(random.uniform(0.1, 0.7))
        ending = random.choice(["left", "vanished", "idled"])
        self.counts[ending] += 1
        if ending == "left":
            phone.send("leave")
        elif ending == "idled":
            await asyncio.sleep(random.uniform(10, 400))
        phone.drop()

    def fidget(self, phone, controls):
        random = self.random
        control, hello = random.choice(controls), phone.heard["hello"]
        cell = (random.randrange(hello["width"]), random.randrange(hello["height"]))
        values = {
            "button": random.random() < 0.5,
            "dial": random.random(),
            "stick": (random.uniform(-1, 1), random.uniform(-1, 1)),
            "choice": random.randrange(len(control.get("options") or [0])),
            "point": cell,
            "pen": cell if random.random() < 0.9 else None,
            "text": str(random.randrange(1000)),
        }
        if control["kind"] != "text" or random.random() < TYPING_CHANCE:
            phone.send("input", control=control["name"], value=values[control["kind"]])

    async def passers_by(self):
        for _ in range(MAX_VISITORS):
            phone = QuietPhone(self.wall)
            await asyncio.sleep(0.3)
            phone.drop()

    async def arrivals(self, tasks):
        while True:
            await asyncio.sleep(self.random.expovariate(PEAK_ARRIVALS_PER_HOUR / 3600))
            if self.random.random() < math.cos(self.loop.time() / 3600 * 2) + 0.3:
                tasks.create_task(self.visit())

    async def coaches(self, tasks):
        while True:
            await asyncio.sleep(COACH_EVERY_S)
            for _ in range(COACH):
                await asyncio.sleep(self.random.uniform(0, 0.5))
                tasks.create_task(self.visit())

    async def own(self):
        self.wall.slides.library.add(NewSlide(text="Bar open until late"))
        self.wall.slides.library.add(NewSlide(background="aurora"))
        while True:
            await asyncio.sleep(3600)
            moderation = self.wall.moderation
            if found := await moderation.directory.find("ada", limit=1):
                self.removed.add(found[0].visitor)
                ruling = await moderation.actions.act(Remove(found[0].visitor))
                self.counts["removed"] += 1
                if self.random.random() < 0.3:
                    await moderation.actions.undo(ruling.id)
            message = self.random.choice(["", "Lost: one red shoe"])
            await self.wall.change_settings(
                {"message": message, "brightness": self.random.random()}
            )

    def check_hours(self, closed):
        now = datetime.fromtimestamp(self.system.now(), ZoneInfo(ZONE))
        shut = [CLOSES <= moment.hour < OPENS for moment in (now, now - LAST_ROUND)]
        if closed not in shut:
            self.problems["closed too long" if closed else "open too long"] += 1

    async def watch_phases(self):
        current, waited_s, decided = None, 0.0, False
        while True:
            await asyncio.sleep(0.5)
            show = self.node.heard["show"]
            if show["phase"] == "results" and not decided:
                self.shown.update(
                    (show["game"], p["score"]) for p in show["players"] if not p["bot"]
                )
            decided = show["phase"] == "results"
            self.check_hours(show["closed"])
            if show["closed"]:
                continue
            arcade = self.launch.alive[0].worker.arcade
            phases = arcade.phases
            phase = phases.phase.name
            if phases.current is not current:
                current, waited_s = phases.current, 0.0
                self.counts["demos" if current.demo else f"{current.game.name} rounds"] += 1
            waited_s = waited_s + 0.5 if phase == "PLAY" and arcade.seats.waiting else 0
            self.longest[phase] = max(self.longest[phase], phases.seconds)
            overlong = phases.seconds > LONGEST_S.get(phase, math.inf)
            if overlong or waited_s > LONGEST_PLAY_WHILE_WAITED_FOR_S:
                self.problems[f"stuck in {phase}"] += 1


def store_an_earlier_event(folder):
    places = [(game, f"{place:016x}") for game in GAMES for place in range(MAX_RANK)]
    scores = [Entry(game, 1, "Calm Owl", "Ada", EARLIER, key, key) for game, key in places]
    ScoreStore(folder).add(scores, [], [])


def megabytes():
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def growth(memory, alive):
    """Judge the megabytes and the live allocations, of which there is a figure for each hour."""
    if len(memory) <= 24:
        yield "not judged, since the run was no longer than a day", None
        return
    grown_mb, share = max(memory) - max(memory[:24]), max(alive) / max(alive[:24]) - 1
    yield f"memory: {grown_mb:.1f} MB (at most {MAX_GROWTH_MB})", grown_mb <= MAX_GROWTH_MB
    yield f"live allocations: {share:.1%} (at most {MAX_LIVE_GROWTH:.0%})", share <= MAX_LIVE_GROWTH


@on_skipping_clock
async def soak(hours, folder, **flags):
    launch, system, memory, alive = Launcher(), FakeSystemClock(BEGINS), [], []
    store_an_earlier_event(folder)
    (config := folder / "wall.toml").write_text(
        f"playlist = {GAMES}\ntimezone = '{ZONE}'\nseed = 1\nreplay_megabytes = 50\n"
        f"hours = [{{open = '{OPENS}:00', close = '{CLOSES}:00'}}]"
    )
    async with (
        local_wall(folder, launch, config, system, **flags) as wall,
        asyncio.TaskGroup() as tasks,
    ):
        festival = Festival(wall, launch, system)
        day = tasks.create_task(festival.run())
        for hour in range(1, hours + 1):
            await asyncio.sleep(3600)
            memory.append(megabytes())
            alive.append(sys.getallocatedblocks())  # unlike the megabytes, these fall when freed
            print(f"hour {hour:2}: {memory[-1]:.1f} MB, {alive[-1]:,} live blocks", flush=True)
        day.cancel()
    if faults := wall.owner.registry.get_sample_value("wallcade_errors_total"):
        festival.problems["a game's fault"] = faults
    grew = report("growth after the first day", growth(memory, alive))
    with closing(sqlite3.connect(folder / "scores.db")) as scores:
        stored = Counter(scores.execute("SELECT game, score FROM scores WHERE at > ?", [EARLIER]))
    if lost := (festival.shown - stored).total():
        festival.problems["a lost score"] = lost
    print(f"scores shown: {festival.shown.total()}; stored: {stored.total()}")
    print(dict(sorted(festival.counts.items())))
    print("longest, in seconds:", {name: round(s) for name, s in festival.longest.items()})
    print("problems:", dict(festival.problems) or "none")
    return grew or bool(festival.problems)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=72)
    parser.add_argument("--size", default="18x18")
    parser.add_argument("--tick-ms", type=float, default=100)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(soak(flags.hours, Path(folder), size=flags.size, tick_ms=flags.tick_ms))


if __name__ == "__main__":
    main()
