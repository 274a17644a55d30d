"""What is wrong with a wall, and since when."""

import asyncio

from prometheus_client import generate_latest

from tests.support.disk import full_disk
from tests.support.fake_system_clock import FakeSystemClock
from tests.support.harness import SLIDER
from tests.support.harness import until as eventually
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.owner import owned_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import on_skipping_clock, until
from wallcade.arcade.events import Switch
from wallcade.arcade.playlist import MAX_STRIKES

SLOW = {"game": SLIDER, "tick_ms": 1000, "size": "12x8"}
BROKEN = '''
from wallcade import Game

class Broken(Game):
    """Never works."""

    def update(self, dt):
        raise ValueError

    def draw(self, canvas):
        raise ValueError
'''


def sentences(wall):
    return [f"{problem.text} {problem.since}." for problem in wall.owner.health.problems()]


def found(wall):
    return [(problem.kind, problem.subject) for problem in wall.owner.health.problems()]


@on_skipping_clock
async def test_the_api_the_page_and_the_metrics_say_since_when(tmp_path):
    system = FakeSystemClock("2026-07-03T23:50+02:00")
    async with owned_wall(tmp_path, system=system, **SLOW) as owner:
        wall = owner.wall
        await wall.change_settings({"timezone": "Europe/Berlin"})
        assert (await owner.get("/api/status"))["problems"] == []
        await owner.ask(
            "PUT", "/api/nodes/porch", {"output": [{"type": "ddp", "host": "127.0.0.1"}]}
        )
        await asyncio.sleep(300)  # and nobody asks
        [sentence] = (await owner.get("/api/status"))["problems"]
        assert sentence.startswith("The node porch has not connected.")
        assert sentence.endswith(" Since 23:50.")
        await asyncio.sleep(600)
        [problem] = Phone(wall.gateway, "operator").heard["status"]["problems"]
        assert (problem["since"], problem["seconds"] in (899, 900)) == ("Since 03 Jul, 23:50", True)
        metrics = generate_latest(wall.owner.registry).decode()
        assert "wallcade_problems 1.0" in metrics.splitlines()
        assert f'_seconds{{kind="node",subject="porch"}} {problem["seconds"]}.0' in metrics


@on_skipping_clock
async def test_a_clock_in_1970_is_a_problem_until_it_is_given_the_time(tmp_path):
    async with local_wall(tmp_path, system=FakeSystemClock("1970-01-02T00:00Z"), **SLOW) as wall:
        await asyncio.sleep(130)
        [sentence] = sentences(wall)
        assert (sentence[:20], sentence[-10:]) == ("The clock says 1970,", "For 2 min.")
        wall.clock.set(1.8e9)
        assert found(wall) == []


@on_skipping_clock
async def test_a_failing_game_is_a_problem_whether_or_not_it_can_be_benched(tmp_path):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "broken.py").write_text(BROKEN)
    for playlist, words in (["broken"], "no other game"), (["broken", "pong"], "left the playlist"):
        async with local_wall(tmp_path, games=tmp_path / "games", tick_ms=200) as wall:
            await wall.change_settings({"playlist": playlist})
            await seat(wall, 1)
            for _ in range(MAX_STRIKES):
                if not found(wall):
                    wall.queue.post(Switch("broken"))
                await asyncio.sleep(1)
            assert found(wall) == [("game", "broken")]
            assert words in sentences(wall)[0]


@on_skipping_clock
async def test_a_wall_that_cannot_keep_up_says_so_only_while_it_runs(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        launch.runners[0].tick_s, watcher = 0.05, Phone(wall.gateway, "watcher")
        await asyncio.sleep(5)
        assert found(wall) == []
        await until(lambda: found(wall) == [("wall", "slow")], 10)
        watcher.drop()
        await until(lambda: not found(wall), 1)


@on_skipping_clock
async def test_a_wall_whose_games_cannot_start_again_says_so(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), **SLOW) as wall:
        Phone(wall.gateway, "watcher")
        launch.error = OSError("no memory")
        launch.runners[0].crash()
        await until(lambda: found(wall) == [("wall", "stopped")], 10)
        launch.error = None
        await until(lambda: not found(wall), 10)


async def test_settings_that_the_disk_refuses_are_a_problem_until_it_takes_them(tmp_path):
    async with local_wall(tmp_path, **SLOW) as wall:
        with full_disk():
            await wall.change_settings({"volume": 0.5})
            await eventually(lambda: found(wall))
            assert "settings: No space left on device. Since" in sentences(wall)[0]
        await eventually(lambda: not found(wall))


async def test_scores_that_cannot_be_saved_are_a_problem(tmp_path):
    (tmp_path / "file").touch()
    async with local_wall(tmp_path / "file" / "data", **SLOW) as wall:
        assert ("disk", "scores") in found(wall)
