"""The tick loop keeps time, on a clock that skips each wait."""

import asyncio

import pytest

from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, local_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import now, on_skipping_clock, until
from wallcade.wall.tick_loop import REST_S, STUCK_S
from wallcade_shared.protocol import HEARTBEAT_S


def ticks(wall):
    return wall.owner.registry.get_sample_value("wallcade_tick_seconds_count")


@pytest.mark.parametrize(("stall_s", "expected"), [(0, 200), (0.06, 200), (2, 163)])
@on_skipping_clock
async def test_ticks_keep_to_their_deadlines_and_catch_up_only_a_little(
    tmp_path, stall_s, expected
):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER, tick_ms=50) as wall:
        runner, ends_at = launch.runners[0], now() + 9.99
        runner.tick_s = 0.02
        Phone(wall.gateway).send("join")
        await asyncio.sleep(0.99)
        runner.tick_s += stall_s
        await asyncio.sleep(0.02)
        runner.tick_s = 0.02
        await asyncio.sleep(ends_at - now())
        assert ticks(wall) == pytest.approx(expected, abs=1)


@on_skipping_clock
async def test_the_wall_ticks_only_while_someone_is_there(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, tick_ms=50) as wall:
        watcher = Phone(wall.gateway, "watcher")
        await until(lambda: ticks(wall) > 20)
        watcher.drop()
        await asyncio.sleep(1)
        before = ticks(wall)
        await asyncio.sleep(2 * STUCK_S)
        assert ticks(wall) == before
        assert wall.tick_loop.healthy
        watcher = Phone(wall.gateway, "watcher")
        await until(lambda: watcher.heard["state"])
        assert watcher.all("state")[0]["tick"] == 1


@on_skipping_clock
async def test_a_wall_whose_process_will_not_come_back_is_unhealthy(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER, tick_ms=50) as wall:
        Phone(wall.gateway, "node")
        launch.launch_s = 2 * STUCK_S
        launch.runners[0].crash()
        await asyncio.sleep(STUCK_S - 1)
        assert wall.tick_loop.healthy
        await until(lambda: not wall.tick_loop.healthy, 2)
        await until(lambda: wall.tick_loop.healthy)


@on_skipping_clock
async def test_a_wall_that_nobody_sees_rests_but_keeps_its_heartbeat(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, tick_ms=20) as wall:
        await wall.change_settings({"share_leds": "idle"})
        node = Phone(wall.gateway, "node")
        await asyncio.sleep(2)
        before, states = ticks(wall), len(node.all("state"))
        await asyncio.sleep(10)
        assert ticks(wall) - before <= 3
        assert len(node.all("state")) - states >= 10 / HEARTBEAT_S
        assert wall.tick_loop.healthy

        began = now()
        Phone(wall.gateway).send("join")
        await until(lambda: not wall.show.released)
        assert now() - began < 0.1


@on_skipping_clock
async def test_a_watcher_of_a_wall_with_shared_leds_gets_every_tick(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, tick_ms=20) as wall:
        await wall.change_settings({"share_leds": "idle"})
        Phone(wall.gateway, "watcher")
        await asyncio.sleep(2)
        assert ticks(wall) > 95


@on_skipping_clock
async def test_a_resting_wall_notices_its_opening_time(tmp_path):
    async with local_wall(tmp_path, game=SLIDER, tick_ms=20) as wall:
        await wall.change_settings({"share_leds": "closed"})
        Phone(wall.gateway, "node")
        wall.clock.opens = lambda: "2027-07-04T18:00:00+02:00"
        await asyncio.sleep(2)
        assert wall.is_unseen
        wall.clock.opens = lambda: None
        await until(lambda: not wall.show.released, REST_S + 1)
