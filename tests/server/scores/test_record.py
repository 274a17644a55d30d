"""The record of what was played, against what the test itself has counted."""

import asyncio

import pytest

from tests.support.fake_system_clock import FakeSystemClock
from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.phone import Phone
from tests.support.skipping_clock import now, on_skipping_clock, until

SEATS = 4  # in Slider
CROWD = """
from wallcade import Button, Game, Teams

class Crowd(Game):
    "Wait."
    max_players = 1000
    teams = Teams("Sun", "Moon")
    controls = {"tap": Button("Tap")}

    def update(self, dt):
        if len(self.players) == 1000:
            for player in self.players:
                player.score = player.seat
            self.finish(winner=self.teams[0])

    def draw(self, canvas):
        pass
"""


@on_skipping_clock
async def test_tonights_leaders_go_at_dawn_while_the_wall_runs(tmp_path):
    system = FakeSystemClock("2026-07-31T23:10-07:00")
    async with owned_wall(tmp_path, system=system, timezone="America/Los_Angeles") as owner:
        await play({await owner.arrive(): TO_WIN})
        system.set("2026-08-01T05:59-07:00")
        assert await owner.board("/api/leaders?period=today") != []
        system.wind(60)
        assert await owner.board("/api/leaders?period=today") == []
        assert owner.wall.scores.keeper.bests["slider"].today is None


@on_skipping_clock
async def test_a_wait_and_a_rounds_length_are_measured(tmp_path):
    async with owned_wall(tmp_path, tick_ms=50) as owner:
        began = now()
        *seated, waiting = [await owner.arrive() for _ in range(SEATS + 1)]
        joined = now()
        await asyncio.sleep(20)
        await play({seated[0]: TO_WIN})
        ended = now()
        await until(lambda: waiting.heard["you"]["seat"] is not None)
        waited = now() - joined
        [played], total = await owner.get("/api/rounds"), (await owner.get("/api/figures"))["total"]
        assert played["seconds"] == pytest.approx(ended - began, abs=0.5)
        assert total["longest_wait_s"] == pytest.approx(waited, abs=0.5)
        assert total["mean_wait_s"] == pytest.approx(waited / (SEATS + 1), abs=0.2)


@on_skipping_clock
async def test_a_round_of_a_thousand_is_stored_with_its_winning_team(tmp_path):
    (tmp_path / "crowd.py").write_text(CROWD)
    async with owned_wall(tmp_path, str(tmp_path / "crowd.py"), tick_ms=100) as owner:
        phones = [Phone(owner.wall.gateway) for _ in range(1000)]
        for phone in phones:
            phone.send("join")
        await until(lambda: all(phone.heard["you"].get("replay") for phone in phones))
        [played] = await owner.get("/api/rounds")
        assert [player["score"] for player in played["players"]] == list(range(999, -1, -1))
        winners = {p.heard["you"]["name"] for p in phones if p.heard["you"]["team"] == 0}
        assert (set(played["winners"]), len(winners)) == (winners, 500)
