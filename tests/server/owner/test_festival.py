"""A festival of three nights on a clock of the test's own, run through the owner's API.

The server restarts, the machine reboots, the arcade crashes, the disk fills and summer time ends.
Whatever the wall exports is compared with what the test has counted for itself.
"""

import asyncio
import random
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from datetime import datetime
from statistics import fmean
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from tests.support.disk import no_room
from tests.support.fake_system_clock import FakeSystemClock
from tests.support.local_wall import Launcher
from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.data import backup

ZONE = ZoneInfo("Europe/Berlin")
HOURS = [{"days": ["thu", "fri", "sat"], "open": "18:00", "close": "04:00"}]
GUESTS = ["=1+1", "Zoë", *(f"Guest {number}" for number in range(10))]
SEATS = 4  # in Slider
TICK_S = 0.1
CLOSE_S = 0.5  # between a time that the test sees and the wall's own


def at(moment):
    return datetime.fromisoformat(f"2026-10-{moment}").timestamp()


def local(seconds, form="%Y-%m-%d %H:00"):
    return f"{datetime.fromtimestamp(seconds, ZONE):{form}}"


class Counted(NamedTuple):
    started: float
    seconds: float  # of play, after any countdown
    scores: dict[str, int]  # by name, the winner last


class Festival:
    """The wall with its one node, twelve people who keep coming back, and a count of their play."""

    def __init__(self, data_dir):
        self.data_dir = data_dir
        self.clock = FakeSystemClock("2026-10-22T12:00+02:00")
        self.dice = random.Random(3)
        self.tokens = dict.fromkeys(GUESTS)
        self.removed = set()
        self.rounds = []
        self.turns = []  # each when it began, whose it was, and the wait for it
        self.running = AsyncExitStack()

    async def restart(self, data_dir=None):
        await self.running.aclose()
        self.launch = Launcher()
        flags = {"launch": self.launch, "system": self.clock, "tick_ms": round(TICK_S * 1000)}
        wall = owned_wall(data_dir or self.data_dir, size="16x8", **flags)
        self.owner = await self.running.enter_async_context(wall)
        self.node = Phone(self.owner.wall.gateway, "node")
        await until(lambda: self.node.heard["show"])

    async def wait_for(self, seconds):
        assert seconds - self.clock.now() > 1
        self.clock.wind(seconds - self.clock.now() - 1)
        await asyncio.sleep(1)

    def is_open(self):
        return self.owner.wall.clock.opens() is None  # now: a request would take some ticks

    async def opens(self, moment):
        await self.wait_for(at(moment) - TICK_S)
        show = self.node.heard["show"]
        assert (show["closed"], self.node.frame().any(), self.is_open()) == (True, 0, False)
        assert datetime.fromisoformat(show["opens"]).timestamp() == at(moment)
        await asyncio.sleep(3 * TICK_S)
        assert (self.node.heard["show"]["closed"], self.is_open()) == (False, True)
        await until(lambda: self.node.frame().any(), 2)

    async def closes(self, moment):
        """A round is on at the time. It is played to its end, but nobody else gets in."""

        async def be_late():
            await asyncio.sleep(at(moment) - TICK_S - self.clock.now())
            assert self.is_open()
            await asyncio.sleep(3 * TICK_S)
            assert (self.is_open(), self.node.heard["show"]["phase"]) == (False, "play")
            assert (await self.owner.arrive()).answer["reason"] == "the wall is closed"

        await self.wait_for(at(moment) - 5)
        await self.play(await self.seat(self.some(2)), be_late())
        await until(lambda: self.node.heard["show"]["closed"])
        cues = len(self.node.all("cue"))
        await asyncio.sleep(5)
        assert (self.node.frame().any(), len(self.node.all("cue"))) == (False, cues)

    def some(self, count):
        return self.dice.sample([name for name in GUESTS if name not in self.removed], count)

    async def arrive(self, name):
        phone = await self.owner.arrive(name, self.tokens[name])
        self.tokens[name] = phone.heard["hello"]["token"]
        return phone

    async def seat(self, names):
        self._started = self.clock.now()
        self.turns += [(self._started, name, 0) for name in names]
        return dict(zip(names, await asyncio.gather(*map(self.arrive, names)), strict=True))

    async def play(self, phones, meanwhile):
        """The last of them wins, and all stay until they have seen it."""
        scores = {name: self.dice.randrange(TO_WIN) for name in phones}
        scores[list(phones)[-1]] = TO_WIN
        await until(lambda: self.node.heard["show"]["phase"] == "play")
        began = self.clock.now()
        await meanwhile
        await play({phones[name]: score for name, score in scores.items()})
        self.rounds.append(Counted(self._started, self.clock.now() - began, scores))
        await self.leave(phones.values())

    async def leave(self, phones):
        await asyncio.gather(*(phone.call("leave") for phone in phones))
        for phone in phones:
            phone.drop()

    async def crowd(self, moment):
        """A round of a few; then a full one, for which another waits, and then plays alone."""
        await self.wait_for(at(moment))
        few = await self.seat(self.some(self.dice.randint(1, SEATS - 1)))
        await self.play(few, asyncio.sleep(self.dice.uniform(1, 4)))
        await until(lambda: self.node.heard["show"]["phase"] == "attract")
        *names, last = self.some(SEATS + 1)
        full = await self.seat(names)
        joined, waiting = self.clock.now(), await self.arrive(last)
        await self.play(full, asyncio.sleep(self.dice.uniform(2, 9)))
        await until(lambda: waiting.heard["you"]["seat"] is not None)
        self.turns.append((self.clock.now(), last, self.clock.now() - joined))
        await until(lambda: waiting.heard["show"]["phase"] != "results")
        self._started = self.clock.now()
        await self.play({last: waiting}, asyncio.sleep(1))
        await until(lambda: self.node.heard["show"]["phase"] == "attract")

    async def remove(self, name, status=200):
        [found] = await self.owner.get(f"/api/visitors?name={name.upper()}")
        await self.owner.moderate("remove", status, visitor=found["visitor"])
        self.removed.add(name)

    def shown(self, counted):
        return {name: n for name, n in counted.scores.items() if name not in self.removed}

    async def check(self, night):
        await self.check_rounds()
        await self.check_figures()
        for period, since in (("today", at(night)), ("all", 0)):
            best = Counter()
            for counted in self.rounds:
                best |= Counter(self.shown(counted) if counted.started >= since else {})
            board = await self.owner.board(f"/api/leaders?period={period}")
            assert sorted(board) == sorted(best.items())

    async def check_rounds(self):
        listed, lines = [(await self.owner.get(f"/api/rounds{e}"))[::-1] for e in ("", ".csv")]
        scores = []
        for counted, played, line in zip(self.rounds, listed, lines, strict=True):
            shown = self.shown(counted)
            assert {player["name"]: player["score"] for player in played["players"]} == shown
            assert played["winners"] == [name for name in shown if shown[name] == TO_WIN]
            assert played["started"] == pytest.approx(counted.started, abs=CLOSE_S, rel=0)
            assert float(line["seconds"]) == pytest.approx(counted.seconds, abs=CLOSE_S)
            assert line["started"] == local(played["started"], "%Y-%m-%d %H:%M:%S")
            scores += [(line["id"], name.replace("=", "'="), str(n)) for name, n in shown.items()]
        lines = await self.owner.get("/api/scores.csv")
        assert sorted((row["round"], row["name"], row["score"]) for row in lines) == sorted(scores)

    async def check_figures(self):
        """They name nobody, so those who were removed still count."""
        turns, rounds = defaultdict(list), Counter(r.started // 3600 for r in self.rounds)
        for began, name, wait_s in self.turns:
            turns[began // 3600].append((name, wait_s))
        # The last round of a night ends in an hour in which no turn begins.
        ended = {(r.started + r.seconds) // 3600: r.scores for r in self.rounds}
        lines = await self.owner.get("/api/figures.csv")
        for line, hour in zip(lines, sorted({*turns, *ended}), strict=True):
            names, waits = {name for name, _ in turns[hour]}, [s for _, s in turns[hour]]
            assert line.pop("hour") == local(hour * 3600)
            assert {key: float(value) for key, value in line.items()} == {
                "visitors": len({*names, *ended.get(hour, ())}),
                "rounds": rounds[hour],
                "rounds_of_slider": rounds[hour],
                "turns": len(waits),
                "mean_wait_s": pytest.approx(fmean(waits or [0]), abs=CLOSE_S / 2),
                "longest_wait_s": pytest.approx(max(waits, default=0), abs=CLOSE_S),
            }
        total = (await self.owner.get("/api/figures"))["total"]
        assert (total["visitors"], total["turns"], total["games"]) == (
            len({name for _, name, _ in self.turns}),
            len(self.turns),
            {"slider": len(self.rounds)},
        )


@on_skipping_clock
async def test_three_nights_open_and_close_on_time_and_add_up(tmp_path):
    festival = Festival(tmp_path / "data")
    async with festival.running:
        await festival.restart()
        await festival.owner.ask("PATCH", "/api/settings", {"hours": HOURS, "timezone": ZONE.key})

        # Thursday: the server restarts at midnight, and its arcade crashes.
        await festival.opens("22T18:00+02:00")
        await festival.crowd("22T18:10+02:00")
        await festival.crowd("22T23:50+02:00")
        await festival.restart()
        festival.launch.runners[-1].crash()
        await festival.crowd("23T00:10+02:00")
        await festival.closes("23T04:00+02:00")
        await festival.check(night="22T18:00+02:00")

        # Friday: the power is off all day, and the disk is full for hours. Zoë is removed.
        festival.clock.reboot("2026-10-23T17:00+02:00")
        await festival.restart()
        await festival.opens("23T18:00+02:00")
        await festival.crowd("23T19:30+02:00")
        with no_room():
            await festival.crowd("23T21:30+02:00")
            await festival.remove("Zoë", 507)
            await festival.crowd("24T01:30+02:00")
            await festival.check(night="23T18:00+02:00")
            replays = [played["replay"] for played in await festival.owner.get("/api/rounds")]
            assert [replay is None for replay in replays[:9]] == [True] * 6 + [False] * 3
            (tmp_path / "friday.zip").write_bytes(await festival.owner.get("/api/backup"))
        backup.restore(tmp_path / "friday.zip", tmp_path / "spare", force=False)
        await festival.restart(tmp_path / "spare")  # it has all that the disk had refused
        await festival.check(night="23T18:00+02:00")
        await festival.restart()
        assert "removed you" in (await festival.arrive("Zoë")).answer["reason"]
        await festival.closes("24T04:00+02:00")
        await festival.check(night="23T18:00+02:00")

        # Saturday: two o'clock comes twice, so the night is eleven hours long.
        await festival.opens("24T18:00+02:00")
        await festival.crowd("24T22:15+02:00")
        await festival.crowd("25T02:30+02:00")
        await festival.restart()
        await festival.crowd("25T02:30+01:00")
        await festival.closes("25T04:00+01:00")
        await festival.restart()
        await festival.check(night="24T18:00+02:00")
        await festival.opens("29T18:00+01:00")

    stored = [path.read_bytes() for path in festival.data_dir.rglob("*") if path.is_file()]
    assert not any(b"127.0.0.1" in content for content in stored)
